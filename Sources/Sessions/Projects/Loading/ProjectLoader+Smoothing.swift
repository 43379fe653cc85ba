import Settings
import Support
import Tracks

extension ProjectLoader {
    /// The part of a log that is needed during a span of the scene's clock. `purpose` keeps two parts of one log apart.
    package func smoothed(
        _ log: PlacedLog, during span: ClosedRange<Instant>, in settings: SceneSettings, for purpose: String = "video"
    ) -> SmoothedLog {
        let wanted = log.track.fixes.indices(neededDuring: span.moved(by: .zero - log.offset), by: \.time)
        let step = Smoothing(
            track: log.filtered, wanted: wanted, placement: settings.placement, filter: settings.filter)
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
    /// Of readings in order of time, those that frames in a span may depend on. A gap is sought some minutes either way,
    /// and a filter takes a minute more to settle.
    func indices(neededDuring span: ClosedRange<Instant>, by time: (Element) -> Instant) -> Range<Int> {
        // The ends move in long steps, so that a nudge of the clock finds the same readings in the cache.
        func rounded(_ instant: Instant, _ rule: FloatingPointRoundingRule) -> Instant {
            Instant(unixSeconds: (instant.unixSeconds / 120).rounded(rule) * 120)
        }
        let steps = rounded(span.lowerBound, .down)...rounded(span.upperBound, .up)
        return indices(within: .longestGap + .seconds(60), of: steps, by: time)
    }
}
