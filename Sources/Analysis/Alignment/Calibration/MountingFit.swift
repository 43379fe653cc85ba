import CSolver
import Foundation
import Geometry
import Support
import World

/// The mounting and focal length that put cars on their marks, with the rider's attitude held as it is. A near car is
/// moved far by a receiver's error, so its marks count for little unless they show that the receivers are good.
package struct MountingFit: Sendable {
    /// A mark, and where the logs put its car.
    package struct MarkedCar: Sendable {
        package let mark: Mark
        /// Pixels between the mark and the car as the scene draws it. Nil when the car is behind the camera.
        package let error: Double?
        let seconds: Double
        /// The car's foot in the world, and the turn from there to the rider's axes.
        let ground: Vector3
        let riderFromWorld: Rotation

        /// `mounting` is the one that `camera` has.
        package init(_ mark: Mark, at time: Instant, ground: Vector3, camera: Camera, mounting: Attitude) {
            (self.mark, seconds, self.ground) = (mark, time.unixSeconds, ground)
            riderFromWorld = camera.riderAttitude(mounting: mounting).worldFromBody.inverse
            error = camera.pixel(of: ground).map { ($0 - mark.pixel).length }
        }
    }

    package enum Unknown: Sendable { case yaw, pitch, roll, focal }

    /// What is believed before any mark: a camera, and how far its aim may be from the truth.
    package struct Prior: Sendable {
        let mounting: Attitude
        let lens: Lens
        let yawSpread: Angle
        let tiltSpread: Angle

        package init(mounting: Attitude, lens: Lens, yawSpread: Angle, tiltSpread: Angle) {
            (self.mounting, self.lens, self.yawSpread, self.tiltSpread) = (mounting, lens, yawSpread, tiltSpread)
        }
    }

    /// The work grows as the cube of the marks, and more than this many tell no more.
    private static let mostMarks = 60

    /// What the marks determine. The rest is as it was.
    package private(set) var fitted: [Unknown] = [.yaw, .pitch]
    /// The changes from the prior, one for each of `fitted`: angles in radians, and the focal length's logarithm.
    private var changes = [0.0, 0]
    private var deviations: [Double] = []
    private var cars: [MarkedCar]
    private var prior: Prior
    /// How well a person clicks, in pixels.
    private var clickNoise: Double

    /// There must be a car. Of the `optional` unknowns, those that the marks determine are fitted too, or all if `insists`.
    package init(_ all: [MarkedCar], prior: Prior, size: PixelSize, optional: [Unknown], insists: Bool = false) {
        let count = min(all.count, Self.mostMarks)
        (cars, self.prior) = ((0..<count).map { all[$0 * all.count / count] }, prior)
        clickNoise = max(1, Double(max(size.width, size.height)) / 800)
        aim()
        var full = adding(optional)
        // With enough marks to outvote it, a slip of the mouse is left out.
        while full.cars.count >= 5, let worst = zip(full.errors, full.cars.indices).max(by: <) {
            var rest = full
            rest.cars.remove(at: worst.1)
            rest.settle()
            let usual = max(clickNoise, rest.errors.median ?? 0)
            guard rest.error(of: full.cars[worst.1]).length > 10 * usual else { break }
            (full, cars) = (rest, rest.cars)
        }
        let determined = insists ? optional : optional.filter(full.determines)
        self = determined == optional ? full : adding(determined)
    }

    package var mounting: Attitude {
        let stated = prior.mounting
        return Attitude(
            heading: (stated.heading + .radians(change(of: .yaw))).signed,
            pitch: (stated.pitch + .radians(change(of: .pitch))).signed,
            roll: (stated.roll + .radians(change(of: .roll))).signed)
    }

    package var lens: Lens {
        var lens = prior.lens
        lens.focal = lens.focal * exp(change(of: .focal).clamped(to: -5...5))
        return lens
    }

    /// The mean pixels between a mark and its car, when that mark has had no part in the fit. Unlike the error that the
    /// fit leaves, it tells what to expect of other frames. Nil for a lone mark.
    package var heldOutError: Double? {
        let folds = min(cars.count, 10)
        guard folds > 1 else { return nil }
        return (0..<folds).reduce(0) { sum, fold in
            var rest = self
            rest.cars = cars.indices.filter { $0 % folds != fold }.map { cars[$0] }
            rest.settle()
            return cars.indices.filter { $0 % folds == fold }.reduce(sum) { $0 + rest.error(of: cars[$1]).length }
        } / Double(cars.count)
    }

    private func change(of unknown: Unknown) -> Double { fitted.firstIndex(of: unknown).map { changes[$0] } ?? 0 }

    private func adding(_ unknowns: [Unknown]) -> MountingFit {
        var fit = self
        fit.fitted += unknowns
        fit.changes += unknowns.map { _ in 0 }
        fit.settle()
        return fit
    }

    /// Whether an unknown is known closely, or at least known to be far from where it was.
    private func determines(_ unknown: Unknown) -> Bool {
        guard let index = fitted.firstIndex(of: unknown), 2 * cars.count >= fitted.count else { return false }
        // No lens is wrong by more than this, so such marks are themselves wrong.
        guard unknown != .focal || abs(changes[index]) < log(8) else { return false }
        let isFar = 2 * cars.count - fitted.count >= 4 && abs(changes[index]) > 4 * deviations[index]
        return isFar || deviations[index] < (unknown == .focal ? 0.03 : Angle.degrees(1).radians)
    }

    /// Turns the camera roughly onto the marks, from however far off, even from facing away.
    private mutating func aim() {
        for _ in 0..<4 {
            let riderFromCamera = mounting.parentFromBody * Attitude.bodyFromCamera
            let pairs = cars.map { (riderFromCamera * lens.ray(through: $0.mark.pixel), $0.riderFromWorld * $0.ground) }
            let turn = pairs.reduce(Vector2.zero) {
                $0 + Vector2($1.0.xy.cross($1.1.xy), $1.0.xy.dot($1.1.xy)).normalized
            }
            changes[0] = (Angle.radians(changes[0]) + .bearing(of: turn)).signed.radians
            changes[1] += pairs.map { atan2($0.z, $0.xy.length) - atan2($1.z, $1.xy.length) }.median ?? 0
        }
    }

    private var errors: [Double] { cars.map { error(of: $0).length } }

    private func error(of car: MarkedCar, movedBy move: Vector3 = .zero) -> Vector2 {
        let cameraFromRider = (mounting.parentFromBody * Attitude.bodyFromCamera).inverse
        return lens.project(cameraFromRider * (car.riderFromWorld * (car.ground + move))).map { $0 - car.mark.pixel }
            ?? Vector2(1e5, 0)
    }

    private mutating func settle() {
        let drivers = cars.map(\.mark.driver)
        let jacobians = cars.map { car in
            let slopes = [Vector3.unitX, .unitY].map { (error(of: car, movedBy: $0 * 0.01) - error(of: car)) / 0.01 }
            return MarkJacobian(
                time: car.seconds, driver: drivers.firstIndex(of: car.mark.driver) ?? 0,
                by_east: (slopes[0].x, slopes[0].y),
                by_north: (slopes[1].x, slopes[1].y))
        }
        let spreads = fitted.map { $0 == .focal ? 0.3 : ($0 == .yaw ? prior.yawSpread : prior.tiltSpread).radians }
        var trial = self
        deviations = spreads
        withUnsafeMutablePointer(to: &trial) { context in
            jacobians.withUnsafeBufferPointer { marks in
                spreads.withUnsafeBufferPointer { spreads in
                    let problem = MarkProblem(
                        errors: { context, unknowns, pixels in
                            guard var fit = context?.assumingMemoryBound(to: MountingFit.self).pointee else { return }
                            fit.changes = Array(UnsafeBufferPointer(start: unknowns, count: fit.changes.count))
                            let errors = fit.cars.map { fit.error(of: $0) }.flatMap { [$0.x, $0.y] }
                            pixels?.update(from: errors, count: errors.count)
                        }, context: context, marks: marks.baseAddress, mark_count: marks.count,
                        unknown_count: spreads.count,
                        prior_deviations: spreads.baseAddress, click_noise: clickNoise)
                    fit_marks(problem, &changes, &deviations)
                }
            }
        }
    }
}
