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
    /// give. A car is parked at each of the bearings. `error` is how far east of that its log has it, in metres.
    private func fit(
        bearings: [Double], distance: Double = 30, yaw: Double, pitch: Double = -3, roll: Double = 0, fov: Double = 65,
        optional: [MountingFit.Unknown] = [.roll, .focal], yawSpread: Double = 4, error: Double = 0,
        slip: (Int) -> Vector2 = { _ in .zero }
    ) throws -> MountingFit {
        let (size, north) = (PixelSize(width: 1280, height: 720), Attitude(heading: .zero))
        func camera(_ attitude: Attitude, fov: Double) -> Camera {
            Camera(
                position: nil, attitude: attitude, lens: Lens(fieldOfView: .degrees(fov), width: 1280, height: 720),
                size: size, method: .fixed)
        }
        let (stated, real) = (
            camera(north, fov: 65),
            camera(Attitude(heading: .degrees(yaw), pitch: .degrees(pitch), roll: .degrees(roll)), fov: fov)
        )
        let cars = try bearings.enumerated().map { index, bearing in
            let ground = Vector3(Angle.degrees(bearing).direction * distance, -1.5)
            let mark = Mark(frame: 0, driver: "\(index)", pixel: try #require(real.pixel(of: ground)) + slip(index))
            return MountingFit.MarkedCar(
                mark, at: .epoch, ground: ground + .unitX * error, camera: stated, mounting: north)
        }
        let prior = MountingFit.Prior(
            mounting: north, lens: stated.lens, yawSpread: .degrees(yawSpread), tiltSpread: .degrees(4))
        return MountingFit(cars, prior: prior, size: size, optional: optional)
    }

    @Test func oneNearMarkHardlyTurnsACameraForItsReceiversError() throws {
        // Taken at its word, it would turn the camera by 14°.
        let fit = try fit(bearings: [0], distance: 12, yaw: 0, pitch: 0, error: 3)
        #expect(abs(fit.mounting.heading.degrees) < 2)
        #expect(fit.heldOutError == nil)
    }

    @Test func theHeldOutErrorShowsWhatTheFitHides() throws {
        let fit = try fit(bearings: [-10, 10], distance: 300, yaw: 2, optional: []) { Vector2(0, $0 == 0 ? 6 : -6) }
        #expect(try abs(#require(fit.heldOutError) - 12) < 1)
    }

    @Test(arguments: [12.0, 175])
    func oneFarMarkAimsACameraThatHasNoNorth(yaw: Double) throws {
        let fit = try fit(bearings: [yaw + 15], distance: 200, yaw: yaw, yawSpread: 180)
        #expect(fit.fitted == [.yaw, .pitch])
        #expect(abs(fit.mounting.heading.degrees - yaw) < 0.05)
        #expect(abs(fit.mounting.pitch.degrees + 3) < 0.05)
    }

    @Test(arguments: [30.0, 110])
    func spreadMarksGiveTheRollAndTheLensToo(fov: Double) throws {
        let fit = try fit(bearings: [-8, -2, 4, 10, 17], yaw: 4, roll: 2.5, fov: fov)
        #expect(abs(fit.mounting.heading.degrees - 4) < 0.1)
        #expect(abs(fit.mounting.roll.degrees - 2.5) < 0.1)
        #expect(abs(fit.lens.fieldOfView(width: 1280).degrees - fov) < 0.1)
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

    @Test func aKnownFocalLengthIsKept() throws {
        #expect(try fit(bearings: [-20, -7, 7, 20], yaw: 2, fov: 70).fitted.contains(.focal))
        #expect(try !fit(bearings: [-20, -7, 7, 20], yaw: 2, fov: 70, optional: [.roll]).fitted.contains(.focal))
    }

    @Test func oneWildMarkIsOutvoted() throws {
        let fit = try fit(bearings: [-20, -12, -5, 3, 9, 16, 24], yaw: 2, fov: 80) {
            $0 == 1 ? Vector2(200, -90) : .zero
        }
        #expect(abs(fit.mounting.heading.degrees - 2) < 0.05)
        #expect(abs(fit.lens.fieldOfView(width: 1280).degrees - 80) < 0.2)
    }
}
