import Geometry
import Planning
import Projects
import SceneFile
import Settings
import Support
import Video

/// An opened video and its logs. A replay reports where each car is at any time, and draws the frames.
///
/// Times are in seconds from the start of the video. Every method throws only `CurbsideError`. Several threads may use
/// the same replay at once.
public struct Replay: Sendable {
    let project: Project

    /// Opens a scene file. Each override has the form `KEY=VALUE`, as for `--set`. Paths in overrides are relative to
    /// the current folder.
    ///
    /// When the camera's attitude is measured from the picture, the whole video is analysed the first time it is
    /// opened.
    public init(sceneFile: String, overrides: [String] = []) throws {
        project = try CurbsideError.wrapping {
            let document = try SceneDocument(path: sceneFile, overrides: overrides.map(Assignment.init(parsing:)))
            var project = try ProjectLoader().load(document.settings())
            project.inputFiles.append(sceneFile)
            return project
        }
    }

    /// Opens a scene from a list of settings instead of a file. An example is
    /// `["video.file=drive.mp4", "driver.friend.log=friend.gpx"]`.
    public init(settings: [String]) throws {
        project = try CurbsideError.wrapping {
            try ProjectLoader().load(SceneSettings(settings.map(Assignment.init(parsing:))))
        }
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
