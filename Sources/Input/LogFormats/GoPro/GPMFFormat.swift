import Geometry
import Platform
import Support
import Tracks

/// GoPro's metadata format, GPMF, which holds positions, a clock, motion sensor data and a description of the lens. It
/// is read from a track of the video, or from a `.gpmd` or `.bin` file to which that track was extracted.
enum GPMFFormat: LogFormat {
    static let name = "gpmf"
    static let trackTag: String? = "gpmd"

    static func matches(_ head: Bytes) -> Bool { head.starts(with: "DEVC\0") }

    /// Whether the track really holds GPMF. Some dashcams use the same tag for layouts of their own.
    static func matches(_ track: DataTrack) -> Bool {
        track.packets.isEmpty || ([track.header] + track.packets.map(\.bytes)).contains { $0.withBytes(matches) }
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        var streams = GoProStreams()
        if let track = collector.file.track {
            track.header.withBytes { streams.camera.take(GPMFItem.items(in: $0)) }
            for packet in track.packets {
                packet.bytes.withBytes {
                    streams.add(GPMFItem.items(in: $0), start: packet.start.seconds, duration: packet.duration.seconds)
                }
            }
        } else {
            try input.whole().withBytes { addPackets(in: $0, to: &streams) }
        }
        let motion = streams.motion
        collector.motion = motion.isEmpty ? nil : MotionLog(samples: motion, isDated: false, notes: [])
        var receiver = streams.receiver
        receiver.learnLeapSeconds(cuts: collector.file.cuts)
        collector.receiverClock = collector.fitClock(to: receiver.ties)
        collector.camera = streams.camera.record
        if let track = collector.file.track {
            let seconds = max(track.packets.reduce(0) { $0 + $1.duration.seconds }, 0.001)
            let speed = track.header.withBytes {
                CameraRecord.Speed(goProHeader: GPMFItem.items(in: $0), sensorRate: Double(motion.count) / seconds)
            }
            collector.camera?.speed = speed
        }
        try streams.handOver(receiver.readings(on: collector.receiverClock), to: collector)
    }

    /// Adds the packets of an extracted track. Extraction loses the packets' times, so they are assumed to be 1.001 s
    /// apart. Cameras write about one packet a second.
    private static func addPackets(in bytes: Bytes, to streams: inout GoProStreams) {
        var (next, index, end) = (Optional(0), 0.0, 0)
        while let offset = next {
            if let item = GPMFItem(bytes.from(offset)) {
                if !bytes.slice(end, offset).trimmed.isEmpty { streams.isDamaged = true }
                streams.add([item], start: index * 1.001, duration: 1.001)
                end = offset + item.length
            }
            next = bytes.index(of: "DEVC\0", from: max(end, offset + 1))
            index += 1
        }
        if !bytes.from(end).trimmed.isEmpty { streams.isDamaged = true }
    }
}

/// Collects the streams of all the packets, grouped by sensor.
private struct GoProStreams {
    var camera = GoProCamera()
    var isDamaged = false
    private var older = GoProReceiver()
    private var newer = GoProReceiver()
    private var accelerometer = GoProSensor()
    private var gyroscope = GoProSensor()

    /// The GPS data to use. A HERO11 writes both GPS5 and the newer GPS9, which is preferred because it has a time for
    /// each sample.
    var receiver: GoProReceiver { newer.count > 0 ? newer : older }

    mutating func add(_ devices: [GPMFItem], start: Double, duration: Double) {
        let sensorCount = accelerometer.vectors.count + gyroscope.vectors.count + camera.sampleCount
        guard older.count + newer.count + sensorCount < 4 * LogLimits.samples else { return }
        for device in devices where device.key == "DEVC" {
            let items = device.children
            if camera.model == nil { camera.take(items) }
            let streams = items.filter { $0.key == "STRM" }.map { GPMFStream(items: $0.children) }
            isDamaged = isDamaged || device.isCut || items.reduce(0) { $0 + $1.length } + 8 <= device.payload.count
            // Newer cameras give the first sample of each stream a timestamp in microseconds. The timestamp of the
            // shutter stream is the time of the packet's first frame.
            let frameStamp = streams.first { $0["SHUT"] != nil }?.number("STMP")
            // The order in which the sensor's axes are stored, for cameras that do not record the order. The HERO5
            // stores Z, X, Y. The HERO6 and the Fusion have their sensors mounted differently.
            let model = camera.model?.simplified ?? ""
            let order = model.contains("hero6") ? "YxZ" : model.contains("fusion") ? "yXZ" : "ZXY"
            for stream in streams {
                var lead: Double?
                if let frameStamp, let stamp = stream.number("STMP"), abs(stamp - frameStamp) < 5e5 {
                    lead = (stamp - frameStamp) / 1e6
                }
                let start = start + (lead ?? 0)
                older.addGPS5(stream, start: start, duration: duration)
                newer.addGPS9(stream, start: start, duration: duration)
                camera.add(stream, start: start, duration: duration, isStamped: lead != nil)
                accelerometer.add(
                    stream, key: "ACCL", order: order, start: start, duration: duration, isStamped: lead != nil)
                gyroscope.add(
                    stream, key: "GYRO", order: order, start: start, duration: duration, isStamped: lead != nil)
            }
        }
    }

    func handOver(_ readings: [Reading], to collector: FixCollector) throws {
        let advice = "give the rider a log or a position (rider.log or rider.position)"
        guard !readings.isEmpty else {
            let cause = isDamaged ? "is damaged, and holds no GPS" : "holds no GPS: it was off, or the camera has none"
            throw Failure("the GoPro's telemetry \(cause); \(advice)")
        }
        guard readings.contains(where: { $0.flaw == nil }) else {
            throw Failure(
                "the GoPro had no GPS lock during this clip; \(advice), and next time wait for the GPS icon before recording"
            )
        }
        for reading in readings { try collector.add(reading) }
        if isDamaged { collector.report(damage: "the telemetry is cut short or damaged") }
        if collector.dropped[.void] > 0 {
            collector.notes.append(
                .warning("the GoPro had no GPS lock for \(collector.dropped[.void]) of its \(readings.count) readings"))
        }
        let sensors = [("accelerometer", accelerometer), ("gyroscope", gyroscope)].filter { !$1.vectors.isEmpty }
        if !sensors.isEmpty {
            collector.remarks.append(
                "Sensors: " + sensors.map { "\($0) (\($1.vectors.count.counted("sample")))" }.joined(separator: ", "))
        }
    }

    /// One motion sample for each accelerometer sample. Its rotation rate is the mean of the nearby gyroscope samples.
    var motion: [MotionSample] {
        let (times, turnTimes) = (accelerometer.times.seconds, gyroscope.times.seconds)
        let upright = uprighting
        var samples: [MotionSample] = []
        var first = 0
        for (index, seconds) in times.enumerated() {
            let time = Instant.epoch + .seconds(seconds)
            guard time > samples.last?.time ?? time - .day else { continue }
            let half = max((times[min(index + 1, times.count - 1)] - times[max(index - 1, 0)]) / 4, 0.001)
            while first + 1 < turnTimes.count, turnTimes[first] < seconds - half { first += 1 }
            var rotationRate: Vector3?
            if first < turnTimes.count, abs(turnTimes[first] - seconds) < 0.1 {
                var end = first + 1
                while end < min(turnTimes.count, first + 64), turnTimes[end] < seconds + half { end += 1 }
                rotationRate = upright(gyroscope.vectors[first..<end].reduce(.zero, +) / Double(end - first))
            }
            samples.append(
                MotionSample(
                    time: time, acceleration: upright(accelerometer.vectors[index]), rotationRate: rotationRate))
        }
        return samples
    }

    /// A function that rotates a sensor's vector into the axes of the picture. A camera that is mounted upside down or
    /// on its side rotates its picture upright, unless that feature is off. The mounting is inferred from the direction
    /// of gravity.
    private var uprighting: (Vector3) -> Vector3 {
        let up = accelerometer.vectors.prefix(2000).reduce(.zero, +).normalized
        if camera.orientation == "U" { return { $0 } }
        if up.z > 0.5 { return { Vector3($0.x, -$0.y, -$0.z) } }
        guard abs(up.y) > 0.7, camera.orientation == "L" || camera.orientation == "R" else { return { $0 } }
        let sign = up.y > 0 ? 1.0 : -1
        return { Vector3($0.x, sign * $0.z, -sign * $0.y) }
    }
}
