import Foundation
import Geometry
import Support
import World

/// The mounting and focal length that put cars on their marks, with the rider's attitude held as it is.
package struct MountingFit: Sendable {
    /// A mark, and where the logs put its car.
    package struct Sighting: Sendable {
        package let mark: Mark
        /// In the rider's body axes.
        let point: Vector3
        /// Pixels between the mark and the car as the scene draws it. Nil when the car is behind the camera.
        package let error: Double?

        /// `ground` is the car's foot in the world. `mounting` is the one that `camera` has.
        package init(_ mark: Mark, ground: Vector3, camera: Camera, mounting: Attitude) {
            self.mark = mark
            point = camera.riderAttitude(mounting: mounting).worldFromBody.inverse * ground
            error = camera.pixel(of: ground).map { ($0 - mark.pixel).length }
        }
    }

    package enum Unknown: Sendable { case yaw, pitch, roll, focal }

    package private(set) var mounting: Attitude
    package private(set) var lens: Lens
    /// What the marks determine. The rest is as it was.
    package private(set) var fitted: [Unknown] = [.yaw, .pitch]

    private var sightings: [Sighting]
    /// How well a person clicks, in pixels.
    private var clickNoise: Double

    /// There must be a sighting. `fitted` says what to fit, in place of letting the marks decide.
    package init(_ sightings: [Sighting], inputs: SolverInputs, fitted: [Unknown]? = nil) {
        (self.sightings, mounting, lens) = (sightings, inputs.settings.camera.mounting, inputs.lens)
        clickNoise = max(1, Double(max(inputs.size.width, inputs.size.height)) / 800)
        aim()
        settle()
        // A profile was measured with far more care than marks are.
        let optional: [Unknown] = inputs.settings.camera.profile == nil ? [.roll, .focal] : [.roll]
        var full = adding(fitted?.filter(optional.contains) ?? optional)
        if fitted == nil {
            let determined = optional.filter { full.determines($0, from: self) }
            if determined != optional { full = adding(determined) }
        }
        self = full
    }

    private func adding(_ unknowns: [Unknown]) -> MountingFit {
        var fit = self
        fit.fitted += unknowns
        fit.settle()
        return fit
    }

    /// Whether an unknown is known closely, or at least known to be far from where it was.
    private func determines(_ unknown: Unknown, from before: MountingFit) -> Bool {
        guard let index = fitted.firstIndex(of: unknown), 2 * sightings.count >= fitted.count else { return false }
        let spare = 2 * sightings.count - fitted.count
        let errors = errors
        let weights = weights(for: errors)
        let scatter = zip(errors, weights).reduce(0) { $0 + $1.0.dot($1.0) * $1.1 } / Double(max(spare, 1))
        let deviation = equations(weights: weights).deviation(of: index) * max(clickNoise, scatter.squareRoot())
        let (change, limit) =
            unknown == .focal
            ? (log(lens.focal.x / before.lens.focal.x), 0.03)
            : ((mounting.roll - before.mounting.roll).signed.radians, Angle.degrees(1).radians)
        // No lens is wrong by more than this, so such marks are themselves wrong.
        guard unknown != .focal || abs(change) < log(8) else { return false }
        return deviation < limit || (spare >= 4 && abs(change) > 4 * deviation)
    }

    /// Turns the camera roughly onto the marks, from however far off, even from facing away.
    private mutating func aim() {
        for _ in 0..<4 {
            let pairs = sightings.map { sighting in
                let ray = mounting.parentFromBody * (Attitude.bodyFromCamera * lens.ray(through: sighting.mark.pixel))
                return (seen: ray, logged: sighting.point.normalized)
            }
            let yaws = pairs.map { (value: atan2($1.y, $1.x) - atan2($0.y, $0.x), weight: 1.0) }
            mounting.heading = (mounting.heading + .radians(yaws.circularMedian)).signed
            let pitches = pairs.map { atan2($0.z, $0.xy.length) - atan2($1.z, $1.xy.length) }
            mounting.pitch += .radians(pitches.median ?? 0)
        }
    }

    /// Gauss-Newton, with each step shortened until it helps.
    private mutating func settle() {
        for _ in 0..<40 {
            let weights = weights(for: errors)
            func cost(_ fit: MountingFit) -> Double {
                zip(fit.errors, weights).reduce(0) { $0 + $1.0.dot($1.0) * $1.1 }
            }
            guard let step = equations(weights: weights).solution else { return }
            let before = cost(self)
            let trials = (0..<8).lazy.map { [self] halvings in moved(by: step.map { $0 / Double(1 << halvings) }) }
            guard let better = trials.first(where: { cost($0) < before * (1 - 1e-9) }) else { return }
            self = better
        }
    }

    private var errors: [Vector2] {
        let cameraFromRider = (mounting.parentFromBody * Attitude.bodyFromCamera).inverse
        return sightings.map { sighting in
            lens.project(cameraFromRider * sighting.point).map { $0 - sighting.mark.pixel } ?? Vector2(1e5, 0)
        }
    }

    /// With enough marks to outvote it, a slip of the mouse counts for little.
    private func weights(for errors: [Vector2]) -> [Double] {
        let scale = max(clickNoise, errors.map(\.length).median ?? 0)
        return errors.map { errors.count < 5 ? 1 : ($0.length / scale).robustWeight }
    }

    private func equations(weights: [Double]) -> NormalEquations {
        let nudge = 1e-6
        let errors = errors
        let nudged = fitted.indices.map { unknown in moved(by: fitted.indices.map { $0 == unknown ? nudge : 0 }).errors
        }
        var equations = NormalEquations(unknowns: fitted.count)
        for (index, error) in errors.enumerated() {
            let slopes = nudged.map { ($0[index] - error) / nudge }
            equations.add(slopes: slopes.map(\.x), value: -error.x, weight: weights[index])
            equations.add(slopes: slopes.map(\.y), value: -error.y, weight: weights[index])
        }
        return equations
    }

    /// Angles move by radians, and the focal length by its logarithm.
    private func moved(by steps: [Double]) -> MountingFit {
        var fit = self
        for (unknown, step) in zip(fitted, steps) {
            switch unknown {
            case .yaw: fit.mounting.heading = (mounting.heading + .radians(step)).signed
            case .pitch: fit.mounting.pitch = (mounting.pitch + .radians(step)).signed
            case .roll: fit.mounting.roll = (mounting.roll + .radians(step)).signed
            case .focal: fit.lens.focal = lens.focal * exp(step.clamped(to: -1...1))
            }
        }
        return fit
    }
}
