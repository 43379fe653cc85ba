import Foundation
import Geometry
import Planning
import Settings
import Support
import TestSupport
import Testing
import Tracks

@testable import Alignment

struct MountingFitTests {
    /// A camera that faces north with a 65° lens, and a car parked at each of these bearings, 30 m off.
    private func scene(bearings: [Double]) -> Scene {
        let drivers = bearings.enumerated().map { index, bearing in
            Driver(
                settings: DriverSettings(name: "\(index)"),
                trajectory: Standing(Pose(coordinate: Outing.origin.moved(by: Angle.degrees(bearing).direction * 30))),
                shape: CarShape(bounds: Box(low: .zero, high: Vector3(4, 2, 1.5))))
        }
        return Scene(
            settings: SceneSettings(), size: PixelSize(width: 1280, height: 720),
            lens: Lens(fieldOfView: .degrees(65), width: 1280, height: 720), clock: VideoClock(start: Outing.start),
            rider: Standing(Pose(coordinate: Outing.origin)), attitude: Attitude(heading: .zero), drivers: drivers)
    }

    /// Fits the plain scene to marks that a camera with this mounting and field of view would give.
    private func fit(
        bearings: [Double], yaw: Double, pitch: Double = -3, roll: Double = 0, fov: Double = 65, profile: String? = nil,
        slip: (Int) -> Vector2 = { _ in .zero }
    ) throws -> MountingFit {
        var stated = scene(bearings: bearings)
        stated.settings.camera.profile = profile
        var real = stated
        real.settings.camera.mounting = Attitude(heading: .degrees(yaw), pitch: .degrees(pitch), roll: .degrees(roll))
        real.lens = Lens(fieldOfView: .degrees(fov), width: 1280, height: 720)
        let sightings = try real.placement(at: .zero).drivers.enumerated().map { index, driver in
            let mark = Mark(frame: 0, driver: driver.name, pixel: try #require(driver.car?.pixel) + slip(index))
            return try #require(MountingFit.Sighting(mark, at: .zero, in: stated))
        }
        return MountingFit(sightings, scene: stated)
    }

    @Test(arguments: [12.0, 175])
    func oneMarkGivesYawAndPitch(yaw: Double) throws {
        let fit = try fit(bearings: [yaw + 15], yaw: yaw)
        #expect(fit.fitted == [.yaw, .pitch])
        #expect(abs(fit.mounting.heading.degrees - yaw) < 1e-4)
        #expect(abs(fit.mounting.pitch.degrees + 3) < 1e-4)
    }

    @Test(arguments: [30.0, 110])
    func spreadMarksGiveTheRollAndTheLensToo(fov: Double) throws {
        let fit = try fit(bearings: [-8, 4, 17], yaw: 4, roll: 2.5, fov: fov)
        #expect(abs(fit.mounting.heading.degrees - 4) < 1e-3)
        #expect(abs(fit.mounting.roll.degrees - 2.5) < 1e-3)
        #expect(abs(fit.lens.fieldOfView(width: 1280).degrees - fov) < 1e-3)
    }

    @Test func marksInOneSpotLeaveThemAlone() throws {
        var random = SeededRandom(seed: 1)
        let fit = try fit(bearings: [5, 5.1, 5.2, 5.1, 5, 4.9], yaw: 4) { _ in
            Vector2(random.normal(2), random.normal(2))
        }
        #expect(fit.fitted == [.yaw, .pitch])
        #expect(abs(fit.lens.fieldOfView(width: 1280).degrees - 65) < 1e-9)
        #expect(abs(fit.mounting.heading.degrees - 4) < 0.2)
    }

    @Test func aProfilesFocalLengthIsKept() throws {
        #expect(try fit(bearings: [-20, 0, 20], yaw: 2, fov: 70).fitted.contains(.focal))
        #expect(try !fit(bearings: [-20, 0, 20], yaw: 2, fov: 70, profile: "lens.json").fitted.contains(.focal))
    }

    @Test func oneWildMarkIsOutvoted() throws {
        let fit = try fit(bearings: [-20, -12, -5, 3, 9, 16, 24], yaw: 2, fov: 80) {
            $0 == 1 ? Vector2(200, -90) : .zero
        }
        #expect(abs(fit.mounting.heading.degrees - 2) < 0.05)
        #expect(abs(fit.lens.fieldOfView(width: 1280).degrees - 80) < 0.2)
    }
}
