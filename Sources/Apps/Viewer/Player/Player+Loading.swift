import Platform
import Projects
import SceneFile
import Settings
import Support

extension Player {
    static let watchInterval = TimeSpan.seconds(0.15)

    /// Moves the clock, and takes in what other threads and the disk have brought. True when there is news to show.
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
        switch loading.takeOutcome() {
        case .success(let loaded): adopt(loaded.project, loaded.videoStamp)
        case .failure(let error): loadProblem = "\(error)"
        case nil: return hasNews
        }
        return true
    }

    /// Starts to load the editor's scene. `update` takes it in.
    func load() {
        watchInputs()
        loading.submit { [loader, lateWarnings, settings = editor.settings] in
            try loader.loadForWindow(settings, warnings: lateWarnings)
        }
    }

    /// Also the files that the settings name but the project lacks, so that one that was missing is seen to arrive.
    /// Of a long sequence of pictures, only some are watched.
    func watchInputs() {
        watch.watch(
            [editor.document.path].compactMap { $0 } + editor.settings.namedFiles + project.inputFiles.suffix(100))
    }

    /// Stops all other threads' work, and waits until no file is half written.
    func shutDown() {
        for job in jobs.values { job.cancel() }
        for job in jobs.values { job.finish() }
        loader.stopPictureWork()
    }

    private func takeChangedFiles() -> Bool {
        let changed = watch.changedFiles()
        guard !changed.isEmpty else { return false }
        message = Message(text: "Reloaded " + changed.map(Paths.name(of:)).joined(separator: ", "))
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
        (project, revision, loadProblem) = (loaded, revision + 1, nil)
        watchInputs()
        guard exchange(&videoStamp, with: stamp) != stamp else { return }
        videoRevision += 1
        playback = playback.moved(to: loaded.video.frameTimes, duration: loaded.video.duration)
        (shownFrame, marks, calibration, clockMatch) = (nil, [], nil, nil)
    }
}

/// Tells one footage from another, and from itself once it has changed on disk.
struct VideoStamp: Equatable, Sendable {
    let files: [String]
    let stamps: [Files.ChangeStamp?]
}

extension ProjectLoader {
    /// A window is where a wrong clock is mended, so that is only a warning.
    func loadForWindow(_ settings: SceneSettings, warnings: Warnings) throws -> (
        project: Project, videoStamp: VideoStamp
    ) {
        let stamp = VideoStamp(files: settings.video.files, stamps: settings.video.files.map(Files.stamp))
        return (try load(settings, overlap: .optional, monitor: Monitor(note: warnings.add)), stamp)
    }
}
