import Foundation
import Geometry
import Support

/// Integrates a gyroscope's rates into an attitude. Gravity slowly corrects the tilt, and a compass or the course
/// corrects the heading. The gyroscope's bias is estimated from those corrections.
///
/// The filter runs forward and backward over the log until it has settled. The result is the mean of the last forward
/// and backward runs, whose lags cancel.
struct GyroscopeFusion {
    /// The time constants, in seconds, with which errors of tilt and of heading are corrected.
    private static let tiltTime = 10.0
    private static let headingTime = 8.0
    private static let gravity = 9.80665
    /// The seconds between samples of `guides`, the reference data that corrects the gyroscope.
    private static let guideStep = 0.1
    /// The gyroscope is not integrated across a gap of more than this many seconds.
    private static let longestStep = 1.0

    private let samples: [MotionSample]
    private let guides: SensorGuides
    private let sampledGuides: [SensorGuides.Guide]
    private var worldFromBody: Rotation
    /// The gyroscope's estimated bias, in radians a second about the body's axes.
    private var bias = Vector3.zero
    /// The sum of the unit vectors of (compass heading - course). Its bearing is the mean angle between the camera's
    /// heading and its direction of travel.
    private var mounting = Vector2.zero

    static func rotations(_ samples: [MotionSample], guides: SensorGuides, otherwise: Angle) -> [Rotation] {
        var fusion = GyroscopeFusion(samples, guides: guides, heading: guides.firstHeading ?? otherwise)
        let duration = (samples[samples.count - 1].time - samples[0].time).seconds
        for round in 0..<(150 / max(duration, 1)).integer(in: 1...12) {
            // The first run uses a higher gain, because the initial attitude may be far off.
            _ = fusion.run(forward: true, haste: round == 0 ? 5 : 1)
            _ = fusion.run(forward: false, haste: 1)
        }
        let forward = fusion.run(forward: true, haste: 1)
        let mean = zip(forward, fusion.run(forward: false, haste: 1)).map { $0.mixed(with: $1, 0.5) }
        guard !guides.hasCompass, fusion.sampledGuides.allSatisfy({ $0.course == nil }) else { return mean }
        let turn = Rotation(Attitude(worldFromBody: mean[0]).heading - otherwise, about: .unitZ)
        return mean.map { turn * $0 }
    }

    private init(_ samples: [MotionSample], guides: SensorGuides, heading: Angle) {
        (self.samples, self.guides) = (samples, guides)
        var sampled: [SensorGuides.Guide] = []
        var looked: Instant?
        for sample in samples {
            if let looked, let last = sampled.last, (sample.time - looked).seconds < Self.guideStep {
                sampled.append(last)
            } else {
                sampled.append(guides[sample.time])
                looked = sample.time
            }
        }
        sampledGuides = sampled
        let opening = samples.prefix { $0.time - samples[0].time < .seconds(0.5) }
        var start = Attitude(level: opening.reduce(.zero) { $0 + $1.acceleration })
        let level = start.worldFromBody
        start.heading = samples.lazy.compactMap { guides.magneticError(of: $0, worldFromBody: level) }.first ?? heading
        worldFromBody = start.worldFromBody
    }

    /// Runs the filter once, forward or backward, and returns the rotation at each sample in order of time. `haste`
    /// multiplies the gain of the corrections.
    private mutating func run(forward: Bool, haste: Double) -> [Rotation] {
        var rotations = Array(repeating: worldFromBody, count: samples.count)
        for count in samples.indices.dropFirst() {
            let index = forward ? count : samples.count - 1 - count
            let (sample, last) = (samples[index], samples[forward ? index - 1 : index + 1])
            let step = (sample.time - last.time).seconds
            let elapsed = min(abs(step), Self.longestStep)
            if abs(step) <= Self.longestStep, let rate = sample.rotationRate {
                let mean = rate.mixed(with: last.rotationRate ?? rate, 0.5)
                worldFromBody = worldFromBody * Rotation(vector: (mean - bias) * step)
            }
            let tilt = tiltError(sample, sampledGuides[index]) / Self.tiltTime
            let heading = headingError(sample, sampledGuides[index], haste: haste).radians / Self.headingTime
            // The heading's sign is flipped, because headings run clockwise and a right-handed rotation about up is
            // anticlockwise.
            let pull = tilt - .unitZ * heading
            worldFromBody = Rotation(vector: pull * (haste * elapsed)) * worldFromBody
            // A correction that persists comes from the gyroscope's bias, so it is integrated into the bias. This gain
            // makes the loop critically damped.
            if haste == 1 {
                bias -= worldFromBody.inverse * pull * ((forward ? elapsed : -elapsed) / (4 * Self.tiltTime))
            }
            rotations[index] = worldFromBody
        }
        return rotations
    }

    /// The small rotation, in the world's axes, that would make the measured gravity vertical. The vehicle's own
    /// acceleration is subtracted first.
    private func tiltError(_ sample: MotionSample, _ guide: SensorGuides.Guide) -> Vector3 {
        let up = (worldFromBody * sample.acceleration - Vector3(guide.acceleration, 0)) / Self.gravity
        return up.length < 4 ? up.cross(.unitZ) : .zero
    }

    private mutating func headingError(_ sample: MotionSample, _ guide: SensorGuides.Guide, haste: Double) -> Angle {
        let heading = Angle.bearing(of: (worldFromBody * .unitX).xy)
        var error = Angle.zero
        if let compass = guide.heading.map({ $0 - heading })
            ?? guides.magneticError(of: sample, worldFromBody: worldFromBody)
        {
            error = compass.signed
            if let course = guide.course { mounting += (heading + error - course).direction }
        } else if let course = guide.course, !guides.hasCompass || mounting != .zero {
            // The course is unreliable at walking speed, so its weight fades out there.
            error = (course + .bearing(of: mounting) - heading).signed * guide.speed.smoothStep(from: 1, to: 4)
        }
        // Once the filter has settled, a large error gets little weight. It is more likely a disturbed compass or a
        // reversing car than drift.
        return haste > 1 ? error : error * (1 / (1 + pow(error.degrees / 10, 2)))
    }
}
