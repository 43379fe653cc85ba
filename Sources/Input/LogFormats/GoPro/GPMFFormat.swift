import Geometry
import Platform
import Support
import Tracks

/// What a GoPro records beside its picture: positions, a clock, motion sensors, and tags on its lens. It is a track of
/// the video, or that track saved on its own as a `.gpmd` or `.bin` file.
enum GPMFFormat: LogFormat {
    static let name = "gpmf"
    static let trackTag: String? = "gpmd"

    static func matches(_ head: Bytes) -> Bool { head.starts(with: "DEVC\0") }

    /// Dashcams borrow the tag for layouts of their own.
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

    /// The packets' own times stayed in the video. Cameras write one about every second.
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

/// Sorts packets' streams by sensor.
private struct GoProStreams {
    var camera = GoProCamera()
    var isDamaged = false
    private var older = GoProReceiver()
    private var newer = GoProReceiver()
    private var accelerometer = GoProSensor()
    private var gyroscope = GoProSensor()

    /// A HERO11 writes both layouts, and the newer has a time for each sample.
    var receiver: GoProReceiver { newer.count > 0 ? newer : older }

    mutating func add(_ devices: [GPMFItem], start: Double, duration: Double) {
        let sensorCount = accelerometer.vectors.count + gyroscope.vectors.count + camera.sampleCount
        guard older.count + newer.count + sensorCount < 4 * LogLimits.samples else { return }
        for device in devices where device.key == "DEVC" {
            let items = device.children
            if camera.model == nil { camera.take(items) }
            let streams = items.filter { $0.key == "STRM" }.map { GPMFStream(items: $0.children) }
            isDamaged = isDamaged || device.isCut || items.reduce(0) { $0 + $1.length } + 8 <= device.payload.count
            // Newer cameras stamp each stream's first sample, in microseconds. The shutter's is the packet's first frame.
            let frameStamp = streams.first { $0["SHUT"] != nil }?.number("STMP")
            // The HERO5 stores Z, X, Y. The next cameras, which do not say, have their sensor turned.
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

    /// One sample for each of the accelerometer's, with the mean of the gyroscope's that lie around it.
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

    /// A camera that hangs upside down or on its side turns its picture, unless it was told not to. Gravity shows which.
    private var uprighting: (Vector3) -> Vector3 {
        let up = accelerometer.vectors.prefix(2000).reduce(.zero, +).normalized
        if camera.orientation == "U" { return { $0 } }
        if up.z > 0.5 { return { Vector3($0.x, -$0.y, -$0.z) } }
        guard abs(up.y) > 0.7, camera.orientation == "L" || camera.orientation == "R" else { return { $0 } }
        let sign = up.y > 0 ? 1.0 : -1
        return { Vector3($0.x, sign * $0.z, -sign * $0.y) }
    }
}
