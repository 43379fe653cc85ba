import Geometry
import Support

/// The way that the rider took, indexed by place: for the ground's height under another car.
package struct RiderPath: Sendable {
    package struct Passing: Equatable, Sendable {
        package let altitude: Double?
        package let course: Angle
        package let slope: Angle
    }

    private struct Sample: Sendable {
        let point: Vector3
        let pose: Pose
    }

    /// A run of samples, with a ball around them so that most runs can be passed over.
    private struct Run: Sendable {
        let indices: Range<Int>
        let centre: Vector3
        let radius: Double
    }

    /// Metres between samples.
    private static let spacing = 2.0
    /// Metres past either end of the path over which its last slope runs on.
    private static let runOn = 30.0

    private let samples: [Sample]
    private let runs: [Run]

    /// `poses` are in order of time.
    package init(_ poses: some Sequence<Pose>) {
        var samples: [Sample] = []
        for pose in poses {
            let point = pose.coordinate.earthCentred
            if let last = samples.last, (point - last.point).length < Self.spacing { continue }
            samples.append(Sample(point: point, pose: pose))
        }
        let runLength = max(16, Int(Double(samples.count).squareRoot()))
        runs = stride(from: 0, to: samples.count, by: runLength).map { start in
            let indices = start..<min(start + runLength, samples.count)
            let centre = samples[start + indices.count / 2].point
            let radius = samples[indices].reduce(0) { max($0, ($1.point - centre).length) }
            return Run(indices: indices, centre: centre, radius: radius)
        }
        self.samples = samples
    }

    /// Where the rider passes nearest to a place. Where it passes several times, as on a circuit, the passes are
    /// blended by their nearness, so that the height does not jump from one lap's to another's.
    package func nearest(to place: Coordinate) -> Passing? {
        let point = place.earthCentred
        func within(_ reach: Double) -> [(sample: Sample, distance: Double)] {
            runs.filter { ($0.centre - point).length - $0.radius <= reach }
                .flatMap { samples[$0.indices] }.map { ($0, ($0.point - point).length) }
        }
        guard let bound = runs.map({ ($0.centre - point).length }).min() else { return nil }
        let blend = 3 * Self.spacing
        let near = within(bound + blend)
        guard let best = near.min(by: { $0.distance < $1.distance }) else { return nil }

        let frame = LocalFrame(origin: place)
        let course = best.sample.pose.course ?? .zero
        var (weights, altitude, slope) = (0.0, 0.0, Angle.zero)
        for (sample, distance) in near where distance < best.distance + blend {
            guard let height = sample.pose.altitude else { continue }
            let weight = 1 - (distance - best.distance).smoothStep(from: 0, to: blend)
            let direction = (sample.pose.course ?? course).direction
            let ahead = frame.horizontal(point - sample.point).dot(direction).clamped(to: -Self.runOn...Self.runOn)
            weights += weight
            altitude += weight * (height + ahead * sample.pose.slope.sine / sample.pose.slope.cosine)
            slope += sample.pose.slope * (weight * direction.dot(course.direction))
        }
        guard weights > 0 else { return Passing(altitude: nil, course: course, slope: .zero) }
        return Passing(altitude: altitude / weights, course: course, slope: slope * (1 / weights))
    }
}
