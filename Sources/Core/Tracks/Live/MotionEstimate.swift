import Foundation
import Geometry
import Support

/// A Kalman filter for a vehicle's position and velocity at its last fix. It assumes a constant speed along an arc.
/// Unlike the smoother that is used for logs, it can use only past fixes.
struct MotionEstimate: Sendable {
    /// The process noise: the spectral density of a car's acceleration, in m²/s³.
    private static let agility = 6.0
    /// The position error along one axis, in metres, that is assumed for a fix that reports no accuracy.
    private static let usualError = 1.5
    /// The error of a logged velocity, in metres a second.
    private static let velocityError = 0.3
    /// The largest lateral acceleration that is predicted, in m/s².
    private static let grip = 8.0

    private(set) var time: Instant
    private(set) var coordinate: Coordinate
    /// The velocity east and north, in metres a second.
    private(set) var velocity = Vector2.zero
    /// The rate of turn, as a clockwise angle per second. It is measured only from the courses that the fixes report,
    /// because other estimates are too noisy.
    private(set) var turn = Angle.zero
    private var loggedCourse: Angle?
    /// The variances of position and velocity along any one axis, and their covariance.
    private var spread: (position: Double, both: Double, velocity: Double)

    init(_ fix: Fix) {
        (time, coordinate) = (fix.time, fix.coordinate)
        spread = (Self.variance(of: fix), 0, 30 * 30)
        weighVelocity(of: fix, after: 0)
    }

    /// The displacement east and north, in metres, that is predicted `seconds` after the last fix.
    func travel(in seconds: Double) -> Vector2 {
        let half = turn * (seconds / 2)
        let chord = half.magnitude.radians > 1e-6 ? half.sine / half.radians : 1
        return velocity.turned(by: half) * (seconds * chord)
    }

    /// Whether the fix is close enough to the predicted position for a car to have reached it.
    func admits(_ fix: Fix) -> Bool {
        var ahead = self
        ahead.advance(to: fix.time)
        let deviation = (ahead.spread.position + Self.variance(of: fix)).squareRoot()
        return ahead.coordinate.distance(to: fix.coordinate) < 30 + 8 * deviation
    }

    mutating func add(_ fix: Fix) {
        let seconds = (fix.time - time).seconds
        advance(to: fix.time)
        let miss = coordinate.offset(to: fix.coordinate)
        let total = spread.position + Self.variance(of: fix)
        let (toPosition, toVelocity) = (spread.position / total, spread.both / total)
        coordinate = coordinate.moved(by: miss * toPosition)
        velocity += miss * toVelocity
        spread = (
            spread.position * (1 - toPosition), spread.both * (1 - toPosition),
            spread.velocity - spread.both * toVelocity
        )
        weighVelocity(of: fix, after: seconds)
    }

    private mutating func advance(to later: Instant) {
        let seconds = max(0, (later - time).seconds)
        coordinate = coordinate.moved(by: travel(in: seconds))
        velocity = velocity.turned(by: turn * seconds)
        let noise = Self.agility * seconds
        spread = (
            spread.position + seconds * (2 * spread.both + seconds * (spread.velocity + noise / 3)),
            spread.both + seconds * (spread.velocity + noise / 2), spread.velocity + noise
        )
        time = later
    }

    private mutating func weighVelocity(of fix: Fix, after seconds: Double) {
        let (lastCourse, lastTurn) = (loggedCourse, turn)
        (loggedCourse, turn) = (nil, .zero)
        guard let speed = fix.speed, (0...1000).contains(speed), fix.course != nil || speed < 0.5 else { return }
        let miss = (fix.course?.direction ?? .zero) * speed - velocity
        let total = spread.velocity + Self.velocityError * Self.velocityError
        let (toPosition, toVelocity) = (spread.both / total, spread.velocity / total)
        coordinate = coordinate.moved(by: miss * toPosition)
        velocity += miss * toVelocity
        spread = (
            spread.position - spread.both * toPosition, spread.both * (1 - toVelocity),
            spread.velocity * (1 - toVelocity)
        )
        guard speed > 2, let course = fix.course else { return }
        loggedCourse = course
        guard let lastCourse, seconds > 0 else { return }
        let limit = min(Self.grip / speed, 0.8)
        let rate = ((course - lastCourse).signed.radians / seconds).clamped(to: -limit...limit)
        turn = .radians(lastTurn.radians.mixed(with: rate, 1 - exp(-seconds / 0.4)))
    }

    /// The variance of a fix's position along one axis, in m². It is smaller than the reported accuracy suggests,
    /// because most of a receiver's error drifts slowly and so is shared by neighbouring fixes.
    private static func variance(of fix: Fix) -> Double {
        let error = fix.accuracy.map { max($0 / 3, 0.05) } ?? usualError
        return error * error
    }
}

extension Vector2 {
    /// Rotates an (east, north) vector clockwise.
    fileprivate func turned(by angle: Angle) -> Vector2 {
        Vector2(x * angle.cosine + y * angle.sine, y * angle.cosine - x * angle.sine)
    }
}
