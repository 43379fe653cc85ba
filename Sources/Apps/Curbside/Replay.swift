import Geometry
import Planning
import Projects
import SceneFile
import Settings
import Support
import Video

/// A video with its logs, opened: it tells where each car is at any time, and draws the frames.
///
/// Times are seconds of video, from 0. Every method throws only `CurbsideError`. One value may serve many threads.
public struct Replay: Sendable {
    let project: Project

    /// Opens a scene file. Each override is `KEY=VALUE`, as `--set` takes it, with paths from the current folder.
    ///
    /// When the camera's attitude comes from the picture, the first opening of a video analyses all of it.
    public init(sceneFile: String, overrides: [String] = []) throws {
        project = try CurbsideError.wrapping {
            let document = try SceneDocument(path: sceneFile, overrides: overrides.map(Assignment.init(parsing:)))
            var project = try ProjectLoader().load(document.settings())
            project.inputFiles.append(sceneFile)
            return project
        }
    }

    /// Opens a scene that has no file, such as `["video.file=drive.mp4", "driver.friend.log=friend.gpx"]`.
    public init(settings: [String]) throws {
        project = try CurbsideError.wrapping {
            try ProjectLoader().load(SceneSettings(settings.map(Assignment.init(parsing:))))
        }
    }

    /// The upright video's width, in pixels.
    public var width: Int { project.video.size.width }
    public var height: Int { project.video.size.height }
    public var duration: Double { project.video.duration.seconds }
    /// When each frame first shows.
    public var frameTimes: [Double] { project.video.frameTimes.map(\.seconds) }

    /// What was assumed or chosen while opening, in words for people.
    public var notes: [String] { project.notes.filter { $0.level == .note }.map(\.text) }
    /// What was dropped, or is probably not what was meant.
    public var warnings: [String] { project.notes.filter { $0.level == .warning }.map(\.text) }

    /// The drivers whose place is known at a time, in the scene's order.
    public func cars(at time: Double) -> [Car] {
        project.scene.placement(at: .seconds(time)).drivers.compactMap(Car.init)
    }
}
