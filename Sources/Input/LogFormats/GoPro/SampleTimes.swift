import Support

/// Works out the time of each sample in one stream. A GoPro records a time only for each packet of samples.
struct SampleTimes {
    struct Batch {
        /// The packet's start, in seconds of video.
        let start: Double
        let duration: Double
        /// Whether `start` is the camera's timestamp for the first sample. If false, it is only the packet's start
        /// time.
        let isStamped: Bool
        var count = 0
    }

    private var batches: [Batch] = []

    mutating func add(_ batch: Batch, count: Int) {
        batches.append(batch)
        batches[batches.count - 1].count = count
    }

    /// The video time of each sample, in seconds.
    var seconds: [Double] {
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

    /// The time of each packet's first sample, in seconds of video. A packet holds the samples that had accumulated
    /// when it was written, so its own time can be off by a few samples. The sensor's rate is constant, so fitting a
    /// straight line to the packets' times removes that jitter.
    private var batchStarts: [Double] {
        let starts = batches.map(\.start)
        guard batches.count > 3, !batches.allSatisfy(\.isStamped) else { return starts }
        var counts = [0.0]
        for batch in batches.dropLast() { counts.append(counts[counts.count - 1] + Double(batch.count)) }
        // The first packet starts at the arbitrary moment when the sensor started, so it is left out of the fit.
        let points = Array(zip(counts, starts).dropFirst())
        let meanCount = points.reduce(0) { $0 + $1.0 } / Double(points.count)
        let meanStart = points.reduce(0) { $0 + $1.1 } / Double(points.count)
        let spread = points.reduce(0) { $0 + ($1.0 - meanCount) * ($1.0 - meanCount) }
        let slope = points.reduce(0) { $0 + ($1.0 - meanCount) * ($1.1 - meanStart) } / spread
        let fitted = counts.map { meanStart + slope * ($0 - meanCount) }
        return zip(fitted, starts).allSatisfy { abs($0 - $1) < 0.3 } ? fitted : starts
    }
}
