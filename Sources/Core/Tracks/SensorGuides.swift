import Foundation
import Geometry
import Support

/// The references that correct the motion sensors: the direction of north and the vehicle's own acceleration. They come
/// from the rider's log and the magnetometer.
struct SensorGuides {
    struct Guide {
        /// The heading that the log's compass gives.
        var heading: Angle?
        /// The direction of travel. Nil unless the vehicle is moving.
        var course: Angle?
        /// The speed, in metres a second.
        var speed = 0.0
        /// The vehicle's acceleration east and north, in m/s².
        var acceleration = Vector2.zero
    }

    /// A compass is ignored for this long at the start of the log, because its first readings are often badly wrong.
    private static let warmUp = TimeSpan.seconds(2)

    private let rider: LoggedTrajectory?
    private let declination: Angle
    /// The magnetic field's median strength, and its median angle from the vertical. A reading that differs from these
    /// is disturbed, for example by iron or a motor nearby.
    private var usualField: (strength: Double, dip: Double)?
    private let settled: Instant
    private let hasLoggedHeading: Bool

    init(_ samples: [MotionSample], rider: LoggedTrajectory?, declination: Angle) {
        (self.rider, self.declination) = (rider, declination)
        let (first, last) = (samples[0].time, samples[samples.count - 1].time)
        settled = last - first > Self.warmUp * 3 ? first + Self.warmUp : first
        hasLoggedHeading = rider?.track.hasHeading ?? false
        // A logged true heading is preferred to the magnetometer.
        guard !hasLoggedHeading else { return }
        let fields = samples.compactMap { sample in sample.magneticField.map { ($0, sample.acceleration) } }
        if let strength = fields.map(\.0.length).median, strength > 0, let dip = fields.map(Self.angle).median {
            usualField = (strength, dip)
        }
    }

    var usesMagnetometer: Bool { usualField != nil }
    var hasCompass: Bool { usesMagnetometer || hasLoggedHeading }

    /// The heading that the rider's log gives at the start, after the compass has warmed up.
    var firstHeading: Angle? { rider.flatMap { $0.whereabouts(at: settled.clamped(to: $0.track.range)).pose?.heading } }

    subscript(time: Instant) -> Guide {
        guard let rider, let pose = rider.whereabouts(at: time).pose else { return Guide() }
        var guide = Guide(
            heading: rider.loggedHeading(at: time), course: pose.speed > 1 ? pose.course : nil, speed: pose.speed)
        let reach = TimeSpan.seconds(0.5)
        func velocity(_ time: Instant) -> Vector2? {
            rider.whereabouts(at: time).pose.map { ($0.course?.direction ?? .zero) * $0.speed }
        }
        if let before = velocity(time - reach), let after = velocity(time + reach) {
            guide.acceleration = (after - before) / (2 * reach.seconds)
        }
        return guide
    }

    /// The correction to this attitude's heading that the magnetometer indicates. Nil if its reading is missing or
    /// unreliable.
    func magneticError(of sample: MotionSample, worldFromBody: Rotation) -> Angle? {
        guard let usualField, let field = sample.magneticField, sample.time >= settled else { return nil }
        let inWorld = worldFromBody * field
        guard abs(field.length / usualField.strength - 1) < 0.1,
            abs(Self.angle(inWorld, .unitZ) - usualField.dip) < 0.15
        else { return nil }
        return (declination - .bearing(of: inWorld.xy)).signed
    }

    private static func angle(_ a: Vector3, _ b: Vector3) -> Double { atan2(a.cross(b).length, a.dot(b)) }
}
