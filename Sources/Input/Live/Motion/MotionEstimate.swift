import Foundation
import Geometry
import Support
import Tracks

/// Where something was at its last fix, and how it moved: a Kalman filter that assumes steady speed along an arc.
/// Unlike a replay's smoother it knows only the past.
struct MotionEstimate: Sendable {
    /// How freely a car changes its velocity, in m²/s³.
    private static let agility = 6.0
    /// The error, along one axis, of a fix that reports none, in metres.
    private static let usualError = 1.5
    /// The error of a logged velocity, in metres a second.
    private static let velocityError = 0.3
    /// The hardest cornering that is predicted, in m/s².
    private static let grip = 8.0

    private(set) var time: Instant
    private(set) var coordinate: Coordinate
    /// Metres a second, east and north.
    private(set) var velocity = Vector2.zero
    /// Each second, clockwise. Only a logged course is steady enough to give it.
    private(set) var turn = Angle.zero
    private var loggedCourse: Angle?
    /// The variances of position and velocity along any one axis, and their covariance.
    private var spread: (position: Double, both: Double, velocity: Double)

    init(_ fix: Fix) {
        (time, coordinate) = (fix.time, fix.coordinate)
        spread = (Self.variance(of: fix), 0, 30 * 30)
        weighVelocity(of: fix, after: 0)
    }

    /// The way covered in some seconds from the last fix.
    func travel(in seconds: Double) -> Vector2 {
        let half = turn * (seconds / 2)
        let chord = half.magnitude.radians > 1e-6 ? half.sine / half.radians : 1
        return velocity.turned(by: half) * (seconds * chord)
    }

    /// Whether a car could have got to this fix.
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

    /// Most of a receiver's error drifts slowly, so a fix differs from its neighbours by less than its accuracy.
    private static func variance(of fix: Fix) -> Double {
        let error = fix.accuracy.map { max($0 / 3, 0.05) } ?? usualError
        return error * error
    }
}

extension Vector2 {
    /// Clockwise, for a vector of (east, north).
    fileprivate func turned(by angle: Angle) -> Vector2 {
        Vector2(x * angle.cosine + y * angle.sine, y * angle.cosine - x * angle.sine)
    }
}
