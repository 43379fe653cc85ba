import Export
import Platform
import Projects
import SceneFile
import Support

extension Player {
    /// The options for exporting the frame that is on screen.
    var frameExport: ExportOptions {
        let frame = playback.isRunning ? shownFrame ?? playback.frame : playback.frame
        var options = ExportOptions(output: freePath(ending: "-\(frame.padded(to: 6)).png"))
        options.at = playback.frameTimes[frame]
        return options
    }

    var rangeExport: ExportOptions {
        var options = ExportOptions(output: Paths.expandingHome(exportPath))
        options.from = playback.markIn.map { playback.frameTimes[$0] }
        options.to = playback.markOut.map(playback.end(of:))
        return options
    }

    /// The options for exporting the tuning. Its test vectors come from the marked range.
    var tuningExport: ExportOptions {
        var options = rangeExport
        options.output = freePath(ending: "-tuning.json")
        return options
    }

    func saveFrame() throws { try start(frameExport, as: .saveFrame) }
    func saveTuning() throws { try start(tuningExport, as: .saveTuning) }

    func export(replacing: Bool) throws {
        var options = rangeExport
        if !replacing, Files.exists(Paths.resolved(options.output)) {
            // Ask for confirmation only if the existing file is one that an export may replace.
            var project = project
            project.inputFiles += [editor.document.path].compactMap { $0 }
            options.replaces = true
            try Export(project, options).checkOutput()
            return ask(.replace(path: options.output))
        }
        options.replaces = replacing
        try start(options, as: .export)
        // Pause, because playback would take processor time from the encoder.
        playback.pause(on: shownFrame)
    }

    private func start(_ options: ExportOptions, as errand: JobKind) throws {
        guard jobs[errand] == nil else { throw Failure(errand.title + " has not finished; wait for it, or stop it") }
        // Reuse the project only if it is up to date and the video analysis has ended. Otherwise the export would
        // differ from the command line's.
        let settled = isProjectCurrent ? project : nil
        start(errand) { [settings = editor.settings, path = editor.document.path] monitor in
            var project = try settled ?? ProjectLoader().load(settings, monitor: monitor)
            project.inputFiles += [path].compactMap { $0 }
            let warnings = Warnings()
            var monitor = monitor
            monitor.note = warnings.add
            let summary = try Export(project, options).run(monitor: monitor).summary
            return .wrote(summary: ([summary] + warnings.take()).joined(separator: "; "))
        }
    }
}
