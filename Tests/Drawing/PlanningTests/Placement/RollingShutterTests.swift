import Foundation
import Geometry
import Planning
import Settings
import Support
import Testing
import Tracks
import World

/// A camera pans to the right at 100° a second, past a car that stands 8 m north of it.
struct RollingShutterTests {
    private struct Pan: AttitudeSource {
        func attitude(at time: Instant) -> Attitude { Attitude(heading: .degrees(100 * time.sinceEpoch.seconds)) }
    }

    private let size = PixelSize(width: 1920, height: 1080)

    private func placement(readout: Double?) throws -> Placement {
        let (settings, origin) = (try SceneSettings([Assignment("scale.rule", .text("life"))]), PlacementTests.origin)
        var pose = VehicleState(coordinate: origin.moved(by: Vector2(0, 8)))
        pose.heading = .degrees(90)
        let camera = LoggedCameraTrack(
            rider: Standing(VehicleState(coordinate: origin)), attitude: Pan(), method: .fixed,
            lens: Lens(focal: Vector2(1000, 1000), centre: Vector2(959.5, 539.5)),
            shutter: readout.map { RollingShutter(readout: $0, picture: size, in: size) }, size: size)
        let driver = Driver(settings: settings[driver: "a"], trajectory: Standing(pose), shape: PlacementTests.shape)
        return Scene(
            settings: settings, clock: VideoClock(start: .epoch), cameraTrack: camera, road: settings.road(),
            rider: camera.rider, drivers: [driver]
        ).placement(at: .zero)
    }

    @Test func eachRowOfACarIsDrawnWhereItWasFilmed() throws {
        let (global, rolling) = (try placement(readout: nil), try placement(readout: 0.03))
        let (still, sheared) = (try #require(global.drivers[0].car), try #require(rolling.drivers[0].car))
        let bounds = PlacementTests.shape.bounds
        for height in [bounds.low.z, bounds.centre.z, bounds.high.z] {
            let point = Vector3(bounds.centre.xy, height)
            let plain = try #require(global.camera.pixel(of: still.worldFromModel * point))
            // By the time that this row is read, the camera has turned on, and the point has moved to the left.
            let turn = Angle.degrees(100 * 0.03 * (plain.y - 539.5) / 1080).radians
            let drawn = try #require(rolling.camera.pixel(of: sheared.worldFromModel * point))
            #expect(abs(drawn.x - (plain.x - 1000 * tan(turn))) < 0.3)
        }
        #expect(try #require(still.pixel).x - #require(sheared.pixel).x > 8)
    }
}
