import Alignment
import Geometry
import Platform
import Projects
import SceneFile
import Settings
import Support

/// A kind of background job. Only one job of each kind can run at a time.
enum JobKind: CaseIterable {
    case export, saveFrame, saveTuning, sync, fit, detect, open, points

    enum Outcome: Sendable {
        case wrote(summary: String)
        case matched(ClockMatch)
        case fitted(Calibration)
        case detected(path: String, videoFiles: [String])
        case identified(path: String, DroppedFile)
        case tracked(TrackedPoints?)
    }

    var title: String {
        switch self {
        case .export: "Exporting"
        case .saveFrame: "Saving the frame"
        case .saveTuning: "Saving the tuning"
        case .sync: "Matching the clocks"
        case .fit: "Fitting the camera"
        case .detect: "Finding cars and people"
        case .open: "Opening"
        case .points: "Loading the tracked points"
        }
    }
}

extension Player {
    struct Activity: Equatable {
        let title: String
        /// The progress, rounded to whole percent so that it changes only when the display would.
        let share: Double
        let errand: JobKind?

        init(_ title: String, _ share: Double, _ errand: JobKind?) {
            (self.title, self.share, self.errand) = (title, (share * 100).rounded() / 100, errand)
        }
    }

    /// The most important job that is running.
    var activity: Activity? {
        JobKind.allCases.compactMap(activity(of:)).first
            ?? loader.pictureProgress.map { Activity($0.task, $0.share, nil) }
    }

    func activity(of errand: JobKind) -> Activity? {
        (jobs[errand]?.progress).map { Activity($0.task ?? errand.title, $0.share, errand) }
    }

    func findOffset() {
        start(.sync) { [loader, project] in .matched(try loader.sync(project, range: 30, monitor: $0)) }
    }

    /// Marks where the selected driver's car is in the current frame. Any earlier mark for that car and frame is
    /// removed.
    func addMark(at pixel: Vector2) throws {
        guard let driver = chosenDriver?.name else { throw Failure("a mark needs a driver; drop a log first") }
        playback.pause(on: shownFrame)
        marks.removeAll { $0.frame == playback.frame && $0.driver == driver }
        marks.append(Mark(frame: playback.frame, driver: driver, pixel: pixel))
        marks.sort { $0.frame < $1.frame }
        page = .camera
        message = Message(text: "Marked where \(driver) stands, for the fit. Add more marks, or press Fit.")
    }

    /// Sets a driver's mark in the current frame, which moves the driver's car to `pixel`. If `pixel` is nil, the mark
    /// is removed. The mark is stored in the scene, unlike the marks that `addMark` makes for fitting the camera.
    func setSavedMark(of driver: String, at pixel: Vector2?) throws {
        playback.pause(on: shownFrame)
        let frame = Double(playback.frame)
        let added = pixel.map { [frame, ($0.x * 10).rounded() / 10, ($0.y * 10).rounded() / 10] }
        let marks = (editor.settings[driver: driver].marks.filter { $0[0] != frame } + [added].compactMap { $0 }).sorted
        { $0[0] < $1[0] }
        try edit { editor in
            let key = SettingKey.driver(driver, "marks")
            if let value = marks.settingValue { try editor.set(key, to: value) } else { try editor.unset(key) }
            editor.endStep()
        }
        if pixel != nil {
            message = Message(
                text: "Marked \(driver) here. Mark it again every few seconds to keep it on the real car.")
        }
    }

    func fitMarks() {
        start(.fit) { [loader, marks, document = editor.document] in
            .fitted(try loader.calibrate(document, marks: marks, monitor: $0))
        }
    }

    /// Identifies the next dropped file. Files are handled one at a time, because each may raise a question or add a
    /// driver that the next file needs.
    func identifyNextDropped() {
        guard question == nil, jobs[.open] == nil, !loading.isBusy, !dropped.isEmpty else { return }
        start(.open) { [path = dropped.removeFirst()] _ in .identified(path: path, try DroppedFile(path)) }
    }

    /// Applies the results of the jobs that have ended. Returns true if there were any.
    func collectJobs() -> Bool {
        let ended = jobs.compactMap { errand, job in job.outcome.map { (errand: errand, outcome: $0) } }
        for (errand, outcome) in ended {
            jobs[errand] = nil
            if case .failure(is Monitor.Cancelled) = outcome {
                message = Message(text: errand.title + " was stopped")
            } else {
                attempt { try take(outcome.get()) }
            }
        }
        return !ended.isEmpty
    }

    private func take(_ outcome: JobKind.Outcome) throws {
        switch outcome {
        case .wrote(let summary):
            message = Message(text: summary.sentenceCased)
            announce(.note(summary))
        case .identified(let path, let kind):
            editor.endStep()
            try open(path, as: kind)
        case .detected(let path, let files): try useBoxes(at: path, foundIn: files)
        case .tracked(let points): tracking?.points = points
        case .matched(let match):
            (clockMatch, message) = (match, Message(text: match.verdict))
        case .fitted(let fit):
            try edit { editor in
                editor.endStep()
                for change in fit.changes { try editor.set(change.key, to: change.value) }
            }
            (calibration, message) = (fit, Message(text: fit.summary + " Ctrl+Z takes it back."))
        }
    }

    func start(_ errand: JobKind, _ work: @escaping @Sendable (Monitor) throws -> JobKind.Outcome) {
        if jobs[errand] == nil { jobs[errand] = Job(wake: wake, work) }
    }
}

extension Calibration {
    var summary: String {
        errors.map { "The marks were \($0.before.fixed(1)) px off, and now are \($0.after.fixed(1)) px off." }
            ?? "The camera is set as the picture shows it."
    }
}
