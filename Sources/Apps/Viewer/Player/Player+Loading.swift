import Platform
import Projects
import SceneFile
import Settings
import Support

extension Player {
    static let watchInterval = TimeSpan.seconds(0.15)

    /// Whether `project` has been loaded from the editor's current settings, and includes the finished video analysis.
    var isProjectCurrent: Bool {
        !loading.isBusy && loadProblem == nil && loader.pictureProgress == nil
            && pictureRevision == loader.pictureRevision
    }

    /// Advances the clock, and collects results from other threads and changes on disk. Returns true if the window
    /// needs redrawing.
    @discardableResult
    func update(at now: TimeSpan) -> Bool {
        playback.advance(to: now)
        var hasNews = collectJobs()
        identifyNextDropped()
        if now >= nextWatchTime {
            nextWatchTime = now + Self.watchInterval
            hasNews = takeChangedFiles() || hasNews
        }
        for text in lateWarnings.take() {
            announce(.warning(text))
            (message, hasNews) = (Message(text: text, isError: true), true)
        }
        if exchange(&pictureRevision, with: loader.pictureRevision) != pictureRevision {
            if pictureRevision == 1 { message = message ?? Message(text: "The picture has been analysed") }
            load()
        }
        let outcome = loading.takeOutcome()
        switch outcome {
        case .success(let loaded): adopt(loaded.project, loaded.videoStamp)
        case .failure(let error): loadProblem = "\(error)"
        case nil: break
        }
        updateTracking()
        hasNews = updateReview() || hasNews
        return updateComparison() || outcome != nil || hasNews
    }

    /// Starts to load the editor's scene. `update` collects the result.
    func load() {
        watchInputs()
        loading.submit { [loader, lateWarnings, settings = editor.settings] in
            try loader.loadForWindow(settings, warnings: lateWarnings)
        }
    }

    /// Watches the project's input files. Missing files that the settings name are watched too, so that their arrival
    /// is noticed. In a long image sequence, only some files are watched.
    func watchInputs() {
        var files = [editor.document.path].compactMap { $0 } + editor.settings.namedFiles
        for shown in [project, comparison?.project] { files += shown?.inputFiles.suffix(100) ?? [] }
        watch.watch(files)
    }

    /// Stops all other threads' work, and waits until no file is half written.
    func shutDown() {
        for job in jobs.values { job.cancel() }
        for job in jobs.values { job.finish() }
        comparison?.loading?.cancel()
        comparison?.loading?.finish()
        loader.stopPictureWork()
    }

    private func takeChangedFiles() -> Bool {
        let changed = watch.changedFiles()
        guard !changed.isEmpty else { return false }
        message = Message(text: "Reloaded " + changed.map(Paths.name(of:)).joined(separator: ", "))
        if changed != [editor.document.path] { comparison?.isStale = true }
        if let path = editor.document.path, changed.contains(path) {
            do {
                try editor.reload()
                fileProblem = nil
            } catch {
                (fileProblem, message) = (error.message, nil)
            }
        }
        load()
        return true
    }

    private func adopt(_ loaded: Project, _ stamp: VideoStamp) {
        let isOtherScene = stamp != videoStamp || !hasLaps
        (project, revision, loadProblem) = (loaded, revision + 1, nil)
        if hasLaps ? isOtherScene && page == .scale : page == .laps { page = hasLaps ? .laps : .scale }
        studyLaps()
        compareWithNewProject()
        watchInputs()
        let isTimedAlike = loaded.video.frameTimes == playback.frameTimes
        guard exchange(&videoStamp, with: stamp) != stamp || !isTimedAlike else { return }
        videoRevision += 1
        playback = playback.moved(to: loaded.video.frameTimes, duration: loaded.video.duration)
        (shownFrame, marks, calibration, clockMatch, zoom) = (nil, [], nil, nil, PictureZoom())
    }
}

/// Identifies one version of a video. The stamp changes if the scene names other files, or if a file changes on disk.
struct VideoStamp: Equatable, Sendable {
    let files: [String]
    let stamps: [Files.ChangeStamp?]
}

extension ProjectLoader {
    /// Loads a scene for the window. A wrong clock is only a warning here, because the user corrects it in the window.
    func loadForWindow(_ settings: SceneSettings, warnings: Warnings) throws -> (
        project: Project, videoStamp: VideoStamp
    ) {
        let stamp = VideoStamp(files: settings.video.files, stamps: settings.video.files.map(Files.stamp))
        return (try load(settings, overlap: .optional, monitor: Monitor(note: warnings.add)), stamp)
    }
}
