import Settings
import Support

/// A timing sheet: each whole lap with its path and top speed, and the lap that it is measured against.
package struct LapSheet: Sendable {
    package struct Row: Sendable {
        package let trace: LapTrace
        /// The lap's highest speed, in metres a second.
        package let topSpeed: Double
        /// The usual time between the log's fixes.
        let interval: TimeSpan

        package var lap: Laps.Lap { trace.lap }
    }

    /// This much of the log before and after a lap is smoothed along with the lap, so that the smoother has settled at
    /// the lap's ends.
    private static let margin = TimeSpan.seconds(20)

    package let laps: Laps
    /// One row for each whole lap. There is at least one.
    package private(set) var rows: [Row] = []
    /// The index of the reference lap's row for each direction. The key is the lap's `isReversed`.
    private var references: [Bool: Int] = [:]

    /// Nil for a log with no whole lap.
    package init?(_ laps: Laps, of track: Track, settings: SceneSettings) {
        self.laps = laps
        let rows: [Row] = laps.whole.compactMap { lap in
            let near = track.fixes.indices(within: Self.margin, of: lap.start...lap.end, by: \.time)
            let own = LoggedTrajectory(
                track.keeping(RangeSet(near)), placement: settings.placement, filter: settings.filter)
            guard let trace = LapTrace(lap, of: own) else { return nil }
            let logged = own.track.fixes.filter { (lap.start...lap.end).contains($0.time) }.compactMap(\.speed)
            let smoothed = trace.samples.filter { (0...lap.duration.seconds).contains($0.elapsed) }.map(\.speed)
            // Some loggers write zero for a speed that they do not measure.
            let topSpeed = logged.filter { $0 > 0 }.max() ?? smoothed.max() ?? 0
            return Row(trace: trace, topSpeed: topSpeed, interval: track.usualInterval)
        }
        guard !rows.isEmpty else { return nil }
        self.rows = rows
        for index in rows.indices.sorted(by: { Self.ranks(rows[$0].lap, before: rows[$1].lap) }).reversed() {
            references[rows[index].lap.isReversed] = index
        }
    }

    /// The lap that the others are compared with. It is the quickest clean lap, or the quickest lap if none is clean.
    package var reference: Row { rows[references[false] ?? references[true] ?? 0] }

    /// The reference lap among those driven in the same direction as `lap`. Nil if there is none.
    package func reference(for lap: Laps.Lap) -> Row? { references[lap.isReversed].map { rows[$0] } }

    /// The best lap in the same direction as `lap`, other than `lap` itself. Nil if there is none.
    package func best(besides lap: Laps.Lap) -> Row? {
        rows.filter { $0.lap != lap && $0.lap.isReversed == lap.isReversed }.min { Self.ranks($0.lap, before: $1.lap) }
    }

    /// The quickest time in each sector, among the clean laps in the usual direction. Empty if there is no such lap.
    package var idealSectors: [TimeSpan] {
        let clean = rows.map(\.lap).filter { $0.isClean && !$0.isReversed }
        let quickest = (0...laps.splits.count).compactMap { sector in clean.compactMap { $0.sectors[sector] }.min() }
        return quickest.count > laps.splits.count ? quickest : []
    }

    /// Whether `lap` is the better of two laps. A clean lap is better than any that is not.
    static func ranks(_ lap: Laps.Lap, before other: Laps.Lap) -> Bool {
        lap.isClean == other.isClean ? lap.duration < other.duration : lap.isClean
    }
}
