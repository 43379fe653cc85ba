import Alignment
import Geometry
import Planning
import Platform
import Projects
import SceneFile
import Settings
import Support

/// The state and logic of the `play` command, separate from its window. The window sends commands to the player, and
/// draws the player's state.
final class Player {
    struct Message: Equatable {
        let text: String
        var isError = false
    }

    var editor: SceneEditor
    var playback: Playback
    /// The most recently loaded project. It is reloaded shortly after the editor's settings change.
    var project: Project
    /// `revision` increases whenever `project` changes. `videoRevision` increases only when the project's video
    /// changes.
    var revision = 0
    var videoRevision = 0
    var videoStamp: VideoStamp
    /// The frame that is on screen. It can be behind `playback.frame` if drawing is slow.
    var shownFrame: Int?
    var comparison: Comparison?
    /// A counter that increases whenever the project on side A of the comparison changes.
    var heldRevision = 0
    var isMuted = false

    var page = Page.scale
    var showsPanels = true
    var showsHelp = false
    /// The state of the overlay of tracked points, horizon and road grid. It is nil while that overlay is hidden.
    var tracking: Tracking?
    var zoom = PictureZoom()
    /// The point of the picture by which the user is dragging it, as fractions of its width and height.
    var grabbedPoint: Vector2?
    var isFullScreen = false
    var isFinished = false
    var question: Question?
    var message: Message?
    /// The errors from reading the scene file and from loading the scene. While either is set, the window keeps showing
    /// the last scene that loaded.
    var fileProblem: String?
    var loadProblem: String?

    var marks: [Mark] = []
    var calibration: Calibration?
    var clockMatch: ClockMatch?
    /// The two laps that the Laps page compares. It is nil until the laps have been studied, and if there are none.
    var review: LapReview?
    let studying: LatestWorker<LapStudy?>
    /// The rider's lap at the playhead when that was last checked, and the driver that was last made a ghost.
    var playedLap: Int?
    var ghostName: String?
    var exportPath: String
    var jobs: [JobKind: Job<JobKind.Outcome>] = [:]

    /// If the scene is in a temporary folder, this is the name of the folder that saving copies it to.
    var keepAs: String?
    /// The folder in which to save a scene that has no file yet.
    let folder: String
    /// The paths of dropped files that have not been opened yet.
    var dropped: [String] = []
    /// Whether the first scene was assembled from files that were dropped on the start window.
    var isGathered = false
    var watch = FileWatch()
    var nextWatchTime = TimeSpan.zero
    var pictureRevision: Int
    let loader: ProjectLoader
    /// Warnings that arrive after loading has ended, such as for a map tile that could not be fetched.
    let lateWarnings: Warnings
    let loading: LatestWorker<(project: Project, videoStamp: VideoStamp)>
    let wake: @Sendable () -> Void
    /// Reports a written file on the terminal, because the window may close before the user can read a message.
    var announce: (Note) -> Void = { _ in }
    private var chosenDriverName: String?

    /// `wake` is called from other threads when there are new results for `update` to collect.
    init(_ scene: OpenedScene, keepAs: String? = nil, folder: String = ".", wake: @escaping @Sendable () -> Void = {})
        throws
    {
        editor = try SceneEditor(scene.document)
        (loader, lateWarnings, pictureRevision) = (scene.loader, scene.lateWarnings, scene.pictureRevision)
        (project, videoStamp, self.folder) = (scene.project, scene.videoStamp, folder)
        playback = Playback(frameTimes: project.video.frameTimes, duration: project.video.duration)
        loading = LatestWorker(wake: wake)
        studying = LatestWorker(wake: wake)
        (self.keepAs, self.wake, exportPath) = (keepAs, wake, "")
        exportPath = freePath(ending: "-export.mp4")
        watchInputs()
        if hasLaps { page = .laps }
        studyLaps()
    }

    var name: String { keepAs ?? editor.document.name }
    var problem: String? { fileProblem ?? loadProblem }
    /// Whether quitting now would lose work. A scene that was assembled from dropped files is unsaved work even without
    /// edits, because there is no command line that would recreate it.
    var hasUnsavedWork: Bool { editor.document.hasUnsavedChanges || isGathered && editor.document.path == nil }
    var canSave: Bool { editor.document.hasUnsavedChanges || editor.document.path == nil || keepAs != nil }
    var time: TimeSpan { playback.frameTimes[playback.frame] }
    var placement: Placement { project.scene.placement(at: time) }

    var chosenDriver: Driver? {
        project.scene.drivers.first { $0.name == chosenDriverName } ?? project.scene.drivers.first
    }

    /// Runs a command. If the command fails, nothing is changed and the error is put in `message`.
    func perform(_ command: PlayerCommand) {
        guard question == nil || [.confirm, .alternative, .dismiss].contains(command) else { return }
        attempt { try run(command) }
    }

    func attempt(_ work: () throws -> Void) {
        do {
            try work()
        } catch {
            message = Message(text: "\(error)", isError: true)
        }
    }

    private func run(_ command: PlayerCommand) throws {
        switch command {
        case .togglePlay: playback.isPlaying ? playback.pause(on: shownFrame) : playback.play()
        case .step(let frames):
            playback.pause(on: shownFrame)
            playback.seek(to: playback.frame + frames)
        case .skip(let seconds): playback.seek(to: playback.frame(at: time + .seconds(seconds)))
        case .seek(let frame): playback.seek(to: frame)
        case .stepLap(let isForward): try stepLap(isForward: isForward)
        case .laps(let action): try act(on: action)
        case .goToStart: playback.seek(to: 0)
        case .goToEnd:
            playback.pause(on: nil)
            playback.seek(to: playback.lastFrame)
        case .setSpeed(let speed): playback.setSpeed(speed)
        case .changeSpeed(let steps):
            let index = Playback.speeds.partitionPoint { $0 >= playback.speed } + steps
            playback.setSpeed(Playback.speeds[index.clamped(to: 0...Playback.speeds.count - 1)])
        case .toggleLoop: playback.loops.toggle()
        case .toggleMute: isMuted.toggle()

        case .markIn(let frame): playback.setMarkIn(frame ?? playback.frame)
        case .markOut(let frame): playback.setMarkOut(frame ?? playback.frame)
        case .clearRange:
            playback.setMarkIn(nil)
            playback.setMarkOut(nil)

        case .set(let key, let value): try edit { try $0.set(key, to: value) }
        case .unset(let key): try edit { try $0.unset(key) }
        case .reset(let key): try edit { try $0.reset(key) }
        case .nudgeOffset(let frames): try nudgeOffset(by: frames)
        case .addSyncPoint: try addSyncPoint()
        case .undo: try edit { try $0.undo() }
        case .redo: try edit { try $0.redo() }
        case .save: try save()
        case .open(let path): dropped.append(path)

        case .holdAsA: try holdAsA()
        case .dropA:
            if comparison != nil { message = nil }
            dropA()
        case .returnToA: try returnToA()
        case .moveWipe(let share): comparison?.share = share.clamped(to: 0...1)

        case .saveFrame: try saveFrame()
        case .saveTuning: try saveTuning()
        case .setExportPath(let path): exportPath = path
        case .export: try export(replacing: false)
        case .findOffset: findOffset()
        case .detect: try detect()
        case .addMark(let pixel): try addMark(at: pixel)
        case .setSavedMark(let driver, let pixel): try setSavedMark(of: driver, at: pixel)
        case .chooseCar(let driver, let pixel):
            try setSavedMark(of: driver, at: pixel)
            message = Message(text: "Marked this car as \(driver). Ctrl+Z takes it back.")
        case .removeMark(let index): marks = marks.indices.filter { $0 != index }.map { marks[$0] }
        case .clearMarks: (marks, calibration) = ([], nil)
        case .fitMarks: fitMarks()
        case .cancelJob(let errand): jobs[errand]?.cancel()

        case .show(let newPage): (page, showsPanels) = (newPage, true)
        case .chooseDriver(let name): chosenDriverName = name
        case .togglePanels: showsPanels.toggle()
        case .toggleTracking: toggleTracking()
        case .changeZoom(let steps): zoom.change(steps: steps)
        case .fitPicture: zoom = PictureZoom()
        case .toggleFullScreen: isFullScreen.toggle()
        case .toggleHelp: showsHelp.toggle()
        case .confirm: try answer(isFirstChoice: true)
        case .alternative: try answer(isFirstChoice: false)
        case .dismiss:
            if question == nil, !showsHelp { isFullScreen = false }
            (question, showsHelp) = (nil, false)
        case .quit: jobs[.export] == nil ? leave(opening: nil) : ask(.stopExport)
        }
    }

    /// Applies an edit, and starts to reload the scene if the settings have changed.
    func edit(_ change: (inout SceneEditor) throws -> Void) throws {
        let before = editor.settings
        try change(&editor)
        message = nil
        if editor.settings != before { load() }
    }

    func ask(_ newQuestion: Question) { (question, showsHelp) = (newQuestion, false) }

    private func nudgeOffset(by frames: Int) throws {
        let video = editor.settings.video
        let step = playback.frameInterval * video.rate
        let offset = (TimeSpan.seconds(video.offset) + step * Double(frames)).seconds
        try edit { try $0.set("video.offset", to: .number(offset)) }
        message = Message(text: "video.offset is \(offset.trimmed(places: 3)) s")
    }

    private func addSyncPoint() throws {
        // The new sync point already includes `video.offset`, so the offset is removed. If it stayed, it would also
        // shift the earlier sync points.
        let others = editor.settings.video.sync.filter { abs($0.videoTime - time.seconds) > 0.001 }
        let points = (others + [project.syncPoint(at: time)]).sorted { $0.videoTime < $1.videoTime }
        try edit {
            try $0.set("video.sync", to: .list(points.compactMap(\.settingValue)))
            try $0.unset("video.offset")
        }
        message = Message(text: "video.sync has \(points.count.counted("pair"))")
    }

    private func answer(isFirstChoice: Bool) throws {
        showsHelp = false
        guard let asked = question, isFirstChoice || asked.alternative != nil else { return }
        question = nil
        switch asked {
        case .saveChanges(_, let next):
            if isFirstChoice { try save() }
            try leaveAtOnce(opening: next)
        case .stopExport: leave(opening: nil)
        case .replace: try export(replacing: true)
        case .fetchDetector: try startDetector()
        case .whoseLog(let path): try open(log: path, asRiders: !isFirstChoice)
        }
    }
}
