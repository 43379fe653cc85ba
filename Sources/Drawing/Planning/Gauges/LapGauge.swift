import Geometry
import Support
import Tracks

/// A gauge of the current lap's number and running time. Below them are the last lap's time, the best time so far, and
/// what each sector gained or lost.
struct LapGauge {
    static let size = Vector2(340, 200)
    /// A lap's sectors stay on the gauge for this long into the next lap. Otherwise the last sector would never show.
    private static let linger = TimeSpan.seconds(4)
    /// The gauge has room for this many sectors. If a lap has more, the latest are shown.
    private static let mostSectors = 3

    private var title = "LAP " + GaugeFace.blank
    private var running: TimeSpan?
    private var last: Laps.Lap?
    private var best: Laps.Lap?
    /// The lap of `laps.focus`, once it is over.
    private var result: Laps.Lap?
    /// The lap whose sectors are shown, and the time that has passed since it began.
    private var timed: (lap: Laps.Lap, elapsed: TimeSpan)?
    private var sectorCount = 0
    private let reference: Laps.Lap?

    /// The sectors are compared with those of `reference`.
    init(_ dashboard: Dashboard, against reference: Laps.Lap?, at now: Instant) {
        self.reference = reference
        guard let laps = dashboard.laps else { return }
        let time = dashboard.focus.map { now.clamped(to: $0.start...$0.end) } ?? now
        let done = laps.whole.prefix { $0.end <= time }
        let current = dashboard.focus ?? laps.lap(at: time)
        let isReversed = (current ?? done.last)?.isReversed
        (last, sectorCount) = (done.last, laps.splits.count + 1)
        best = done.filter { $0.isClean && $0.isReversed == isReversed }.min { $0.duration < $1.duration }
        let start = laps.crossings[..<laps.crossings.partitionPoint { $0 > time }].last
        var shown = current
        if let current {
            (title, running) = ("LAP \(current.number)", time - current.start)
            result = time == current.end ? current : nil
        } else if let last, start == last.start {
            // Keep displaying the last lap's time after a finish, or while the car waits at the line.
            (title, running, shown) = ("LAP \(last.number)", last.duration, last)
        } else if let start, time - start < (last?.duration ?? .longestGap) * 3 {
            // If the log ends before this lap is completed, the lap has no number, so only its running time is
            // displayed.
            running = time - start
        } else {
            title = "OUT LAP"
        }
        if dashboard.focus == nil, let last, time - last.end < Self.linger { shown = last }
        timed = shown.map { ($0, time - $0.start) }
    }

    func shapes(on face: GaugeFace) -> [FlatShape] {
        let rule = face.lines([[Vector2(20, 76), Vector2(320, 76)]], GaugeFace.groove, width: 2)
        var second = (
            name: "LAST", text: last?.duration.lapTime ?? GaugeFace.blank,
            color: last != nil && last == best ? GaugeFace.gain : Color.white
        )
        if let result, let rival = rival(of: result) {
            let gap = result.duration - rival.duration
            second = ("GAP", gap.signed(places: 3), GaugeFace.color(ofGap: gap))
        }
        let fixed: [FlatShape] = [
            face.plate, rule,
            face.text(title, 20, 40, size: running == nil || title.count < 7 ? 26 : 22, color: GaugeFace.accent),
            face.caption(second.name, 20, 101), face.caption("BEST", 20, 131),
            face.text(second.text, 320, 101, size: 23, .right, color: second.color),
            face.text(best?.duration.lapTime ?? GaugeFace.blank, 320, 131, size: 23, .right),
        ]
        // The running time is truncated to hundredths of a second. Rounding could put it ahead of the true time.
        let clock = result?.duration.lapTime ?? running.map { String($0.lapTime.dropLast()) } ?? GaugeFace.blank
        return [.group(fixed + sectors(on: face)), face.text(clock, 320, 40, size: clock.count > 7 ? 38 : 44, .right)]
    }

    /// The lap to compare `lap` with. Nil if the reference is that same lap, or runs the other way round.
    private func rival(of lap: Laps.Lap) -> Laps.Lap? {
        guard let reference, reference.isReversed == lap.isReversed else { return nil }
        return reference.number == lap.number && reference.duration == lap.duration ? nil : reference
    }

    /// Draws a cell for each sector. A sector that has ended shows its gain or loss, or its time if there is nothing to
    /// compare it with.
    private func sectors(on face: GaugeFace) -> [FlatShape] {
        let times = timed?.lap.sectors ?? []
        let ended = timed.map { $0.lap.sectorsEnded(after: $0.elapsed) } ?? 0
        let theirs = timed.flatMap { rival(of: $0.lap) }?.sectors ?? []
        let count = min(sectorCount, Self.mostSectors)
        let first = max(min(ended + 1, sectorCount) - count, 0)
        return (0..<count).flatMap { cell -> [FlatShape] in
            let (index, width) = (first + cell, 306 / Double(count))
            let (left, middle) = (20 + width * Double(cell), 17 + width * (Double(cell) + 0.5))
            let plate = face.bar(from: left, to: left + width - 6, y: 169, height: 32, GaugeFace.groove)
            guard index < ended, let time = times[index] else {
                return [plate, face.caption("S\(index + 1)", middle, 169, size: 18, .centre)]
            }
            let gap: TimeSpan? = theirs.count == times.count ? theirs[index].map { time - $0 } : nil
            let text = gap?.signed(places: 2) ?? time.seconds.fixed(2)
            return [
                plate, face.text(text, middle, 169, size: 21, .centre, color: GaugeFace.color(ofGap: gap ?? .zero)),
            ]
        }
    }
}

extension Laps.Lap {
    /// The number of sectors that have ended by `elapsed` into the lap. A missed split leaves a sector without a time,
    /// so a sector's end is counted from the lap's start, or else back from the lap's end.
    fileprivate func sectorsEnded(after elapsed: TimeSpan) -> Int {
        func total(_ part: ArraySlice<TimeSpan?>) -> TimeSpan? {
            part.contains { $0 == nil } ? nil : part.compactMap { $0 }.reduce(.zero, +)
        }
        let latest = sectors.indices.last { index in
            let end = total(sectors[...index]) ?? total(sectors[(index + 1)...]).map { duration - $0 }
            return end.map { $0 <= elapsed } ?? false
        }
        return latest.map { $0 + 1 } ?? 0
    }
}
