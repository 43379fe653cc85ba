import CSolver
import Foundation
import Geometry
import Support
import World

/// Fits the camera's mounting and focal length so that cars are drawn on their marks. The fit does not change the
/// rider's attitude. A GPS error shifts a nearby car by many pixels, so marks on nearby cars get little weight, unless
/// the marks indicate that the GPS receivers are accurate.
package struct MountingFit: Sendable {
    /// A mark, together with the logged position of the marked car.
    package struct MarkedCar: Sendable {
        package let mark: Mark
        /// The distance in pixels between the mark and the drawn car. It is nil if the car is behind the camera.
        package let error: Double?
        let seconds: Double
        /// `ground` is the point on the road under the car, in the world's axes. `riderFromWorld` rotates from those
        /// axes to the rider's.
        let ground: Vector3
        let riderFromWorld: Rotation

        /// `mounting` must be the mounting that `camera` was made with.
        package init(_ mark: Mark, at time: Instant, ground: Vector3, camera: Camera, mounting: Attitude) {
            (self.mark, seconds, self.ground) = (mark, time.unixSeconds, ground)
            riderFromWorld = camera.riderAttitude(mounting: mounting).worldFromBody.inverse
            error = camera.pixel(of: ground).map { ($0 - mark.pixel).length }
        }
    }

    package enum Unknown: Sendable { case yaw, pitch, roll, focal }

    /// The mounting and lens that are assumed before the fit, and the standard deviations of the mounting's angles.
    package struct Prior: Sendable {
        let mounting: Attitude
        let lens: Lens
        let yawSpread: Angle
        let tiltSpread: Angle

        package init(mounting: Attitude, lens: Lens, yawSpread: Angle, tiltSpread: Angle) {
            (self.mounting, self.lens, self.yawSpread, self.tiltSpread) = (mounting, lens, yawSpread, tiltSpread)
        }
    }

    /// At most this many marks are used. The cost grows as the cube of their number, and more marks do not improve the
    /// fit.
    private static let mostMarks = 60
    /// The error of a mouse click, in video pixels, is the picture's longer side divided by this number. The error
    /// grows with the video's size because a large video is displayed scaled down.
    private static let clickStepsAcross = 800.0
    /// The smallest error of a click, in pixels. A click cannot be more precise than one pixel.
    private static let leastClickNoise = 1.0
    /// An outlier is dropped only if there are at least this many marks, so that the others can outvote it.
    private static let leastMarksToReject = 5
    /// A mark is an outlier if its error is more than this many times the median error of the other marks. Noise cannot
    /// explain so large an error.
    private static let outlierFactor = 10.0
    /// The limits on the change in the focal length's logarithm. They keep the solver's trial values finite.
    private static let focalChangeLimits: ClosedRange<Double> = -5.0...5.0
    /// The largest number of folds in the cross-validation. Each fold costs one more fit.
    private static let mostFolds = 10
    /// A fitted focal length is rejected if it differs from the assumed one by this factor or more. An assumed focal
    /// length is never that far off, so the marks must be wrong.
    private static let largestFocalFactor = 8.0
    /// A fitted change is tested for significance only if the measurements outnumber the unknowns by at least this
    /// much. Otherwise the change's standard deviation is unreliable. Each mark provides two measurements, x and y.
    private static let leastRedundancy = 4
    /// A change of more than this many standard deviations is too large to be noise.
    private static let significantDeviations = 4.0
    /// The focal length is worth fitting if its logarithm's standard deviation is below this, which is about 3%.
    private static let focalPrecision = 0.03
    /// An angle is worth fitting if its standard deviation is below this limit. Such a fit is more precise than setting
    /// the angle by eye.
    private static let anglePrecision = Angle.degrees(1)
    /// The first estimate of yaw and pitch is repeated this many times, because a change in each affects the other.
    private static let aimingRounds = 4
    /// The error, in pixels, that is assigned to a car outside the lens's field of view. The value is far larger than
    /// any error within the picture.
    private static let unseenError = 1e5
    /// A car is moved by this many metres to measure how its pixel changes. The projection is linear over such a step.
    private static let derivativeStep = 0.01
    /// The prior standard deviation of the focal length's logarithm. An assumed focal length is often 30% off.
    private static let focalSpread = 0.3

    /// The unknowns that are fitted. The others keep their values from the prior.
    package private(set) var fitted: [Unknown] = [.yaw, .pitch]
    /// For each unknown in `fitted`, the change from its prior value. Angles change in radians, and the focal length's
    /// entry is the change in its logarithm.
    private var changes = [0.0, 0]
    private var deviations: [Double] = []
    private var cars: [MarkedCar]
    private var prior: Prior
    /// The standard deviation of a user's click, in pixels.
    private var clickNoise: Double

    /// Fits the marks in `all`, which must not be empty. Yaw and pitch are always fitted. An unknown in `optional` is
    /// fitted only if the marks determine it, or if `insists` is true.
    package init(_ all: [MarkedCar], prior: Prior, size: PixelSize, optional: [Unknown], insists: Bool = false) {
        let count = min(all.count, Self.mostMarks)
        (cars, self.prior) = ((0..<count).map { all[$0 * all.count / count] }, prior)
        clickNoise = max(Self.leastClickNoise, Double(max(size.width, size.height)) / Self.clickStepsAcross)
        aim()
        var full = adding(optional)
        // Drop any mark that disagrees strongly with the others, since it is probably a slip of the mouse.
        while full.cars.count >= Self.leastMarksToReject, let worst = zip(full.errors, full.cars.indices).max(by: <) {
            var rest = full
            rest.cars.remove(at: worst.1)
            rest.settle()
            let usual = max(clickNoise, rest.errors.median ?? 0)
            guard rest.error(of: full.cars[worst.1]).length > Self.outlierFactor * usual else { break }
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
        lens.focal = lens.focal * exp(change(of: .focal).clamped(to: Self.focalChangeLimits))
        return lens
    }

    /// The cross-validated error: the mean distance in pixels between a mark and its car, when that mark is left out of
    /// the fit. Unlike the fit's own residual, it predicts the error in other frames. Nil if there is only one mark.
    package var heldOutError: Double? {
        let folds = min(cars.count, Self.mostFolds)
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

    /// Whether the marks determine an unknown precisely, or at least show that it is far from its prior value.
    private func determines(_ unknown: Unknown) -> Bool {
        guard let index = fitted.firstIndex(of: unknown), 2 * cars.count >= fitted.count else { return false }
        guard unknown != .focal || abs(changes[index]) < log(Self.largestFocalFactor) else { return false }
        let redundancy: Int = 2 * cars.count - fitted.count
        let isFar =
            redundancy >= Self.leastRedundancy && abs(changes[index]) > Self.significantDeviations * deviations[index]
        return isFar || deviations[index] < (unknown == .focal ? Self.focalPrecision : Self.anglePrecision.radians)
    }

    /// Finds a first estimate of the yaw and pitch. It works from any starting direction, even if the camera faces away
    /// from the marks.
    private mutating func aim() {
        for _ in 0..<Self.aimingRounds {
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
            ?? Vector2(Self.unseenError, 0)
    }

    private mutating func settle() {
        let drivers = cars.map(\.mark.driver)
        let step: Double = Self.derivativeStep
        let jacobians = cars.map { car in
            let slopes = [Vector3.unitX, .unitY].map { (error(of: car, movedBy: $0 * step) - error(of: car)) / step }
            return MarkJacobian(
                time: car.seconds, driver: drivers.firstIndex(of: car.mark.driver) ?? 0,
                by_east: (slopes[0].x, slopes[0].y),
                by_north: (slopes[1].x, slopes[1].y))
        }
        let spreads = fitted.map {
            $0 == .focal ? Self.focalSpread : ($0 == .yaw ? prior.yawSpread : prior.tiltSpread).radians
        }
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
