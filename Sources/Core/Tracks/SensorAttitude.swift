import Foundation
import Geometry
import Settings
import Support

/// The camera's attitude from its accelerometer, gyroscope and compass. The rider's log corrects drift in the heading.
package struct SensorAttitude: Sendable {
    package private(set) var source: SampledAttitude
    package private(set) var notes: [Note] = []
    /// Whether north comes from a compass, rather than from the course or a fixed heading.
    package let hasCompass: Bool

    /// `samples` must be in order of time, and in the camera's axes. `otherwise` is the initial heading if there is no
    /// compass or course. If `isStabilised`, the result is low-pass filtered, because a stabilised picture shows only
    /// the camera's slow motion. Returns nil if there are no samples.
    package init?(
        _ samples: [MotionSample], rider: LoggedTrajectory?, filter: FilterSettings, otherwise: Angle,
        isStabilised: Bool = false
    ) {
        guard !samples.isEmpty else { return nil }
        let guides = SensorGuides(samples, rider: rider, declination: filter.declination ?? .zero)
        let hasGyroscope = 2 * samples.count { $0.rotationRate != nil } > samples.count
        let rotations =
            hasGyroscope
            ? GyroscopeFusion.rotations(samples, guides: guides, otherwise: otherwise)
            : Self.withoutGyroscope(samples, guides: guides, filter: filter, otherwise: otherwise)
        guard let source = SampledAttitude(times: samples.map(\.time), rotations: rotations) else { return nil }
        (self.source, hasCompass) = (isStabilised ? source.lowPassed(seconds: 0.5) : source, guides.hasCompass)
        if guides.usesMagnetometer, filter.declination == nil { notes.append(FixFilter.declinationWarning) }
        if !hasGyroscope, rider?.length ?? 0 > 100 {
            notes.append(.warning("the motion log has no gyroscope, so braking and turning will look like tilt"))
        }
    }

    private static func withoutGyroscope(
        _ samples: [MotionSample], guides: SensorGuides, filter: FilterSettings, otherwise: Angle
    ) -> [Rotation] {
        var lowPass = GravityFilter(weight: filter.gravity)
        let tilts = samples.map { Attitude(level: lowPass.split($0).gravity) }
        var held: Angle?
        let compass = zip(samples, tilts).compactMap { sample, tilt -> (Instant, Angle)? in
            guard let error = guides.magneticError(of: sample, worldFromBody: tilt.worldFromBody) else { return nil }
            if held.map({ (error - $0).signed.magnitude >= filter.heading }) ?? true { held = error }
            return held.map { (sample.time, $0) }
        }
        let headings = Series(angles: compass)?.smoothed(
            typical: .init(value: 0.03, rate: 1, jerk: 0.3), allowance: 0.7)
        var heading = guides.firstHeading ?? otherwise
        return zip(samples, tilts).map { sample, tilt in
            let guide = guides[sample.time]
            let magnetic = headings.flatMap {
                guide.course == nil || $0.hasSample(near: sample.time, reach: .seconds(5))
                    ? Angle.radians($0.value(at: sample.time)) : nil
            }
            heading = guide.heading ?? magnetic ?? guide.course ?? heading
            return Attitude(heading: heading, pitch: tilt.pitch, roll: tilt.roll).worldFromBody
        }
    }
}

extension Attitude {
    /// The attitude that faces north, and has the tilt at which an accelerometer at rest reads `up`.
    init(level up: Vector3) {
        self.init(heading: .zero, pitch: .radians(atan2(up.x, hypot(up.y, up.z))), roll: .radians(atan2(-up.y, -up.z)))
    }
}
