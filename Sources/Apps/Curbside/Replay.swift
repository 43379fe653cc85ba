import CurbsideAR
import Geometry
import LogFormats
import Planning
import Platform
import Projects
import SceneFile
import Settings
import Support
import Tracks
import Video

public typealias LocationFix = CurbsideAR.LocationFix
public typealias Matrix4 = CurbsideAR.Matrix4

/// An opened video and its logs. A replay reports where each car is at any time, and draws the frames.
///
/// Times are in seconds from the start of the video. Every method throws only `CurbsideError`. Several threads may use
/// the same replay at once.
public struct Replay: Sendable {
    let project: Project

    /// Opens a scene file. Each override has the form `KEY=VALUE`, as for `--set`. Paths in overrides are relative to
    /// the current folder.
    ///
    /// `riderFixes` and `driverFixes` replace the logs that the scene names. A driver that the scene lacks is added.
    ///
    /// When the camera's attitude is measured from the picture, the whole video is analysed the first time it is
    /// opened. `progress` may be called on any thread. It receives the name of a step and the fraction of that step
    /// that is done, from 0 to 1, and can return false to cancel the loading.
    public init(
        sceneFile: String, overrides: [String] = [], riderFixes: [LocationFix]? = nil,
        driverFixes: [String: [LocationFix]] = [:],
        progress: @escaping @Sendable (_ step: String, _ share: Double) -> Bool = { _, _ in true }
    ) throws {
        project = try CurbsideError.wrapping {
            let document = try SceneDocument(path: sceneFile, overrides: overrides.map(Assignment.init(parsing:)))
            var project = try Self.load(document.settings(), rider: riderFixes, drivers: driverFixes, progress)
            project.inputFiles.append(sceneFile)
            return project
        }
    }

    /// Opens a scene from a list of settings instead of a file. An example is
    /// `["video.file=drive.mp4", "driver.friend.log=friend.gpx"]`. The other arguments are as for a scene file.
    public init(
        settings: [String], riderFixes: [LocationFix]? = nil, driverFixes: [String: [LocationFix]] = [:],
        progress: @escaping @Sendable (_ step: String, _ share: Double) -> Bool = { _, _ in true }
    ) throws {
        project = try CurbsideError.wrapping {
            let settings = try SceneSettings(settings.map(Assignment.init(parsing:)))
            return try Self.load(settings, rider: riderFixes, drivers: driverFixes, progress)
        }
    }

    private static func load(
        _ settings: SceneSettings, rider: [LocationFix]?, drivers: [String: [LocationFix]],
        _ progress: @escaping @Sendable (String, Double) -> Bool
    ) throws -> Project {
        var (settings, logs) = (settings, [String: Log]())
        /// Makes a log of the fixes, and returns the name that takes the place of its path.
        func keep(_ given: [LocationFix], as name: String) throws -> String {
            let fixes = try given.enumerated().map { index, given in
                guard let fix = Fix(given) else {
                    throw Failure("\(name)[\(index)]", "its time, latitude or longitude is out of range")
                }
                return fix
            }
            logs[name] = try Log.read(fixes: fixes, name: name)
            return name
        }
        if let rider { (settings.rider.source.log, settings.rider.position) = (try keep(rider, as: "riderFixes"), nil) }
        for (name, fixes) in drivers.sorted(by: { $0.key < $1.key }) {
            settings[driver: name].source.log = try keep(fixes, as: "driverFixes[\(name.quoted)]")
        }
        let monitor = Monitor(cancellingWhenFalse: progress)
        let project = try ProjectLoader(logsInMemory: logs).load(settings, monitor: monitor)
        try monitor.checkCancelled()
        return project
    }

    /// The video's width in pixels, after the video has been rotated upright.
    public var width: Int { project.video.size.width }
    public var height: Int { project.video.size.height }
    public var duration: Double { project.video.duration.seconds }
    /// The start time of each frame, in seconds.
    public var frameTimes: [Double] { project.video.frameTimes.map(\.seconds) }

    /// Messages for the user about what was assumed or chosen while the scene was opened.
    public var notes: [String] { project.notes.filter { $0.level == .note }.map(\.text) }
    /// Messages for the user about input that was dropped, or that is probably a mistake.
    public var warnings: [String] { project.notes.filter { $0.level == .warning }.map(\.text) }

    /// Returns the cars whose positions are known at `time`, in the order in which the scene lists their drivers.
    public func cars(at time: Double) -> [Car] {
        project.scene.placement(at: .seconds(time)).drivers.compactMap(Car.init)
    }
}

extension Monitor {
    /// A monitor that cancels the work once `progress` has returned false.
    init(cancellingWhenFalse progress: @escaping @Sendable (String, Double) -> Bool) {
        let isCancelled = Locked(false)
        self.init(
            progress: { step, share in if !progress(step, share) { isCancelled.withLock { $0 = true } } },
            isCancelled: { isCancelled.withLock { $0 } })
    }
}
