import Detection
import Export
import Platform
import Projects
import SceneFile
import Support
import Video

/// Does what `curbside detect --write` does, except that the scene is saved only when the user saves it.
extension Player {
    /// Starts the detector. If it must first be fetched, the user is asked.
    func detect() throws {
        do {
            guard let downloads = try DetectorSetup().downloads() else { return try startDetector() }
            ask(.fetchDetector(downloads: downloads))
        } catch {
            // The error may hold a command to run, which can be copied only from the terminal.
            announce(.warning("\(error)"))
            throw error
        }
    }

    func startDetector() throws {
        let (run, files) = (try DetectionRun(video: project.video), project.video.files)
        // A scene in a temporary folder keeps its boxes in that folder, so that saving the scene copies them too.
        let temporary = keepAs == nil ? nil : editor.document.path.map { Paths.joined(Paths.folder(of: $0), "video") }
        let ending = DetectionRun.fileEnding
        let path = temporary.map { FreeName.forFile(stem: $0, ending: ending) } ?? freePath(ending: ending)
        let outputGuard = project.outputGuard(replaces: false)
        // Pause, because playback would take processor time from the detector.
        playback.pause(on: shownFrame)
        start(.detect) { monitor in
            let file = try PendingFile(path, guardedBy: outputGuard)
            _ = try run.run(monitor: monitor, write: file.write(lines:))
            try outputGuard.requireVacancy(path)
            try file.commit()
            return .detected(path: path, videoFiles: files)
        }
    }

    /// Makes the scene use the boxes that were found in `videoFiles`, unless it shows another video by now.
    func useBoxes(at path: String, foundIn videoFiles: [String]) throws {
        announce(.note("wrote " + path))
        guard videoFiles == project.video.files else { throw Failure(path, "these boxes are for the earlier video") }
        editor.endStep()
        try use(path, as: "detections.file")
    }
}
