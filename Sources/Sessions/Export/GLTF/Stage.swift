import Geometry
import Planning
import Support
import Tracks
import World

/// The one world that all of a shot's frames share: metres east, up and south of the ground under the first camera.
/// Each frame's own world moves with its camera.
struct Stage {
    /// Where a frame's world lies on the stage.
    struct Footing {
        let origin: Vector3
        let stageFromWorld: Rotation

        func place(of worldPoint: Vector3) -> Vector3 { origin + stageFromWorld * worldPoint }
    }

    private static let stageFromLevel = Rotation(x: .unitX, y: -.unitZ, z: .unitY)

    /// Metres east and north of the origin.
    let map: LocalFrame
    private let road: any RoadSurface
    /// The origin's elevation, as the road counts it.
    private let level: Double

    /// Nil when the camera has no position at any of these times.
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

    /// Nil while the camera has no position.
    func footing(of placement: Placement) -> Footing? {
        guard let place = placement.camera.position?.coordinate else { return nil }
        let height = road.elevation(of: placement.camera, at: placement.instant) - level
        // A bearing runs clockwise, and a rotation the other way.
        let levelFromWorld = Rotation(map.bearingOfNorth(at: place), about: .unitZ).inverse
        return Footing(
            origin: Self.stageFromLevel * Vector3(map.offset(to: place), height),
            stageFromWorld: Self.stageFromLevel * levelFromWorld)
    }
}
