import Alignment
import LogFormats
import Platform
import Projects
import SceneFile
import Support
import Video

/// The kind of a file that was dropped on the window.
enum DroppedFile: Sendable {
    case scene, video, model, log, motionLog, lensProfile, streets

    /// Reads the file, so that a file of an unknown kind is refused before it is added to the scene.
    init(_ path: String) throws {
        if !Files.isFolder(path) { try Files.requireReadable(path) }
        switch FileKind(of: path) {
        case .scene:
            _ = try SceneDocument(path: path).settings()
            self = .scene
        case .footage:
            _ = try VideoSource(files: [path])
            self = .video
        case .model: self = .model
        case .log where ["osm", "pbf"].contains(Paths.suffix(of: path)): self = .streets
        case .log:
            let telemetry = try Telemetry.read(path)
            switch telemetry.log {
            case .success: self = .log
            case .failure where telemetry.motion != nil && telemetry.camera == nil: self = .motionLog
            case .failure where (try? LensProfile(path: path)) != nil: self = .lensProfile
            case .failure(let failure): throw failure
            }
        }
    }
}
