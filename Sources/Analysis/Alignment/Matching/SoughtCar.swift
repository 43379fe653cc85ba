import Geometry
import Support
import Tracks
import World

/// A filmed driver whose real car is to be found among the detected objects.
package struct SoughtCar {
    /// The expected length, width and height, and their standard deviations, in metres.
    typealias Size = (mean: Vector3, spread: Vector3)

    /// The driver's position without the marks and the boxes.
    let estimate: DriverEstimate
    let size: Size
    let marks: [(videoTime: TimeSpan, pixel: Vector2)]
    private let rider: any Trajectory

    /// `shape` is that of the driver's model. `isLengthStated` tells whether the scene gives the car's length.
    package init(
        _ estimate: DriverEstimate, shape: CarShape, isLengthStated: Bool,
        marks: [(videoTime: TimeSpan, pixel: Vector2)], rider: any Trajectory
    ) {
        let (largest, spread) = (MatchOptions.largestSize, MatchOptions.sizeSpread)
        let mean = Vector3(shape.length, min(shape.width, largest.width), min(shape.height, largest.height))
        let deviations = Vector3(
            mean.x * (isLengthStated ? spread.stated : spread.length), mean.y * spread.width,
            max(mean.z * spread.height, spread.leastHeight))
        (self.estimate, size, self.marks, self.rider) = (estimate, (mean, deviations), marks, rider)
    }

    /// The standard deviation of the difference between the driver's and the rider's GPS errors, in metres on each
    /// axis.
    func logSpread(at time: Instant) -> Double {
        PositionError.variance(of: [estimate.logged(time), rider.whereabouts(at: time).pose]).squareRoot()
            .clamped(to: MatchOptions.logSpread)
    }
}
