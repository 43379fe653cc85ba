import Geometry
import Support

/// Collects the samples of one three-axis sensor from all packets. The vectors use the camera's forward, right and down
/// axes.
struct GoProSensor {
    private(set) var times = SampleTimes()
    private(set) var vectors: [Vector3] = []

    /// Adds a packet's samples. `order` is the order of the stored axes, such as `ZXY`, and is used if the stream has
    /// no `ORIN` tag. A lower-case letter means that the axis is reversed.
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
        times.add(SampleTimes.Batch(start: start, duration: duration, isStamped: isStamped), count: samples.count)
    }
}
