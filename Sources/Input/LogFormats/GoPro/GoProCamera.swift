import Geometry
import Support

/// Collects the camera settings that a GoPro records in the file's header and in its packets.
struct GoProCamera {
    /// How the camera was oriented: `U` for upright, or `D`, `L` or `R` for upside down, on its left or on its right.
    private(set) var orientation: String?
    private var facts = CameraRecord(keepsUTC: false)
    private var lens = GoProLens()
    /// The lens at the narrowest view of AutoBoost, a stabilisation mode that varies how much it crops the picture.
    private var boostedLens = GoProLens()
    private var deviceNames: [String] = []
    private var sensorTurns = FrameSamples()
    private var pictureTurns = FrameSamples()
    private var boostScores = FrameSamples()

    var model: String? { facts.model }
    var sampleCount: Int { sensorTurns.values.count + pictureTurns.values.count + boostScores.values.count }

    /// Reads the camera's tags from `items` and from the items nested in them.
    mutating func take(_ items: [GPMFItem], depth: Int = 0) {
        // The header describes the lens twice, with the same tags. The device `FOVL` is the full view, and the device
        // `FOVS` is the narrowest view that AutoBoost crops to.
        guard !items.contains(where: { $0.key == "DVID" && $0.payload == "FOVS" }) else {
            for item in items.flatMap({ $0.isList ? $0.children : [$0] }) { boostedLens.take(item) }
            return
        }
        for item in items {
            switch item.key {
            case "DEVC", "STRM": if depth < 2 { take(item.children, depth: depth + 1) }
            case "MINF": facts.model = item.text.printable
            case "DVNM":
                if deviceNames.count < 10, !deviceNames.contains(item.text) { deviceNames.append(item.text) }
                if model == nil, Self.namesGoPro(item.text) { facts.model = item.text.printable }
            case "OREN": orientation = item.text
            case "PRJT": facts.holdsCubeFaces = facts.holdsCubeFaces || item.text == "EACO"
            case "SROT": take(readoutTime: item.numbers().first)
            case "EISE": facts.isStabilised = facts.isStabilised ?? (item.text == "Y")
            // `EISA` says whether stabilisation was applied, so it overrides `EISE`, which only says that it was
            // enabled.
            case "EISA": facts.isStabilised = !["N", "N/A", ""].contains(item.text)
            case "TZON": facts.keepsUTC = true
            default: lens.take(item)
            }
        }
    }

    /// Reads the streams that have one sample for each frame. `start` and `duration` are in seconds of video.
    mutating func add(_ stream: GPMFStream, start: Double, duration: Double, isStamped: Bool) {
        let batch = SampleTimes.Batch(start: start, duration: duration, isStamped: isStamped)
        sensorTurns.add(stream, key: "CORI", width: 4, batch: batch)
        pictureTurns.add(stream, key: "IORI", width: 4, batch: batch)
        boostScores.add(stream, key: "ABSC", width: 1, batch: batch)
        if facts.readoutTime == nil, stream["SROT"] != nil {
            take(readoutTime: stream.samples("SROT", width: 1).first?.first)
        }
    }

    var record: CameraRecord {
        var record = facts
        // Other makers write GPMF too, so check that the camera is a GoPro. A HERO5's device name is just "Camera".
        if !lens.isBlank || deviceNames.isEmpty || model.map(Self.namesGoPro) ?? deviceNames.contains("Camera") {
            record.optics = .goPro(lens)
        } else {
            (record.model, record.keepsUTC) = (model ?? deviceNames.first?.printable, nil)
        }
        record.sensorFromStart = sensorTurns.rotations
        record.pictureFromSensor = pictureTurns.rotations
        // An AutoBoost score of 0 means the full view, and 1 means the narrowest view. The single score in the header
        // is ignored, because it does not belong to any frame.
        if let narrowing = boostedLens.angularScale(relativeTo: lens) {
            record.zoom = boostScores.timed.map { time, score in
                CameraRecord.Magnification(
                    time: time, factor: 1 / 1.0.mixed(with: narrowing, score[0].clamped(to: 0...1)))
            }
        }
        return record
    }

    /// Stores the rolling shutter's readout time. The header gives it in milliseconds. A value that is too small to be
    /// milliseconds is taken as seconds, the unit of the other times in the streams.
    private mutating func take(readoutTime value: Double?) {
        guard let value, value > 0, value < 200 else { return }
        facts.readoutTime = value < 0.2 ? value : value / 1000
    }

    private static func namesGoPro(_ name: String) -> Bool {
        let name = name.lowercased()
        return ["hero", "fusion", "gopro"].contains(where: name.contains) || name.hasPrefix("max")
    }
}

/// The samples of one stream, and their times. Each sample is a short list of numbers.
private struct FrameSamples {
    private(set) var values: [[Double]] = []
    private var times = SampleTimes()

    mutating func add(_ stream: GPMFStream, key: StaticString, width: Int, batch: SampleTimes.Batch) {
        guard stream[key] != nil, case let samples = stream.samples(key, width: width), !samples.isEmpty else { return }
        values += samples
        times.add(batch, count: samples.count)
    }

    /// The samples with their times, leaving out any that are damaged or out of order.
    var timed: [(time: TimeSpan, value: [Double])] {
        zip(times.seconds, values).reduce(into: []) { kept, sample in
            let time = TimeSpan.seconds(sample.0)
            if !sample.1.contains(where: \.isNaN), kept.last.map({ time > $0.time }) ?? true {
                kept.append((time, sample.1))
            }
        }
    }

    /// The samples as rotations. Each sample is a quaternion in camera axes, with its real part first.
    var rotations: [CameraRecord.TimedRotation] {
        timed.map { time, parts in
            CameraRecord.TimedRotation(
                time: time, rotation: Rotation(real: parts[0], imaginary: Vector3(parts[1], parts[2], parts[3])))
        }
    }
}
