import Foundation
import Platform
import Projects
import SceneFile
import Support

/// The logic of the start window, separate from its drawing. It collects dropped files, and creates a player once they
/// make up a scene.
final class Gathering {
    private(set) var parts = SceneParts()
    /// Error messages about dropped files that were refused, or about a scene that could not be opened.
    private(set) var problems: [String] = []
    /// The player for the scene. It is nil until the scene has opened.
    private(set) var player: Player?

    /// The laps of the logs, if they were opened with no video. The start window takes them and shows them.
    var study: LapStudy?
    /// Whether to look for laps once the waiting files have been read, if they are only logs. It is off for files that
    /// are dropped on the empty window, because a video will probably follow them.
    var seeksLaps = false

    private var waiting: [String] = []
    private var reading: (path: String, job: Job<SceneParts.Part>)?
    private var opening: Job<OpenedScene>?
    private var studying: Job<LapStudy?>?
    /// Whether opening the scene has been tried. After a failure there is no retry until the files change or the user
    /// presses Play.
    private var hasTried = false
    private var hasShownLaps = false
    private let wake: @Sendable () -> Void

    /// `wake` is called from other threads when there are new results for `update` to collect.
    init(wake: @escaping @Sendable () -> Void = {}) { self.wake = wake }

    var isBusy: Bool { !waiting.isEmpty || reading != nil || opening != nil || studying != nil }

    /// Whether the files make a scene. A track day needs no driver's log, because the rider's own laps are the subject.
    private var isReady: Bool { parts.isComplete || hasShownLaps && parts.canPlay }

    /// A description of the work in progress, to show to the user.
    var activity: String? {
        if studying != nil { return "Looking for laps…" }
        return opening != nil ? "Opening the scene…" : reading.map { "Reading \(Paths.name(of: $0.path))…" }
    }

    func take(_ paths: [String]) {
        if !isBusy { problems = [] }
        waiting += paths
    }

    func change(_ edit: (inout SceneParts) -> Void) {
        guard opening == nil, studying == nil else { return }
        edit(&parts)
        (hasTried, problems) = (false, [])
    }

    /// Opens the scene with the files that have been supplied so far, even if there is no driver's log. With no
    /// video, it opens the logs' laps.
    func play() {
        guard parts.canPlay || parts.hasOnlyLogs, !isBusy else { return }
        problems = []
        parts.canPlay ? open() : openLaps(isAsked: true)
    }

    /// Collects results from other threads, and starts the next job. Returns true if the window needs redrawing.
    @discardableResult
    func update() -> Bool {
        let before = activity
        let hasEnded = collect()
        if player == nil, reading == nil, opening == nil, studying == nil, study == nil {
            if !waiting.isEmpty {
                let path = waiting.removeFirst()
                reading = (path, Job(wake: wake) { _ in try SceneParts.Part(reading: path) })
            } else if !parts.parts(.scene).isEmpty || isReady && !hasTried {
                open()
            } else if exchange(&seeksLaps, with: false), parts.hasOnlyLogs, problems.isEmpty {
                openLaps(isAsked: false)
            }
        }
        return hasEnded || activity != before
    }

    /// Applies the result of the job that was reading a file or opening the scene. Returns false if no job has ended.
    private func collect() -> Bool {
        do {
            if let outcome = reading?.job.outcome {
                reading = nil
                parts.add(try outcome.get())
                hasTried = false
            } else if let outcome = opening?.outcome {
                opening = nil
                try becomePlayer(outcome)
            } else if let outcome = studying?.outcome {
                studying = nil
                study = try outcome.get()
                if study != nil { (parts, hasShownLaps) = (parts.withRider, true) }
            } else {
                return false
            }
        } catch {
            problems.append("\(error)")
        }
        return true
    }

    /// Opens the scene. A scene file is complete, so if one was supplied, the other files are ignored.
    private func open() {
        hasTried = true
        opening = Job(wake: wake) { [parts] _ in
            try OpenedScene(parts.parts(.scene).first.map { try SceneDocument(path: $0.path) } ?? parts.document)
        }
    }

    /// Looks for the logs' laps. Finding none is a problem only if the user asked for them.
    private func openLaps(isAsked: Bool) {
        studying = Job(wake: wake) { [parts] _ in
            do {
                return try ProjectLoader().study(ofLogsIn: parts.withRider.document.settings())
            } catch {
                if isAsked { throw error }
                return nil
            }
        }
    }

    private func becomePlayer(_ outcome: Result<OpenedScene, any Error>) throws {
        let scene = parts.parts(.scene).first
        scene.map { parts.remove($0.path) }
        let folder = scene == nil ? parts.videos.first.map { Self.folderToSave(beside: $0.path) } : nil
        let player = try Player(outcome.get(), folder: folder ?? ".", wake: wake)
        (player.dropped, player.isGathered) = (waiting, true)

        let used = player.project.inputFiles
        let unused = parts.all.filter { part in
            !Files.isFolder(part.path) && !used.contains { Files.areSame($0, part.path) }
        }
        var words = problems
        if !unused.isEmpty {
            words.append("Not used: " + unused.map { Paths.name(of: $0.path) }.joined(separator: ", "))
        }
        if scene == nil {
            words.append("Ctrl+S saves the scene as " + Paths.resolved(player.freePath(ending: ".toml")))
        }
        if !words.isEmpty { player.message = .init(text: words.joined(separator: ". "), isError: !problems.isEmpty) }
        self.player = player
    }

    /// Returns the folder to save the scene in, which is normally the video's folder. If that is read-only, as a
    /// camera's card may be, the home folder is used. The current folder is not used, because the user would not know
    /// where it is when the program was started from the desktop.
    private static func folderToSave(beside video: String) -> String {
        let folder = Paths.folder(of: video)
        return access(folder.systemName, W_OK) == 0 ? folder : Paths.expandingHome("~/")
    }
}
