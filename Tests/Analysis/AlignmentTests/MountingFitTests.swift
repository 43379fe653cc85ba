import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Testing
import Tracks
import World

@testable import Alignment

struct MountingFitTests {
    /// Fits a camera that faces north with a 65° lens to the marks that one with this mounting and field of view would
    /// give. A car is parked at each of the bearings, 30 m off.
    private func fit(
        bearings: [Double], yaw: Double, pitch: Double = -3, roll: Double = 0, fov: Double = 65, profile: String? = nil,
        slip: (Int) -> Vector2 = { _ in .zero }
    ) throws -> MountingFit {
        var stated = SolverInputs(
            settings: SceneSettings(), clock: VideoClock(start: Outing.start),
            rider: Standing(VehicleState(coordinate: Outing.origin)),
            lens: Lens(fieldOfView: .degrees(65), width: 1280, height: 720), size: PixelSize(width: 1280, height: 720))
        stated.settings.camera.profile = profile
        var real = stated
        real.settings.camera.mounting = Attitude(heading: .degrees(yaw), pitch: .degrees(pitch), roll: .degrees(roll))
        real.lens = Lens(fieldOfView: .degrees(fov), width: 1280, height: 720)
        let north = Attitude(heading: .zero)
        let cameras = [stated, real].map { $0.cameraTrack(facing: north, by: .fixed).camera(at: Outing.start) }
        let sightings = try bearings.enumerated().map { index, bearing in
            let ground = Vector3(Angle.degrees(bearing).direction * 30, -1.5)
            let pixel = try #require(cameras[1].pixel(of: ground)) + slip(index)
            return MountingFit.Sighting(
                Mark(frame: 0, driver: "\(index)", pixel: pixel), ground: ground, camera: cameras[0], mounting: north)
        }
        return MountingFit(sightings, inputs: stated)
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
