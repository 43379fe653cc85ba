import Support
import Tracks

/// Turns a stream of NMEA 0183 sentences into fixes. Sentences with the same time are merged into one fix.
package struct NMEAReader {
    /// The data of all the sentences that have the same time.
    private struct Epoch {
        let clock: TimeSpan
        var reading = Reading()
        /// The full date and time. It is nil unless one of this epoch's sentences included the date.
        var dated: Instant?
    }

    private var epoch: Epoch?
    /// The last known time, which supplies the date for a sentence that has only a time of day. Until the first date is
    /// read, times are measured from `Instant.epoch`.
    private var reference: Instant?
    private var hasDateFromRMC = false
    private var usesChecksums = false
    private var fields: [Bytes] = []
    /// The offset to add to times that were read before the first date, to give them their true date. Nil until a date
    /// is read.
    private(set) var shiftToDate: TimeSpan?
    /// Whether the last position sentence had a valid fix. Nil before the first such sentence.
    package private(set) var hasLock: Bool?

    package init() {}

    /// Reads a line, and returns the fixes that it completes. A fix is complete when a sentence with another time
    /// arrives. `now` supplies the date if the receiver sends none.
    package mutating func read(line: [UInt8], now: Instant) -> [Fix] {
        if shiftToDate == nil { reference = now }
        var finished: [Reading] = []
        _ = line.withBytes { read($0, finished: &finished) }
        return finished.compactMap { reading in reading.time.flatMap(reading.fix) }
    }

    /// The fix that is still being assembled, for a caller that cannot wait until it is complete. `read` returns the
    /// same fix later, possibly with more fields.
    package var pending: Fix? { epoch.flatMap { $0.reading.fix(at: time(of: $0)) } }

    /// Reads the sentences in a line, and returns what was wrong with them, if anything. A line may have a logger's
    /// prefix, and may hold several sentences.
    mutating func read(_ line: Bytes, finished: inout [Reading]) -> DropReason? {
        guard !line.starts(with: "#") else { return nil }
        var (flaw, next) = (DropReason?.none, line.index(of: UInt8(ascii: "$")))
        while let start = next {
            next = line.index(of: UInt8(ascii: "$"), from: start + 1)
            flaw = read(sentence: line.slice(start + 1, next ?? line.count), finished: &finished) ?? flaw
        }
        return flaw
    }

    mutating func finishEpoch() -> Reading? {
        guard let epoch = epoch.take() else { return nil }
        var reading = epoch.reading
        reading.time = time(of: epoch)
        reference = reading.time
        return reading
    }

    private func time(of epoch: Epoch) -> Instant {
        epoch.dated ?? reference?.nearest(withClock: epoch.clock) ?? Instant(sinceEpoch: epoch.clock)
    }

    private enum Kind {
        case rmc, gga, gll, gns, zda, vtg, hdt, hdg, gst

        init?(_ sentence: Bytes) {
            // A leading P marks a maker's own sentence, such as PGRMC.
            guard sentence[0] != UInt8(ascii: "P") else { return nil }
            switch sentence.slice(2, 6) {
            case "RMC,": self = .rmc
            case "GGA,": self = .gga
            case "GLL,": self = .gll
            case "GNS,": self = .gns
            case "ZDA,": self = .zda
            case "VTG,": self = .vtg
            case "HDT,": self = .hdt
            case "HDG,", "HDM,": self = .hdg
            case "GST,": self = .gst
            default: return nil
            }
        }

        /// The minimum number of fields in a complete sentence.
        var width: Int {
            switch self {
            case .rmc, .gga, .gns: 10
            case .gll, .vtg, .gst: 6
            case .zda: 5
            case .hdt, .hdg: 2
            }
        }
    }

    private mutating func read(sentence: Bytes, finished: inout [Reading]) -> DropReason? {
        guard let kind = Kind(sentence) else { return nil }
        let star = sentence.index(of: UInt8(ascii: "*"))
        let body = sentence.prefix(star ?? sentence.count).trimmed
        body.split(at: .comma, into: &fields)
        if let star {
            guard let high = sentence[star + 1].hexValue, let low = sentence[star + 2].hexValue else { return .damaged }
            guard sentence.prefix(star).buffer.reduce(0, ^) == high << 4 | low else { return .badChecksum }
            usesChecksums = true
        } else if fields.count < kind.width + (usesChecksums ? 2 : 0) {
            return .damaged
        }
        return take(kind, finished: &finished)
    }

    private func field(_ index: Int) -> Bytes { fields[cell: index] }

    private mutating func take(_ kind: Kind, finished: inout [Reading]) -> DropReason? {
        let noFix = UInt8(ascii: "N")
        switch kind {
        case .rmc:
            let isVoid = field(2) == "V" || field(12) == "N"
            if let flaw = takePosition(at: 3, time: 1, isVoid: isVoid, finished: &finished) { return flaw }
            set(.speed, field(7).number.map { $0 * Measure.knot })
            set(.course, field(8).number)
            if field(9).count == 6, let packed = field(9).digits, let clock = epoch?.clock,
                let midnight = Instant(shortYear: packed % 100, month: packed / 100 % 100, day: packed / 10000)
            {
                hasDateFromRMC = true
                take(date: midnight + clock)
            }
        case .gga, .gns:
            let isVoid = kind == .gga ? field(6).digits ?? 0 == 0 : field(6).buffer.allSatisfy { $0 == noFix }
            if let flaw = takePosition(at: 2, time: 1, isVoid: isVoid, finished: &finished) { return flaw }
            set(.altitude, field(9).number)
            // The geoid's height is one field later in GGA than in GNS, because GGA has a field for the altitude's
            // unit.
            let separation = field(kind == .gga ? 11 : 10).number
            epoch?.reading.datum = .seaLevel
            epoch?.reading.geoidHeight = separation
        case .gll:
            // The oldest receivers send GLL sentences without a time, and those are ignored.
            if field(5).isEmpty { return nil }
            return takePosition(at: 1, time: 5, isVoid: field(6) == "V" || field(7) == "N", finished: &finished)
        case .zda:
            // Unlike RMC, a ZDA sentence does not report whether the receiver's clock is set. So ZDA dates are used
            // only until the first RMC date arrives.
            if !hasDateFromRMC, let clock = TimeSpan(packedClock: field(1)), let day = field(2).digits,
                let month = field(3).digits,
                let year = field(4).digits, let midnight = Instant(shortYear: year, month: month, day: day)
            {
                take(date: midnight + clock)
            }
        case .vtg:
            guard !(field(9) == "N"), field(2) == "T" else { return nil }
            set(.course, field(1).number)
            set(
                .speed,
                field(5).number.map { $0 * Measure.knot } ?? field(7).number.map { $0 * Measure.kilometrePerHour })
        case .hdt: set(.heading, field(1).number)
        case .hdg: set(.magneticHeading, field(1).number)
        case .gst:
            if let north = field(6).number, let east = field(7).number, TimeSpan(packedClock: field(1)) == epoch?.clock
            {
                set(.accuracy, (north * north + east * east).squareRoot())
            }
        }
        return nil
    }

    private mutating func set(_ field: LogField, _ value: Double?) {
        if hasLock == true { epoch?.reading.set(field, value) }
    }

    private mutating func takePosition(at index: Int, time: Int, isVoid: Bool, finished: inout [Reading]) -> DropReason?
    {
        hasLock = false
        if isVoid { return .void }
        func degrees(_ index: Int) -> Double? {
            guard let sign = field(index + 1)[0].hemisphereSign else { return nil }
            return field(index).number?.degreesFromPackedMinutes.map { abs($0) * sign }
        }
        guard let latitude = degrees(index), let longitude = degrees(index + 2) else { return .noPosition }
        guard let clock = TimeSpan(packedClock: field(time)) else { return .noTime }
        var position = Reading()
        (position.latitude, position.longitude) = (latitude, longitude)
        if let flaw = position.flaw { return flaw }
        hasLock = true
        if epoch?.clock != clock {
            if let reading = finishEpoch() { finished.append(reading) }
            epoch = Epoch(clock: clock, reading: position)
        }
        return nil
    }

    private mutating func take(date: Instant) {
        if let epoch {
            let time = date.nearest(withClock: epoch.clock)
            let before = self.time(of: epoch)
            if shiftToDate == nil { shiftToDate = time - before }
            // If the new date's time of day is far from this fix's, the date belongs to the next recording session. The
            // fix then keeps the date that it already had.
            self.epoch?.dated = abs((time - date).seconds) < 60 || before < TimeReader.firstDate ? time : before
        }
        shiftToDate = shiftToDate ?? .zero
        reference = date
    }
}

extension Bytes {
    /// The reading of an RMC sentence that is embedded in other text. The sentence's leading `$` may be missing.
    var rmcReading: Reading? {
        guard let type = index(of: "RMC,"), type >= 2 else { return nil }
        let end = skipping(from: type) { !$0.isBlank && $0 != UInt8(ascii: ";") }
        var (reader, finished) = (NMEAReader(), [Reading]())
        _ = ([UInt8(ascii: "$")] + slice(type - 2, end).buffer).withBytes { reader.read($0, finished: &finished) }
        return reader.finishEpoch()
    }
}

extension UInt8 {
    fileprivate var hexValue: UInt8? {
        isDigit ? self - 48 : (97...102).contains(self | 0x20) ? (self | 0x20) - 87 : nil
    }
}
