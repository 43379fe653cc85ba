import Geometry
import Settings
import Support

/// A log's fixes after filtering, divided into stretches that have no gaps.
package struct Track: Sendable {
    /// The fixes in order of time. There is at least one. Each `heading` is from true north.
    package internal(set) var fixes: [Fix]
    /// The index ranges of the unbroken parts of `fixes`. A new range begins after a gap longer than `filter.gap`, or
    /// after an impossible jump in position.
    package internal(set) var stretches: [Range<Int>] = []
    /// The median time between fixes. It is zero if there is only one fix.
    package let usualInterval: TimeSpan
    package private(set) var notes: [Note] = []

    /// `logged` is in order of time, with distinct times.
    package init(_ logged: [Fix], filter settings: FilterSettings = FilterSettings()) throws(Failure) {
        var filter = FixFilter(settings)
        // Avoid copying the fixes if none is dropped, because a day's fixes use 100 MB.
        let accurate = logged.allSatisfy(filter.isAccurate) ? logged : logged.filter(filter.isAccurate)
        let limit = "filter.accuracy (\(settings.accuracy.trimmed()) m)"
        guard !accurate.isEmpty else {
            throw Failure(logged.isEmpty ? "the log holds no fix" : "no fix is within \(limit); raise that key")
        }
        if accurate.count < logged.count {
            let dropped = (logged.count - accurate.count).counted("fix", "fixes")
            notes.append(.note("dropped \(dropped) with an accuracy that is negative or worse than \(limit)"))
        }

        let reach = Reach(accurate)
        fixes = reach.withoutStrays(accurate)
        if fixes.count < accurate.count {
            let dropped = (accurate.count - fixes.count).counted("fix", "fixes")
            notes.append(.warning("dropped \(dropped) impossibly far from the rest of the track"))
        }
        usualInterval = zip(fixes.dropFirst(), fixes).map { $0.time - $1.time }.median ?? .zero
        let gap = TimeSpan.seconds(settings.gap)
        stretches = fixes.runs { $1.time - $0.time <= gap && reach.allows($0, $1) }
        if usualInterval > gap {
            let advice = "so a moving car is hidden between them; raise that key"
            notes.append(.warning("fixes come every \(usualInterval.spoken), which is over filter.gap, \(advice)"))
        }

        for index in fixes.indices {
            let heading = filter.trueHeading(of: fixes[index])
            if heading != fixes[index].heading { fixes[index].heading = heading }
        }
        if filter.lackedDeclination { notes.append(FixFilter.declinationWarning) }
        if hasHeading { forgetUnsettledCompass() }
    }

    package var range: ClosedRange<Instant> { fixes[0].time...fixes[fixes.count - 1].time }

    /// Whether the log has only one fix. The vehicle is then treated as parked at that fix at all times.
    package var isTimeless: Bool { fixes.count == 1 }

    /// Whether any fix has a heading. This may scan all the fixes.
    package var hasHeading: Bool { fixes.contains { $0.heading != nil } }

    /// Whether most fixes have a heading, a pitch and a roll.
    package var hasFullAttitude: Bool {
        2 * fixes.count { $0.heading != nil && $0.pitch != nil && $0.roll != nil } > fixes.count
    }

    /// Removes the headings that were logged while the compass was still starting up. A compass reads exactly 0 until
    /// its first measurement, and may then report a poor accuracy for a while.
    private mutating func forgetUnsettledCompass() {
        var settled = fixes.firstIndex { $0.heading != nil && $0.heading != .zero } ?? fixes.count
        if settled < fixes.count {
            // If the first non-zero heading is near north, the zeros before it were probably real, so they are kept.
            if fixes[settled].heading?.signed.magnitude ?? .zero < .degrees(45) { settled = 0 }
        } else if fixes.allSatisfy({ abs(fixes[0].coordinate.offset(to: $0.coordinate).x) < 30 }) {
            settled = 0
        }
        if let usual = fixes.compactMap(\.headingAccuracy).median, usual > .zero {
            let warmUp = fixes[0].time + .seconds(10)
            let early = fixes.prefix { $0.time < warmUp && !(.zero...usual * 2).contains($0.headingAccuracy ?? .zero) }
            settled = max(settled, early.count)
        }
        for index in 0..<settled { fixes[index].heading = nil }
    }
}

/// The limit on how far a vehicle could really have moved between two fixes.
private struct Reach {
    /// The highest believable speed, in metres a second. It exceeds both any car's speed and this track's usual speed.
    private let speed: Double

    init(_ fixes: [Fix]) {
        let sampled = stride(from: 1, to: fixes.count, by: max(1, fixes.count / 1000))
        let usual = sampled.map {
            fixes[$0 - 1].coordinate.distance(to: fixes[$0].coordinate) / (fixes[$0].time - fixes[$0 - 1].time).seconds
        }
        speed = (3 * (usual.median ?? 0)).clamped(to: 150...1000)
    }

    func allows(_ a: Fix, _ b: Fix) -> Bool {
        // Allow at least one second of travel, because some loggers repeat a position for a second and then jump.
        let limit = speed * max((b.time - a.time).seconds, 1)
        let degrees =
            abs(a.coordinate.latitude - b.coordinate.latitude) + abs(a.coordinate.longitude - b.coordinate.longitude)
        return degrees * 112_000 <= limit || a.coordinate.distance(to: b.coordinate) <= limit
    }

    /// Drops short runs of fixes that are impossibly far from the longest run. Such fixes are often logged before the
    /// receiver has locked on to the satellites.
    func withoutStrays(_ fixes: [Fix]) -> [Fix] {
        let runs = fixes.runs(joinedWhere: allows)
        guard runs.count > 1, let main = runs.max(by: { $0.count < $1.count }) else { return fixes }
        func isLong(_ run: Range<Int>) -> Bool { run.count > 30 || run.count >= main.count }
        var (before, after) = ([main], [main])
        for run in runs.reversed() where run.upperBound <= main.lowerBound {
            if isLong(run) || allows(fixes[run.upperBound - 1], fixes[before[before.count - 1].lowerBound]) {
                before.append(run)
            }
        }
        for run in runs where run.lowerBound >= main.upperBound {
            if isLong(run) || allows(fixes[after[after.count - 1].upperBound - 1], fixes[run.lowerBound]) {
                after.append(run)
            }
        }
        return (before.reversed() + after.dropFirst()).flatMap { fixes[$0] }
    }
}

extension Array {
    /// Splits the array between each pair of neighbours for which `areJoined` is false, and returns the ranges of the
    /// pieces.
    package func runs(joinedWhere areJoined: (Element, Element) -> Bool) -> [Range<Int>] {
        guard !isEmpty else { return [] }
        let cuts = [0] + indices.dropFirst().filter { !areJoined(self[$0 - 1], self[$0]) } + [count]
        return zip(cuts, cuts.dropFirst()).map { $0..<$1 }
    }
}
