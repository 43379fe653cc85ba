import Geometry
import Planning
import Support
import Tracks
import World

/// A fixed coordinate system for all frames of an export. Its axes point east, up and south, in metres, and its origin
/// is the ground under the camera's first position. It is needed because each frame's own world coordinates move with
/// the camera.
struct Stage {
    /// The transform from one frame's world coordinates to stage coordinates.
    struct Footing {
        let origin: Vector3
        let stageFromWorld: Rotation

        func place(of worldPoint: Vector3) -> Vector3 { origin + stageFromWorld * worldPoint }
    }

    private static let stageFromLevel = Rotation(x: .unitX, y: -.unitZ, z: .unitY)

    /// Converts between geographic coordinates and metres east and north of the stage's origin.
    let map: LocalFrame
    private let road: any RoadSurface
    /// The elevation of the stage's origin in metres, on the same datum as `road.elevation`.
    private let level: Double

    /// Returns nil if the camera has no position at any of `times`.
    init?(_ scene: Scene, times: [TimeSpan]) {
        let cameras = times.lazy.map(scene.clock.instant(at:)).map {
            (instant: $0, camera: scene.cameraTrack.camera(at: $0))
        }
        guard let (instant, camera) = cameras.first(where: { $0.camera.position != nil }),
            let place = camera.position?.coordinate
        else { return nil }
        let below = scene.road.ground(under: VehicleState(coordinate: place), from: camera, at: instant)
        (map, road) = (LocalFrame(origin: place), scene.road)
        level = road.elevation(of: camera, at: instant) + (below?.point.z ?? 0)
    }

    /// Returns the transform from a frame's world coordinates to the stage, or nil if the camera has no position.
    func footing(of placement: Placement) -> Footing? {
        guard let place = placement.camera.position?.coordinate else { return nil }
        let height = road.elevation(of: placement.camera, at: placement.instant) - level
        // Bearings increase clockwise but rotations about z are anticlockwise, so the rotation is inverted.
        let levelFromWorld = Rotation(map.bearingOfNorth(at: place), about: .unitZ).inverse
        return Footing(
            origin: Self.stageFromLevel * Vector3(map.offset(to: place), height),
            stageFromWorld: Self.stageFromLevel * levelFromWorld)
    }
}
