import Settings
import Support

/// A timing sheet: each whole lap with its sectors and top speed, measured against the best.
package struct LapSheet: Sendable {
    package struct Row: Sendable {
        package let trace: LapTrace
        package let comparison: LapComparison
        /// They add up to the lap's time.
        package let sectors: [TimeSpan]
        /// Metres a second.
        package let topSpeed: Double

        package var lap: Laps.Lap { trace.lap }
    }

    package let laps: Laps
    /// The best lap, or the quickest where all go through the pits.
    package let reference: LapTrace
    /// The seconds into `reference` at which each sector but the last ends: at the file's splits, else at each third.
    package let splits: [Double]
    package let rows: [Row]

    /// Nil for a log with no whole lap.
    package init?(_ laps: Laps, of track: Track, settings: SceneSettings) {
        func motion(_ lap: Laps.Lap) -> LoggedTrajectory {
            let near = track.fixes.indices(within: .seconds(20), of: lap.start...lap.end, by: \.time)
            return LoggedTrajectory(
                track.keeping(RangeSet(near)), placement: settings.placement, filter: settings.filter)
        }
        guard let best = laps.best ?? laps.whole.min(by: { $0.duration < $1.duration }),
            let reference = LapTrace(best, of: motion(best))
        else { return nil }
        let named = laps.splits.compactMap { reference.sample(nearest: $0)?.elapsed }.sorted()
            .filter { $0 > 0.5 && $0 < best.duration.seconds - 0.5 }
        let thirds = [1.0, 2].map { reference.sample(atDistance: reference.length * $0 / 3).elapsed }
        let splits = named.isEmpty ? thirds : named
        (self.laps, self.reference, self.splits) = (laps, reference, splits)
        rows = laps.whole.compactMap { lap in
            let own = motion(lap)
            guard let trace = LapTrace(lap, of: own) else { return nil }
            let comparison = LapComparison(own, during: lap.start...lap.end, isWhole: true, with: reference)
            let passed = splits.map { comparison.time(toMatch: $0).map(TimeSpan.seconds) ?? lap.duration }
            let logged = own.track.fixes.filter { (lap.start...lap.end).contains($0.time) }.compactMap(\.speed)
            let smoothed = trace.samples.filter { (0...lap.duration.seconds).contains($0.elapsed) }.map(\.speed)
            return Row(
                trace: trace, comparison: comparison, sectors: zip(passed + [lap.duration], [.zero] + passed).map(-),
                topSpeed: logged.max() ?? smoothed.max() ?? 0)
        }
    }

    /// The quickest time in each sector, outside laps through the pits. Empty when every lap is one.
    package var idealSectors: [TimeSpan] {
        let clean = rows.filter { !$0.lap.isThroughPits }
        return (0...splits.count).compactMap { sector in clean.map { $0.sectors[sector] }.min() }
    }
}
