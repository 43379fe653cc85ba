import Foundation
import Geometry
import Support
import Tracks

extension Fix {
    /// Fills in this fix's missing fields from `other`.
    mutating func fillIn(from other: Fix) {
        altitude = altitude ?? other.altitude
        speed = speed ?? other.speed
        course = course ?? other.course
        heading = heading ?? other.heading
        magneticHeading = magneticHeading ?? other.magneticHeading
        accuracy = accuracy ?? other.accuracy
    }
}

extension Angle {
    /// Whether this angle is -1°, which phones write when they do not know a direction.
    var isMinusOne: Bool { abs(degrees + 1) < 1e-6 }
}

extension [Fix] {
    /// Replaces placeholder values that mean "unknown" with nil, and converts negative directions to the range 0° to
    /// 360°.
    mutating func forgetUnknownValues() {
        // These calls pass closures because key paths are many times slower.
        resolveNegativeDirections({ $0.course }, { $0.course = $1 })
        resolveNegativeDirections({ $0.heading }, { $0.heading = $1 })
        resolveNegativeDirections({ $0.magneticHeading }, { $0.magneticHeading = $1 })
        let neverKnowsAccuracy = allSatisfy { $0.accuracy ?? -1 < 0 }
        let isNeverNearSeaLevel = allSatisfy { $0.altitude.map { $0 == -1 || abs($0) > 20 } ?? true }
        for index in indices {
            if neverKnowsAccuracy { self[index].accuracy = nil }
            if isNeverNearSeaLevel, self[index].altitude == -1 { self[index].altitude = nil }
            // Android writes a course of 0 while the phone is not moving.
            if self[index].speed == 0, self[index].course == .zero { self[index].course = nil }
        }
    }

    private mutating func resolveNegativeDirections(_ get: (Fix) -> Angle?, _ set: (inout Fix, Angle?) -> Void) {
        // If the log has other negative directions, then -1° is a real direction and does not mean "unknown".
        let isSigned = contains { get($0).map { $0 < .zero && !$0.isMinusOne } ?? false }
        for index in indices {
            guard let angle = get(self[index]), angle < .zero else { continue }
            set(&self[index], isSigned ? angle.positive : nil)
        }
    }

    /// Clears the heading, pitch and roll if the heading column really contains a rate of turn. There are two signs of
    /// this: the values stay near zero whichever way the vehicle travels, or they match the rate at which the path
    /// turns.
    mutating func forgetRatesOfTurn() -> Note? {
        var samples: [(yaw: Double, course: Angle, turning: Double)] = []
        for start in stride(from: 0, to: count, by: Swift.max(1, count / 500)) {
            func next(after index: Int) -> Int {
                index < count ? self[index...].partitionPoint { $0.time - self[index].time >= .seconds(1) } : count
            }
            let middle = next(after: start)
            guard case let end = next(after: middle), end < count, let yaw = self[middle].heading else { continue }
            let before = self[start].coordinate.offset(to: self[middle].coordinate)
            let after = self[middle].coordinate.offset(to: self[end].coordinate)
            guard before.length > 2, after.length > 2 else { continue }
            let turn = (Angle.bearing(of: after) - .bearing(of: before)).signed.degrees
            let seconds = (self[end].time - self[start].time).seconds / 2
            samples.append((yaw.degrees, .bearing(of: before + after), turn / seconds))
        }
        let aside = samples.filter { abs($0.course.signed.degrees) > 45 }
        let staysNearZero = aside.count >= 3 && aside.count(where: { abs($0.yaw) < 10 }) * 5 > aside.count * 4
        let bends = samples.filter { abs($0.turning) > 5 }
        let alike = bends.count { abs(abs($0.yaw) - abs($0.turning)) < 0.4 * abs($0.turning) }
        guard staysNearZero || (bends.count >= 10 && alike * 3 > bends.count * 2) else { return nil }
        for index in indices { (self[index].heading, self[index].pitch, self[index].roll) = (nil, nil, nil) }
        return .note("its yaw behaves as a rate of turn, so it is not taken as a heading")
    }

    /// Reinterprets times such as 173459 and 173500 as `hhmmss`, if they advance steadily in that form but jump when
    /// read as seconds.
    mutating func unpackClocks() -> Note? {
        let clocks = compactMap { TimeSpan(packedClock: $0.time.unixSeconds) }
        guard clocks.count == count, count > 1 else { return nil }
        var times = [Instant(sinceEpoch: clocks[0])]
        for clock in clocks.dropFirst() { times.append(times[times.count - 1].nearest(withClock: clock)) }
        let steps = zip(times, times.dropFirst()).map { $1 - $0 }
        let usual = steps.median ?? .zero
        let passesMinute = steps.indices.contains { index in
            abs((self[index + 1].time - self[index].time - steps[index]).seconds) > 30 && steps[index] > .zero
                && steps[index] <= Swift.max(usual * 3, .seconds(1))
        }
        guard passesMinute else { return nil }
        for index in indices { self[index].time = times[index] }
        return .note("its times are taken as hours, minutes and seconds (hhmmss)")
    }

    /// Converts the speeds to metres a second if the distances between positions show that they are in km/h, mph or
    /// knots.
    mutating func correctSpeedUnit() -> Note? {
        var ratios: [Double] = []
        for start in stride(from: 0, to: count, by: Swift.max(1, count / 500)) {
            let end = self[start...].partitionPoint { $0.time - self[start].time >= .seconds(2) }
            guard end < count, let first = self[start].speed, let last = self[end].speed else { continue }
            let seconds = (self[end].time - self[start].time).seconds
            let travelled = self[start].coordinate.distance(to: self[end].coordinate) / seconds
            if seconds <= 30, travelled > 1, first + last > 0 { ratios.append(travelled / ((first + last) / 2)) }
        }
        let units = ["km/h": Measure.kilometrePerHour, "mph": Measure.milePerHour, "knots": Measure.knot]
        guard ratios.count >= 3, let ratio = ratios.median,
            let (name, factor) = units.min(by: { abs(log(ratio / $0.value)) < abs(log(ratio / $1.value)) }),
            ratios.count(where: { abs(log($0 / factor)) < 0.2 }) * 2 > ratios.count
        else { return nil }
        for index in indices { self[index].speed = self[index].speed.map { $0 * factor } }
        return .note("its speeds name no unit; they match its positions as \(name), so that unit is used")
    }

    /// A warning if the coordinates of a moving track are rounded so coarsely that the steps would be visible.
    var coarseness: Note? {
        guard count >= 20, contains(where: { $0.coordinate != self[0].coordinate }) else { return nil }
        func isRounded(_ degrees: Double, _ scale: Double) -> Bool {
            abs(degrees * scale - (degrees * scale).rounded()) < 1e-6
        }
        // A track that was drawn by hand may have round coordinates too. Only a track that lost precision also repeats
        // its positions often, so require many repeats.
        guard zip(self, dropFirst()).count(where: { $0.coordinate == $1.coordinate }) * 4 > count else { return nil }
        let decimals = (0...4).first { decimals in
            let scale = pow(10, Double(decimals))
            return allSatisfy { isRounded($0.coordinate.latitude, scale) && isRounded($0.coordinate.longitude, scale) }
        }
        return decimals.map { Note.coarse(decimals: $0) }
    }
}

extension Note {
    static func coarse(decimals: Int) -> Note {
        let step = (111_000 / pow(10, Double(decimals))).fixed(0)
        return .warning(
            "its precision is coarse: coordinates have \(decimals.counted("decimal")), which is steps of \(step) m"
                + (decimals < 4 ? "; if a spreadsheet has saved it, use the original file" : ""))
    }
}
