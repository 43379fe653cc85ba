import Foundation
import Geometry
import Settings
import Support
import Tracks
import World

/// Follows one car for an app. Give it each fix as it arrives, and ask for the car's place in every frame. It filters,
/// glides and predicts exactly as `curbside live` does.
///
/// A tracker is a value, and has no clock or thread of its own. Its size is bounded. For several cars, keep one tracker
/// for each, and give the rider's fixes to all of them.
public struct CarTracker: Sendable {
    /// Whose position a fix gives. The rider carries the camera.
    public enum Sender: String, Sendable { case rider, driver }

    /// Why a fix was not used.
    public enum Rejection: Sendable {
        /// Its time or its position is not a valid number.
        case invalid
        /// It was older than `filter.age` when it arrived.
        case stale
        /// It is dated more than `filter.age` after its arrival.
        case early
        /// It is no newer than the fix before.
        case outOfOrder
        /// Its accuracy is negative, or worse than `filter.accuracy`.
        case inaccurate
        /// It is impossibly far from the fix before.
        case jump
    }

    public enum Status: Equatable, Sendable {
        case waitingForRider
        case waitingForDriver
        case tracking(CarPlacement)
        /// The rider or the driver has sent no fix for `filter.gap` seconds.
        case signalLost
    }

    /// The picture that the sizes on screen refer to.
    private static let picture = PixelSize(width: 1080, height: 1080)

    private let tuning: Tuning
    private let shape: CarShape
    package private(set) var rider: LiveTrack
    package private(set) var driver: LiveTrack

    /// `car` is one of the tuning's cars, or the size of the app's own model. The default is the tuning's first car.
    public init(_ tuning: Tuning, car: Tuning.Car? = nil) {
        (self.tuning, shape) = (tuning, (car ?? tuning.cars[0]).shape)
        var rules = LiveTrack.Rules(filter: tuning.settings.filter, placement: tuning.settings.placement)
        driver = LiveTrack(rules)
        rules.staysPut = tuning.settings.rider.isFixed
        rider = LiveTrack(rules)
    }

    /// Adds a fix, or returns the reason that it was not used. `arrival` is the present time, on the same clock as the
    /// times that are given to `status`.
    @discardableResult
    public mutating func add(_ fix: LocationFix, from sender: Sender, at arrival: Date) -> Rejection? {
        guard let fix = Fix(fix) else { return .invalid }
        let cause = sender == .rider ? rider.add(fix, at: Instant(arrival)) : driver.add(fix, at: Instant(arrival))
        return switch cause {
        case nil: nil
        case .stale: .stale
        case .early: .early
        case .outOfOrder: .outOfOrder
        case .inaccurate: .inaccurate
        case .jump: .jump
        case .malformed, .oversized, .flooding, .unclaimed: .invalid
        }
    }

    /// Returns where to draw the car at `time`, or why it cannot be drawn. The time may be up to 5 s before the latest
    /// arrival.
    ///
    /// `cameraPosition` is where the camera is in the world's axes, and is added to the transforms. `focalLength` is
    /// the view's focal length divided by its shorter side. The default is that of the video that was tuned on.
    public func status(
        at time: Date, axes: WorldAxes = .gravityAndHeading, cameraPosition: SIMD3<Double> = .zero,
        focalLength: Double? = nil
    ) -> Status {
        let (instant, settings) = (Instant(time), tuning.settings)
        let (own, other) = (rider.whereabouts(at: instant), driver.whereabouts(at: instant))
        if own == .waiting { return .waitingForRider }
        // A view that has no size yet gives a focal length of zero or NaN.
        let relative = focalLength.flatMap { $0.isFinite && $0 > 0 ? $0 : nil } ?? tuning.focalLength
        let camera = Camera(
            position: own.pose.map { Camera.Position(coordinate: $0.coordinate, altitude: $0.altitude) },
            attitude: Attitude(heading: .zero),
            lens: Lens(focal: Vector2(1, 1) * (relative * Double(Self.picture.height)), centre: .zero),
            size: Self.picture, method: .fixed)
        guard let pose = other.pose, let ground = settings.road().ground(under: pose, from: camera, at: instant) else {
            return own == .lost || other == .lost ? .signalLost : .waitingForDriver
        }
        let stance = Stance(heading: pose.heading, shape: shape, on: ground, rule: settings.scale, camera: camera)
        let world: Transform = .translate(Vector3(cameraPosition)) * axes.fromEastNorthUp
        return .tracking(CarPlacement(stance, shape: shape, arrow: settings.arrow, camera: camera, world: world))
    }
}
