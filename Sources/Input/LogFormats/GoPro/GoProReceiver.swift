import Support

/// The GPS samples of a GoPro's packets, and the tie between their clock and the video's.
struct GoProReceiver {
    private struct Batch {
        /// Seconds of video.
        let start: Double
        let duration: Double
        /// The first sample's time, in a packet with a lock.
        var utc: Instant?
        var readings: [Reading]
    }

    private var batches: [Batch] = []
    private(set) var count = 0

    /// GPS5 has one time and one lock for the whole packet.
    mutating func addGPS5(_ stream: GPMFStream, start: Double, duration: Double) {
        let isVoid = stream.number("GPSF") ?? 3 < 2
        let utc = stream["GPSU"].flatMap { item -> Instant? in
            guard let midnight = WrittenTime(item.payload.prefix(6), order: .ymd)?.midnight else { return nil }
            return TimeSpan(packedClock: item.payload.from(6).trimmed).map { midnight + $0 }
        }
        let readings = stream.samples("GPS5", width: 5).map { Self.reading($0, isVoid: isVoid) }
        add(Batch(start: start, duration: duration, utc: utc, readings: readings))
    }

    /// GPS9 has them for each sample: days since 2000, seconds since midnight, dilution and lock.
    mutating func addGPS9(_ stream: GPMFStream, start: Double, duration: Double) {
        let readings = stream.samples("GPS9", width: 9).map { sample in
            var reading = Self.reading(sample, isVoid: !(sample[8] >= 2))
            if (0..<40000).contains(sample[5]), (0..<86401).contains(sample[6]) {
                reading.time = Instant(unixSeconds: 946_684_800 + sample[5] * 86400) + .seconds(sample[6])
            }
            return reading
        }
        add(Batch(start: start, duration: duration, utc: readings.first?.time, readings: readings))
    }

    var readings: [Reading] {
        let steps = zip(batches, batches.dropFirst()).map { batch, next -> Double? in
            guard let start = batch.utc, let end = next.utc, end > start else { return nil }
            return (end - start).seconds / Double(batch.readings.count)
        }
        let usual = steps.compactMap(\.self).median
        return batches.enumerated().flatMap { index, batch in
            var step = usual ?? batch.duration / Double(batch.readings.count)
            if index < steps.count, let own = steps[index], own < 1.25 * step { step = own }
            return batch.readings.enumerated().map { sample, reading in
                var reading = reading
                reading.time = reading.time ?? batch.utc.map { $0 + .seconds(Double(sample) * step) }
                return reading
            }
        }
    }

    /// The first frame's instant, and the seconds that pass in a second of video. Medians, since each packet's stamp
    /// jitters by a sample or two, and the first ones after a lock can be seconds off.
    var clock: (start: Instant, rate: Double)? {
        let ties = batches.compactMap { batch in batch.utc.map { (video: batch.start, utc: $0) } }
        let slopes = zip(ties, ties.dropFirst((ties.count + 1) / 2)).filter { $1.video - $0.video > 0.01 }
            .map { ($1.utc - $0.utc).seconds / ($1.video - $0.video) }
        // Only a time-lapse or slow motion differs from 1 by more than the jitter.
        var rate = slopes.median ?? 1
        if (0.7...1.4).contains(rate) || !(0.01...10_000).contains(rate) { rate = 1 }
        return ties.map { $0.utc - .seconds($0.video * rate) }.median.map { ($0, rate) }
    }

    private mutating func add(_ batch: Batch) {
        guard let first = batch.readings.first else { return }
        var batch = batch
        if first.flaw != nil, batch.readings.allSatisfy({ $0.flaw != nil }) || first.time != nil { batch.utc = nil }
        batches.append(batch)
        count += batch.readings.count
    }

    private static func reading(_ sample: [Double], isVoid: Bool) -> Reading {
        var reading = Reading()
        for (field, value) in zip([LogField.latitude, .longitude, .altitude, .speed], sample) {
            reading.set(field, value)
        }
        reading.isVoid = isVoid
        return reading
    }
}
