import Geometry
import Support
import Tracks

/// A gauge of the current lap's number and running time. Below them are the last lap's time and the best time so far.
struct LapGauge {
    static let size = Vector2(340, 156)

    private var title = "LAP " + GaugeFace.blank
    private var running: TimeSpan?
    private var last: Laps.Lap?
    private var best: Laps.Lap?

    init(_ laps: Laps?, at time: Instant) {
        guard let laps else { return }
        let done = laps.whole.prefix { $0.end <= time }
        let isReversed = (laps.lap(at: time) ?? done.last)?.isReversed
        last = done.last
        best = done.filter { $0.isClean && $0.isReversed == isReversed }.min { $0.duration < $1.duration }
        let start = laps.crossings[..<laps.crossings.partitionPoint { $0 > time }].last
        if let lap = laps.lap(at: time) {
            (title, running) = ("LAP \(lap.number)", time - lap.start)
        } else if let last, start == last.start {
            // Keep displaying the last lap's time after a finish, or while the car waits at the line.
            (title, running) = ("LAP \(last.number)", last.duration)
        } else if let start, time - start < (last?.duration ?? .longestGap) * 3 {
            // If the log ends before this lap is completed, the lap has no number, so only its running time is
            // displayed.
            running = time - start
        } else {
            title = "OUT LAP"
        }
    }

    func shapes(on face: GaugeFace) -> [FlatShape] {
        let rule = face.lines([[Vector2(20, 76), Vector2(320, 76)]], GaugeFace.groove, width: 2)
        let fixed: [FlatShape] = [
            face.plate, rule,
            face.text(title, 20, 40, size: running == nil || title.count < 7 ? 26 : 22, color: GaugeFace.accent),
            face.caption("LAST", 20, 101), face.caption("BEST", 20, 131),
            face.text(
                last?.duration.lapTime ?? GaugeFace.blank, 320, 101, size: 23, .right,
                color: last != nil && last == best ? GaugeFace.gain : .white),
            face.text(best?.duration.lapTime ?? GaugeFace.blank, 320, 131, size: 23, .right),
        ]
        // The running time is truncated to hundredths of a second. Rounding could put it ahead of the true time.
        let clock = running.map { String($0.lapTime.dropLast()) } ?? GaugeFace.blank
        return [.group(fixed), face.text(clock, 320, 40, size: clock.count > 7 ? 38 : 44, .right)]
    }
}
