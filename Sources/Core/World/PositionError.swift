import Geometry
import Support
import Tracks

/// How far a real car may be from where it is drawn, as seen from the camera.
package enum PositionError {
    /// The standard deviation of a phone's position, in metres along each axis. It is assumed for any receiver that
    /// reports no accuracy.
    package static let ofPhone = 2.0
    /// The standard deviation of the difference between two phones' errors, in metres along each axis.
    package static let ofTwoPhones = 2.0.squareRoot() * ofPhone
    /// A reported accuracy is usually the radius that holds 68% of the fixes. That is this many standard deviations.
    private static let deviationsPerAccuracy = 1.51
    /// The standard deviation that remains however well a car is measured, in metres. The middle of a real car is not
    /// defined more exactly than this.
    private static let leastDeviation = 0.12

    /// Returns the sum of the variances of some receivers' errors, in square metres along each axis.
    package static func variance(of receivers: [VehicleState?]) -> Double {
        receivers.reduce(0) { sum, state in
            let deviation = state?.accuracy.flatMap { $0 > 0 ? $0 / deviationsPerAccuracy : nil } ?? ofPhone
            return sum + deviation * deviation
        }
    }

    /// Returns the radius in metres within which the real car lies 19 times in 20. `offset` runs from the camera to the
    /// car, in metres east and north. `measured` is the covariance of the driver's correction, if it has one.
    package static func radius(
        at offset: Vector2, driver: VehicleState, rider: VehicleState?, measured: Matrix3?, method: Camera.Method
    ) -> Double {
        let logged = Self.variance(of: [driver, rider])
        /// Returns the variance along a direction. `before` and `after` are the errors that the camera adds without
        /// and with a measurement in the footage, in metres.
        func variance(along direction: Vector2, before: Double, after: Double) -> Double {
            let (axis, prior) = (Vector3(direction, 0), ofTwoPhones * ofTwoPhones)
            let left = measured.map { (axis * $0).dot(axis) } ?? prior
            let unmeasured = min(left / prior, 1)
            let receivers = min(left + unmeasured * max(logged - prior, 0), logged)
            return receivers + (after * after).mixed(with: before * before, unmeasured) + leastDeviation
                * leastDeviation
        }
        let (sight, distance) = (offset.length > 0 ? offset.normalized : Vector2(0, 1), offset.length)
        let variances = [
            variance(along: sight, before: 0, after: distance * method.rangeError),
            variance(along: Vector2(sight.y, -sight.x), before: distance * method.headingError.radians, after: 0),
        ].sorted()
        // The 95% radius of a normal distribution is 1.96 deviations on a line and 2.45 in a circle. This formula
        // interpolates between the two to within 1%.
        let roundness = (variances[0] / variances[1]).squareRoot()
        return variances[1].squareRoot() * (1.96 + 0.49 * roundness * roundness * roundness)
    }
}

// The typical errors of a camera, as standard deviations. They depend on where its attitude comes from.
extension Camera.Method {
    /// The error in the camera's heading. A magnetic compass in or near a car is the least accurate source.
    package var headingError: Angle {
        switch self {
        case .picture: .degrees(1.5)
        case .logged: .degrees(2)
        case .course, .fixed: .degrees(3)
        case .sensors, .compass: .degrees(5)
        }
    }

    /// The error in the angle at which the road under a car appears below the horizon, and the correlation time of that
    /// error in seconds.
    package var tiltError: (deviation: Angle, seconds: Double) {
        switch self {
        case .picture: (.degrees(0.3), 3)
        case .logged, .sensors: (.degrees(1), 10)
        case .course, .compass, .fixed: (.degrees(2), 10)
        }
    }

    /// The error in a distance that is measured in the footage, as a share of that distance. It comes from the
    /// uncertain size of the car and, unless the camera was solved, from the uncertain lens.
    package var rangeError: Double { self == .picture ? 0.031 : 0.08 }
}
