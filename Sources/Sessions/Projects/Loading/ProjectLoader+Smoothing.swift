import Settings
import Support
import Tracks

extension ProjectLoader {
    /// Smooths the part of a log that is needed during `span`, which is on the scene's clock. `purpose` names the cache
    /// slot, so that different parts of one log can be cached at the same time.
    package func smoothed(
        _ log: PlacedLog, during span: ClosedRange<Instant>, in settings: SceneSettings, for purpose: String = "video"
    ) -> SmoothedLog {
        let wanted = log.track.fixes.indices(neededDuring: span.moved(by: .zero - log.offset), by: \.time)
        let step = Smoothing(
            track: log.filtered, wanted: wanted, placement: settings.placement.ofWholeLog, filter: settings.filter)
        let own = cache.result(of: step, slot: "\(log.role) for \(purpose)")
        return SmoothedLog(
            cached: own, offset: log.offset, notes: log.log.notes + own.value.notes.map { $0.about(log.path) })
    }
}

private struct Smoothing: LoadingStep {
    let track: Cached<Track>
    let wanted: Range<Int>
    let placement: PlacementSettings
    let filter: FilterSettings

    func make() -> LoggedTrajectory {
        LoggedTrajectory(track.value.excerpt(wanted), placement: placement, filter: filter)
    }
}

extension Array {
    /// Returns the indices of the readings that can affect the frames in `span`. The readings must be sorted by time.
    /// The range has a margin at each end: several minutes to find gaps in the log, and one more minute for the filters
    /// to settle.
    func indices(neededDuring span: ClosedRange<Instant>, by time: (Element) -> Instant) -> Range<Int> {
        // Round the ends outward to multiples of two minutes, so that a small change of the clock usually selects the
        // same readings and the cached result can be reused.
        func rounded(_ instant: Instant, _ rule: FloatingPointRoundingRule) -> Instant {
            Instant(unixSeconds: (instant.unixSeconds / 120).rounded(rule) * 120)
        }
        let steps = rounded(span.lowerBound, .down)...rounded(span.upperBound, .up)
        return indices(within: .longestGap + .seconds(60), of: steps, by: time)
    }
}
