import Geometry
import Support

/// Measures a driver's position error from the boxes in which its real car was found. Each side of a box that is not
/// cut gives one measurement.
package struct DetectedPlaces: DriverEvidence, Sendable {
    /// A side that is this many standard deviations from the estimate has half its weight, as in a Cauchy loss.
    private static let outlierScale = 1.5
    /// Boxes within this many seconds of each other share most of their errors, so together they count as one.
    private static let independentInterval = 0.4
    /// A box has no weight within `none` seconds of a mark, and its full weight beyond `full`. So a mark always wins.
    private static let markReach = (none: 0.25, full: 1.0)

    private let boxes: [(fit: BoxModel.Fit, weight: Double)]
    private let size: Vector3

    /// `fits` must be in order of time. `size` is the car's length, width and height in metres.
    init(_ fits: [BoxModel.Fit], size: Vector3, markTimes: [Instant]) {
        let marks = markTimes.sorted()
        self.size = size
        boxes = fits.indices.map { index in
            let time = fits[index].time
            let next = marks.partitionPoint { $0 > time }
            let toMark = [next - 1, next].filter(marks.indices.contains).map { abs((marks[$0] - time).seconds) }.min()
            let interval = [index - 1, index + 1].filter(fits.indices.contains).map {
                abs((fits[$0].time - time).seconds)
            }
            let share = min((interval.min() ?? .infinity) / Self.independentInterval, 1)
            return (fits[index], share * (toMark?.smoothStep(from: Self.markReach.none, to: Self.markReach.full) ?? 1))
        }
    }

    package func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement] {
        boxes.flatMap { fit, weight in
            let unknowns = Vector3(estimate.move(at: fit.time), estimate.tilt(at: fit.time))
            return fit.sides.map { side -> DriverEstimate.Measurement in
                let target = side.target - side.bySize.dot(size)
                let error = estimate.isMeasured ? (target - side.byMove.dot(unknowns)).squared / side.variance : 0
                let factor = (weight / side.variance / (1 + error / Self.outlierScale.squared)).squareRoot()
                return .linear(time: fit.time, factors: side.byMove * factor, target: target * factor)
            }
        }
    }
}
