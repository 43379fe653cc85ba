import Support

/// Collects the GPS samples in a GoPro's packets, and relates their timestamps to video time.
struct GoProReceiver {
    private struct Batch {
        /// The packet's start, in seconds of video.
        let start: Double
        let duration: Double
        /// The time of the first sample. Nil if the packet has no GPS lock.
        var utc: Instant?
        var readings: [Reading]
    }

    /// The highest dilution of precision that is accepted. A receiver can report a lock although its fix is useless.
    /// Clips with good GPS have dilutions of up to 6.
    private static let worstDilution = 10.0
    /// A consumer receiver's usual error in metres when the dilution of precision is 1. A fix's accuracy is this value
    /// times the fix's dilution. The accuracy later determines how much weight the fix gets.
    private static let metresPerDilution = 2.0

    /// The timestamp of the first packet with a lock can be late. It is corrected if the delay, in seconds, is in this
    /// range. A smaller delay is ordinary jitter.
    private static let lateStamps = 0.15...2.0
    /// The range of the clock's backward jump, in seconds, when the receiver learns the number of leap seconds. There
    /// have been 18 leap seconds since GPS began.
    private static let leapSteps = -18.5 ... -0.7

    private var batches: [Batch] = []
    private(set) var count = 0

    /// Adds a packet in the GPS5 layout, which has one time and one lock status for the whole packet.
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

    /// Adds a packet in the GPS9 layout. Each sample has its own days since 2000, seconds since midnight, dilution of
    /// precision and lock status.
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

    /// Returns all the readings with their times. `clock` is the video's fitted clock, which gives the real duration of
    /// each packet in a time-lapse.
    func readings(on clock: [ClockPiece]) -> [Reading] {
        let starts = batches.indices.map { index -> Instant? in
            let (batch, time) = (batches[index], TimeSpan.seconds(batches[index].start))
            guard index == 0 || batches[index - 1].utc == nil, let utc = batch.utc,
                let fitted = clock.piece(at: time)?.instant(at: time), Self.lateStamps.contains((utc - fitted).seconds)
            else { return batch.utc }
            return fitted
        }
        let steps = batches.indices.dropLast().map { index -> Double? in
            guard let start = starts[index], let end = starts[index + 1], end > start else { return nil }
            return (end - start).seconds / Double(batches[index].readings.count)
        }
        let isSteady = Set(clock.map(\.rate)).count <= 1
        let usual = isSteady ? steps.compactMap(\.self).median : nil
        return batches.enumerated().flatMap { index, batch in
            let share = batch.duration / Double(batch.readings.count)
            var elapsed = 0.0
            return batch.readings.enumerated().map { sample, reading in
                var reading = reading
                reading.time = reading.time ?? starts[index].map { $0 + .seconds(elapsed) }
                // When a time-lapse's speed varies, the samples are evenly spaced in video time, and not in real time.
                let middle = TimeSpan.seconds(batch.start + (Double(sample) + 0.5) * share)
                var step = usual ?? share * (clock.piece(at: middle)?.rate ?? 1)
                if isSteady, index < steps.count, let own = steps[index], own < 1.25 * step { step = own }
                elapsed += step
                return reading
            }
        }
    }

    /// For each packet that has a GPS lock, the pair of its video time and its UTC timestamp.
    var ties: ClockTies {
        var ties = ClockTies(.stampedReceiver)
        for batch in batches { if let utc = batch.utc { ties.add(utc, at: batch.start) } }
        return ties
    }

    /// Corrects the times that were recorded before the receiver learned the number of leap seconds. Until then the
    /// receiver's clock is fast by a whole number of seconds, and afterwards it jumps backward once. A backward jump at
    /// one of the `cuts` is ignored, because such a jump means that the clips are out of order.
    mutating func learnLeapSeconds(cuts: [TimeSpan]) {
        let backward = ties.pieces(cuts: cuts).steps.filter { $0.jump < .zero && !cuts.contains($0.videoTime) }
        guard backward.count == 1, let step = backward.first, Self.leapSteps.contains(step.jump.seconds) else { return }
        let shift = TimeSpan.seconds(step.jump.seconds.rounded())
        for index in batches.indices where batches[index].start < step.videoTime.seconds - 0.001 {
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

    /// Makes a reading from one sample. `lock` is 2 for a 2D fix and 3 for a 3D fix. A `dilution` of 0 means unknown.
    private static func reading(_ sample: [Double], of stream: GPMFStream, lock: Double, dilution: Double) -> Reading {
        var reading = Reading()
        for (field, value) in zip([LogField.latitude, .longitude, .altitude, .speed], sample) {
            reading.set(field, value)
        }
        reading.isVoid = !(lock >= 2) || dilution > worstDilution
        reading.set(.accuracy, max(dilution, 0) * metresPerDilution)
        // Cameras that do not write the `GPSA` tag measure heights from the ellipsoid.
        reading.datum = stream["GPSA"]?.payload.starts(with: "MSLV") == true ? .seaLevel : .ellipsoid
        return reading
    }
}
