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

    /// A fix can be flagged as locked and still be useless. Good clips reach a dilution of precision of 6.
    private static let worstDilution = 10.0
    /// A consumer receiver's usual error in metres at a dilution of 1. The product is a fix's accuracy, and so its weight.
    private static let metresPerDilution = 2.0

    private var batches: [Batch] = []
    private(set) var count = 0

    /// GPS5 has one time and one lock for the whole packet.
    mutating func addGPS5(_ stream: GPMFStream, start: Double, duration: Double) {
        let (lock, dilution) = (stream.number("GPSF") ?? 3, (stream.number("GPSP") ?? 0) / 100)
        let utc = stream["GPSU"].flatMap { item -> Instant? in
            guard let midnight = WrittenTime(item.payload.prefix(6), order: .ymd)?.midnight else { return nil }
            return TimeSpan(packedClock: item.payload.from(6).trimmed).map { midnight + $0 }
        }
        let readings = stream.samples("GPS5", width: 5).map {
            Self.reading($0, of: stream, lock: lock, dilution: dilution)
        }
        add(Batch(start: start, duration: duration, utc: utc, readings: readings))
    }

    /// GPS9 has them for each sample: days since 2000, seconds since midnight, dilution and lock.
    mutating func addGPS9(_ stream: GPMFStream, start: Double, duration: Double) {
        let readings = stream.samples("GPS9", width: 9).map { sample in
            var reading = Self.reading(sample, of: stream, lock: sample[8], dilution: sample[7])
            if (0..<40000).contains(sample[5]), (0..<86401).contains(sample[6]) {
                reading.time = Instant(unixSeconds: 946_684_800 + sample[5] * 86400) + .seconds(sample[6])
            }
            return reading
        }
        add(Batch(start: start, duration: duration, utc: readings.first?.time, readings: readings))
    }

    /// `clock` is the video's, which tells how long a packet of a time-lapse lasted.
    func readings(on clock: [ClockPiece]) -> [Reading] {
        let steps = zip(batches, batches.dropFirst()).map { batch, next -> Double? in
            guard let start = batch.utc, let end = next.utc, end > start else { return nil }
            return (end - start).seconds / Double(batch.readings.count)
        }
        let usual = Set(clock.map(\.rate)).count > 1 ? nil : steps.compactMap(\.self).median
        return batches.enumerated().flatMap { index, batch in
            let next = clock.partitionPoint { $0.videoTime.seconds > batch.start + batch.duration / 2 }
            let rate = next > 0 ? clock[next - 1].rate : 1
            var step = usual ?? batch.duration * rate / Double(batch.readings.count)
            if index < steps.count, let own = steps[index], own < 1.25 * step { step = own }
            return batch.readings.enumerated().map { sample, reading in
                var reading = reading
                reading.time = reading.time ?? batch.utc.map { $0 + .seconds(Double(sample) * step) }
                return reading
            }
        }
    }

    /// The pieces of the video's clock. Empty when the receiver never had a lock.
    func clock(cuts: [TimeSpan]) -> [ClockPiece] {
        var ties = ClockTies(jitter: 0.35)
        for batch in batches { if let utc = batch.utc { ties.add(utc, at: batch.start) } }
        return ties.pieces(cuts: cuts)
    }

    /// Until the receiver learns the leap seconds its clock is whole seconds fast, and then it steps back once. This
    /// sets the readings before that step right.
    mutating func learnLeapSeconds() {
        let leads: [(index: Int, seconds: Double)] = batches.indices.compactMap { index in
            batches[index].utc.map { (index, $0.unixSeconds - batches[index].start) }
        }
        let steps = zip(leads, leads.dropFirst()).map { (index: $1.index, seconds: $1.seconds - $0.seconds) }
        let backward = steps.indices.filter { steps[$0].seconds < -0.7 }
        guard backward.count == 1, case let place = backward[0], steps[place].seconds > -18.5,
            steps[max(place - 1, 0)..<place].allSatisfy({ $0.seconds < 0.7 })
        else { return }
        let shift = TimeSpan.seconds(steps[place].seconds.rounded())
        for index in 0..<steps[place].index {
            batches[index].utc = batches[index].utc.map { $0 + shift }
            for sample in batches[index].readings.indices {
                batches[index].readings[sample].time = batches[index].readings[sample].time.map { $0 + shift }
            }
        }
    }

    private mutating func add(_ batch: Batch) {
        guard let first = batch.readings.first else { return }
        var batch = batch
        if first.flaw != nil, batch.readings.allSatisfy({ $0.flaw != nil }) || first.time != nil { batch.utc = nil }
        batches.append(batch)
        count += batch.readings.count
    }

    /// `lock` is 2 or 3 for a fix in so many dimensions. A `dilution` of 0 is unknown.
    private static func reading(_ sample: [Double], of stream: GPMFStream, lock: Double, dilution: Double) -> Reading {
        var reading = Reading()
        for (field, value) in zip([LogField.latitude, .longitude, .altitude, .speed], sample) {
            reading.set(field, value)
        }
        reading.isVoid = !(lock >= 2) || dilution > worstDilution
        reading.set(.accuracy, max(dilution, 0) * metresPerDilution)
        // Cameras that do not write this tag give heights over the ellipsoid.
        reading.datum = stream["GPSA"]?.payload.starts(with: "MSLV") == true ? .seaLevel : .ellipsoid
        return reading
    }
}
