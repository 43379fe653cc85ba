import Geometry
import Support

/// One three-axis sensor's samples, packet by packet, along the camera's forward, right and down axes.
struct GoProSensor {
    private struct Batch {
        /// Seconds of video.
        let start: Double
        let duration: Double
        /// Whether `start` is the camera's own stamp of the first sample, and not merely the packet's time.
        let isStamped: Bool
        let count: Int
    }

    private var batches: [Batch] = []
    private(set) var vectors: [Vector3] = []

    /// `order` names the stored axes, for a camera that does not. A small letter is a reversed axis.
    mutating func add(
        _ stream: GPMFStream, key: StaticString, order: String, start: Double, duration: Double, isStamped: Bool
    ) {
        // GoPro's X points left, Y backward and Z up.
        let directions: [Character: Vector3] = ["x": Vector3(0, 1, 0), "y": Vector3(1, 0, 0), "z": Vector3(0, 0, 1)]
        let axes = (stream["ORIN"]?.text ?? order).compactMap { letter in
            letter.lowercased().first.flatMap { directions[$0] }.map { $0 * (letter.isUppercase ? -1 : 1) }
        }
        let samples = stream.samples(key, width: 3)
        guard axes.count == 3, !samples.isEmpty, samples.allSatisfy({ !$0.contains(where: \.isNaN) }) else { return }
        vectors += samples.map { axes[0] * $0[0] + axes[1] * $0[1] + axes[2] * $0[2] }
        batches.append(Batch(start: start, duration: duration, isStamped: isStamped, count: samples.count))
    }

    /// Each sample's seconds of video.
    var times: [Double] {
        let starts = batchStarts
        let steps = zip(batches.indices, batches.indices.dropFirst()).map {
            (starts[$1] - starts[$0]) / Double(batches[$0].count)
        }
        let usual = steps.median
        return batches.indices.flatMap { index in
            let batch = batches[index]
            var step = usual ?? batch.duration / Double(batch.count)
            if index < steps.count, abs(steps[index] - step) < 0.25 * step { step = steps[index] }
            return (0..<batch.count).map { starts[index] + Double($0) * step }
        }
    }

    /// A packet holds whatever had gathered when it was written, so its time is off by some samples. The sensor's rate
    /// is steady, and a straight line through the packets' times takes that jitter out.
    private var batchStarts: [Double] {
        let starts = batches.map(\.start)
        guard batches.count > 3, !batches.allSatisfy(\.isStamped) else { return starts }
        var counts = [0.0]
        for batch in batches.dropLast() { counts.append(counts[counts.count - 1] + Double(batch.count)) }
        // The first packet begins whenever the sensor did, so it is left out of the fit.
        let points = Array(zip(counts, starts).dropFirst())
        let meanCount = points.reduce(0) { $0 + $1.0 } / Double(points.count)
        let meanStart = points.reduce(0) { $0 + $1.1 } / Double(points.count)
        let spread = points.reduce(0) { $0 + ($1.0 - meanCount) * ($1.0 - meanCount) }
        let slope = points.reduce(0) { $0 + ($1.0 - meanCount) * ($1.1 - meanStart) } / spread
        let fitted = counts.map { meanStart + slope * ($0 - meanCount) }
        return zip(fitted, starts).allSatisfy { abs($0 - $1) < 0.3 } ? fitted : starts
    }
}
