import LogFormats
import Platform
import Settings
import Support
import Tracks
import World

// Explains why a log overlaps the video little or not at all. The program only suggests a remedy, and never aligns the
// clocks unless the user sets a key.
extension Timing {
    struct Mismatch {
        let text: String
        /// Whether the mismatch is so large that no car can be drawn.
        let isFatal: Bool
    }

    func mismatches(rider: PlacedLog?, drivers: [PlacedLog]) -> [Mismatch] {
        let shown = zip(settings.drivers, drivers).filter(\.0.isShown)
        let onOwnClock = shown.filter { $0.0.lap == nil && $0.0.offset != .start }.map(\.1) + [rider].compactMap { $0 }
        // If a GPS clock or another log confirms the video's clock, then the log that does not overlap must be wrong.
        let isConfirmed =
            basis == .receiver || onOwnClock.contains { $0.log.isDated && !$0.track.isTimeless && overlaps($0) }
        let isAlone = onOwnClock.count { !overlaps($0) } == 1
        // The camera's clock may be set to another time zone, unless a log from a separate device agrees with it.
        let wall =
            onOwnClock.contains {
                isIndependent($0) && $0.log.isDated && !$0.track.isTimeless && share(coveredBy: $0.range) > 0.5
            } ? nil : wallStart
        func explanation(_ log: PlacedLog, of driver: DriverSettings?) -> String {
            let isLogOff = isConfirmed || !log.log.isDated || (isAlone && log.log.assumesUTC)
            return ([facts(of: log)] + advice(for: log, of: driver, isLogOff: isLogOff, wall: wall)).joined(
                separator: "; ")
        }
        func betterFit(_ log: PlacedLog, of driver: DriverSettings?) -> String? {
            let others = onOwnClock.filter { $0.role != log.role && $0.log.isDated && !$0.track.isTimeless }
            let isLogOff = basis == .receiver || others.contains { share(coveredBy: $0.range) > 0.5 }
            let covered = share(coveredBy: log.range)
            guard log.log.isDated, covered < 0.5,
                let reading = likeliestReading(for: log.range, mayBeEnd: !isLogOff && basis == .creationTime),
                case let better = share(coveredBy: log.range.moved(by: .zero - reading.shift)), better > 2 * covered
            else { return nil }
            return "it would cover \(better.percent) "
                + remedy(reading, for: log, of: driver, isLogOff: isLogOff, wall: wall)
        }

        if let rider, !settings.rider.isFixed, !overlaps(rider) {
            return [Mismatch(text: explanation(rider, of: nil), isFatal: true)]
        }
        let apart = shown.filter { $0.lap == nil && !overlaps($1) }
        var warnings: [[String?]] = []
        if let rider, let missed = shortfall(of: rider) { warnings.append([missed, betterFit(rider, of: nil)]) }
        for (driver, log) in shown where driver.lap == nil && driver.offset != .start && overlaps(log) {
            guard !log.track.isTimeless else { continue }
            // A car may really be present for only part of the video. So warn only if the log covers very little of the
            // video, or if a known clock error would explain the poor coverage.
            let (covered, better) = (
                share(coveredBy: log.range.widened(by: log.track.usualInterval)), betterFit(log, of: driver)
            )
            guard covered < (better == nil ? 0.1 : 0.5) else { continue }
            let advice = better ?? "if that is wrong, check \(SettingKey.driver(driver.name, "offset")) and video.start"
            warnings.append(["\(Paths.name(of: log.path)) covers only \(covered.percent) of the video", advice])
        }
        return apart.map { Mismatch(text: explanation($1, of: $0), isFatal: apart.count == shown.count) }
            + warnings.map { Mismatch(text: $0.compactMap(\.self).joined(separator: "; "), isFatal: false) }
    }

    /// Returns the fraction of the video's duration that was filmed during `span`, which is on the logs' clock.
    private func share(coveredBy span: ClosedRange<Instant>) -> Double {
        let pieces = clock.pieces.filter { $0.videoTime < duration }
        let lengths = zip(pieces, pieces.dropFirst().map(\.videoTime) + [duration]).map { piece, end -> Double in
            let shared = min(piece.instant(at: end), span.upperBound) - max(piece.instant, span.lowerBound)
            return max(shared.seconds, 0) / piece.rate
        }
        return lengths.reduce(0, +) / max(duration.seconds, 1e-6)
    }

    private func overlaps(_ log: PlacedLog) -> Bool {
        let runOn = log.track.usualInterval
        return log.track.isTimeless || range.overlaps(log.range.widened(by: runOn))
    }

    /// Returns a warning if the rider's log misses the start or the end of the video. No car is drawn there, because
    /// the camera's position is unknown.
    private func shortfall(of rider: PlacedLog) -> String? {
        guard !settings.rider.isFixed, !rider.track.isTimeless else { return nil }
        let early = range.lowerBound...max(range.lowerBound, rider.range.lowerBound)
        let late = min(range.upperBound, rider.range.upperBound)...range.upperBound
        let slack = max(rider.track.usualInterval * 2, .seconds(2))
        let parts = [("first", early), ("last", late)].filter { $1.upperBound - $1.lowerBound > slack }
        guard !parts.isEmpty else { return nil }
        let missed = parts.map { "\($0.0) \((duration * share(coveredBy: $0.1)).spoken)" }.joined(separator: " and ")
        return "\(Paths.name(of: rider.path)) does not cover the video's \(missed), so no car is drawn there"
    }

    private func facts(of log: PlacedLog) -> String {
        func spoken(_ range: ClosedRange<Instant>) -> String {
            [range.lowerBound, range.upperBound].map { clock.isDated ? "\($0)" : $0.sinceEpoch.spoken }
                .joined(separator: " to ")
        }
        let between = max(log.range.lowerBound - range.upperBound, range.lowerBound - log.range.upperBound)
        return "the video and \(log.path) do not overlap: the video runs from \(spoken(range)), and the log from "
            + "\(spoken(log.range)), \(between.spoken) \(log.range.lowerBound > range.upperBound ? "after" : "before") it"
    }

    private func advice(for log: PlacedLog, of driver: DriverSettings?, isLogOff: Bool, wall: Instant?) -> [String] {
        let offsetKey = driver.map { SettingKey.driver($0.name, "offset") }
        guard log.log.isDated else { return ["check \(offsetKey.map { "\($0) and " } ?? "")video.offset"] }
        var advice: [String] = []
        if let reading = likeliestReading(for: log.range, mayBeEnd: !isLogOff && basis == .creationTime) {
            advice.append("they would overlap " + remedy(reading, for: log, of: driver, isLogOff: isLogOff, wall: wall))
        }
        if !isLogOff || driver == nil {
            advice.append("to start the video with the log, set video.start = \"first-fix\"")
        }
        return advice + (offsetKey.map { ["for a ghost from another day, set \($0) = \"start\""] } ?? [])
    }

    /// Suggests the settings that would correct the suspected clock error, `reading`. The most likely remedy comes
    /// first. `wall` is the time on the camera's clock at the first frame, or nil if that clock cannot be in local
    /// time.
    private func remedy(
        _ reading: Reading, for log: PlacedLog, of driver: DriverSettings?, isLogOff: Bool, wall: Instant?
    ) -> String {
        var remedies: [String] = []
        if isLogOff, log.log.assumesUTC, reading.isZone, let zone = reading.shift.zoneName {
            let key = driver.map { SettingKey.driver($0.name, "timezone") } ?? "rider.timezone"
            remedies.append(
                "if the log is in local time, \(reading.shift.magnitude.spoken) from UTC: set \(key) = \"\(zone)\"")
        }
        let isLogLocal = !remedies.isEmpty
        if reading.isZone, settings.video.sync.isEmpty,
            let zone = wall.flatMap({ ($0 - clock.start - reading.shift).zoneName })
        {
            remedies.append("if the camera's clock is set to UTC\(zone): set rider.timezone = \"\(zone)\"")
        }
        if !isLogLocal { remedies.append(shift(by: reading, of: driver, isLogOff: isLogOff)) }
        return remedies.joined(separator: "; or ")
    }

    /// Suggests a setting that shifts one clock, as in `if the two clocks are 2 h apart: set video.start = ...`.
    private func shift(by reading: Reading, of driver: DriverSettings?, isLogOff: Bool) -> String {
        if isLogOff, let driver, case .seconds(let current) = driver.offset {
            let value = (current - reading.shift.seconds).trimmed(places: 3)
            return "if \(reading.meaning): set \(SettingKey.driver(driver.name, "offset")) = \(value)"
        }
        guard settings.video.sync.isEmpty else {
            return
                "if \(reading.meaning): set video.offset = \((clock.offset + reading.shift).seconds.trimmed(places: 3))"
        }
        return "if \(reading.meaning): set video.start = \(clock.start + reading.shift)"
    }

    /// A common kind of clock error, which may explain why a log and the video do not overlap.
    private struct Reading {
        /// The time to add to the video's clock to get the log's clock.
        let shift: TimeSpan
        let meaning: String
        /// Whether the shift is purely a difference of time zones.
        var isZone = false
    }

    /// Returns the clock error that, once corrected, gives the largest overlap between the video and the log.
    private func likeliestReading(for log: ClosedRange<Instant>, mayBeEnd: Bool) -> Reading? {
        var best: (reading: Reading, shared: Double)?
        for reading in readings(mayBeEnd: mayBeEnd) {
            let (start, end) = (range.lowerBound + reading.shift, range.upperBound + reading.shift)
            let shared = (min(end, log.upperBound) - max(start, log.lowerBound)).seconds
            // The list starts with the most common clock errors. An error later in the list is chosen only if it gives
            // a clearly larger overlap.
            if shared >= 0, shared > 1.2 * (best?.shared ?? -1) { best = (reading, shared) }
        }
        return best?.reading
    }

    private func readings(mayBeEnd: Bool) -> [Reading] {
        let hours = (1...14).map(Double.init) + [5.5, 9.5, 10.5, 3.5, 4.5, 6.5, 2.5, 5.75, 8.75, 12.75, 13.75]
        let (length, end) = (firstLength, "the creation time is the video's end")
        var readings = mayBeEnd ? [Reading(shift: .zero - length, meaning: end)] : []
        for hour in hours.flatMap({ [$0, -$0] }) {
            let shift = TimeSpan.seconds(hour * 3600)
            let meaning = "the two clocks are \(shift.magnitude.spoken) apart, as time zones are"
            readings.append(Reading(shift: shift, meaning: meaning, isZone: true))
            if mayBeEnd { readings.append(Reading(shift: shift - length, meaning: meaning + ", and " + end)) }
        }
        let others = [(1.0, "one date is a day off"), (1024 * 7.0, "an old receiver's count of weeks has rolled over")]
        return readings
            + others.flatMap { days, meaning in
                [days, -days].map { Reading(shift: .seconds($0 * 86400), meaning: meaning) }
            }
    }
}

extension Double {
    fileprivate var percent: String { self < 0.005 ? "under 1%" : (self * 100).fixed(0) + "%" }
}

extension TimeSpan {
    fileprivate var magnitude: TimeSpan { max(self, .zero - self) }

    /// This span as a UTC offset, such as `+02:00`, or nil if it is not close to the offset of a time zone.
    fileprivate var zoneName: String? {
        guard abs(seconds) < 15 * 3600, abs(seconds.remainder(dividingBy: Timing.zoneStep)) < Timing.zoneSlack else {
            return nil
        }
        let minutes = Int((seconds / Timing.zoneStep).rounded() * Timing.zoneStep) / 60
        return "\(minutes < 0 ? "-" : "+")\((abs(minutes) / 60).padded(to: 2)):\((abs(minutes) % 60).padded(to: 2))"
    }
}
