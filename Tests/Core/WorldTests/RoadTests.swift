import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks
import World

struct RoadTests {
    private static let origin = Coordinate(latitude: 46, longitude: 8)!

    private func camera(_ position: Camera.Position?) -> Camera {
        Camera(
            position: position, attitude: Attitude(heading: .zero),
            lens: Lens(fieldOfView: .degrees(60), width: 640, height: 360), size: PixelSize(width: 640, height: 360),
            method: .fixed)
    }

    /// 100 m east of the origin, at 520 m, and climbing eastwards at 5°.
    private func ground(_ choice: PlacementSettings.Ground, from position: Camera.Position?) -> Ground? {
        var settings = SceneSettings()
        (settings.placement.ground, settings.camera.height) = (choice, 2)
        var pose = VehicleState(coordinate: Self.origin.moved(by: Vector2(100, 0)))
        (pose.altitude, pose.heading, pose.slope) = (520, .degrees(90), .degrees(5))
        return settings.road(along: RiderPath([VehicleState]())).ground(under: pose, from: camera(position), at: .epoch)
    }

    @Test(arguments: [0.0, 50, 180, 275])
    func aCarSitsSquareOnATiltedRoad(heading: Double) {
        let ground = Ground(point: .zero, normal: Vector3(0.2, -0.3, 1).normalized)
        let worldFromBody = ground.attitude(heading: .degrees(heading)).worldFromBody
        #expect((worldFromBody * -.unitZ - ground.normal).length < 1e-9)
        #expect((worldFromBody * .unitX - ground.step(Angle.degrees(heading).direction).normalized).length < 1e-9)
    }

    @Test func aLoggedRoadPitchesACarAndDoesNotLeanIt() throws {
        let ground = try #require(self.ground(.logged, from: .init(coordinate: Self.origin, altitude: 500)))
        #expect((ground.point - Vector3(100, 0, 20)).length < 0.01)
        #expect(abs(ground.attitude(heading: .degrees(90)).pitch.degrees - 5) < 1e-9)
        #expect(abs(ground.attitude(heading: .degrees(90)).roll.degrees) < 1e-9)
    }

    @Test(arguments: [PlacementSettings.Ground.flat, .logged, .path])
    func everyRoadIsFlatWithNoAltitudeAndAbsentWithNoFix(choice: PlacementSettings.Ground) throws {
        let flat = try #require(ground(choice, from: .init(coordinate: Self.origin, altitude: nil)))
        #expect((flat.point - Vector3(100, 0, -2)).length < 0.001)
        #expect(flat.normal == .unitZ)
        #expect(ground(choice, from: nil) == nil)
    }
}
