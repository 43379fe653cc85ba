import Geometry
import LogFormats
import Settings
import Support
import Tracks

extension ProjectLoader {
    /// Returns the laps of a whole log, on the log's own clock, or nil if the log crosses no start line. If `other` is
    /// given, the laps are timed at the same start line as `other`.
    package func laps(of log: PlacedLog, in settings: SceneSettings, beside other: Laps? = nil) -> Laps? {
        var part = SceneSettings()
        (part.lapLine, part.lapFinish) = (settings.lapLine, settings.lapFinish)
        (part.placement, part.filter) = (settings.placement.ofWholeLog, settings.filter)
        let step = LapFinding(track: log.filtered, marks: log.log.timerMarks, settings: part, other: other)
        return cache.result(of: step, slot: "\(log.role) \(other == nil)").value
    }

    /// Returns the lap that a driver's `lap` key selects, together with all the laps in the driver's log.
    package func lap(
        _ choice: DriverSettings.Lap, of log: PlacedLog, for driver: String, in settings: SceneSettings,
        beside other: Laps? = nil
    ) throws(Failure) -> (lap: Laps.Lap, laps: Laps) {
        let laps = laps(of: log, in: settings, beside: other)
        guard let laps, let lap = laps.lap(choice) else {
            let reason = Laps.offer(laps, in: log, settings: settings, isShared: other != nil)
            throw Failure("\(SettingKey.driver(driver, "lap"))", reason)
        }
        return (lap, laps)
    }

    /// Returns the rider's laps, on the clock of the rider's log, or nil if the scene does not need them. If no laps
    /// are found in the rider's log alone, the start line of the first ghost is used.
    func riderLaps(_ rider: Rider, drivers: [PlacedLog], in settings: SceneSettings) -> Laps? {
        let ghost = zip(settings.drivers, drivers).first { $0.0.lap != nil }?.1
        let isUsed = ghost != nil || settings.lapLine != nil || [.lap, .delta].contains(where: settings.hud.hasGauge)
        guard let log = rider.log, isUsed || alwaysFindsLaps else { return nil }
        let own = laps(of: log, in: settings)
        guard own == nil, let theirs = ghost.flatMap({ laps(of: $0, in: settings) }) else { return own }
        return laps(of: log, in: settings, beside: theirs)
    }

    /// Returns each driver's motion during `span`, which is on the scene's clock. A driver whose `lap` key is set
    /// repeats that lap.
    func trajectories(
        of logs: [PlacedLog], settings: SceneSettings, rider: Rider, laps own: Laps?, during span: ClosedRange<Instant>
    ) throws -> [(trajectory: any Trajectory, gaps: LapGaps?, notes: [Note])] {
        try zip(settings.drivers, logs).map { driver, log in
            let span = span.lowerBound - .seconds(driver.trail)...span.upperBound + .seconds(driver.ahead)
            guard let choice = driver.lap else {
                let part = motion(ofDriver: log, during: span, in: settings)
                return (part.trajectory, nil, part.notes)
            }
            let (lap, laps) = try self.lap(choice, of: log, for: driver.name, in: settings, beside: own)
            // A numeric `offset` also applies to a ghost. It delays the ghost's start, as a handicap.
            let delay = driver.delay
            let focus = settings.lapFocus.flatMap { own?.lap($0) }
            let crossings = (focus.map { [$0.start] } ?? own?.crossings ?? []).map { $0 + (rider.log?.offset ?? .zero) }
            // Smooth only the part of the log that the ghost can reach. The ghost restarts at each of the rider's
            // crossings, so it cannot have driven for longer than the time since the last crossing before `span`.
            let earliest = crossings.last { $0 <= span.lowerBound } ?? crossings.first ?? span.lowerBound
            // The head start moves only the drawn car. The gaps below do not include it.
            let start = lap.start - delay + .seconds(driver.lead)
            let played = span.moved(by: start - earliest)
            let needed = min(start, lap.start, played.lowerBound)...max(played.upperBound, lap.end)
            let part = smoothed(log, during: needed, in: settings)
            let endless = EndlessLap(part.own, lap: lap, isCircuit: laps.finish == nil)
            guard let own, let ghost = Retimed(endless, from: start, at: crossings) else {
                let reason =
                    settings.lapLine == nil
                    ? "the rider never crosses the start line of \(log.path); check that both logs are of one circuit"
                    : "the rider never crosses laps.line; move that point onto the rider's track"
                throw Failure("\(SettingKey.driver(driver.name, "lap"))", reason)
            }
            var gaps = gaps(of: rider, laps: own, to: lap, in: part, shift: driver.shift, slot: "\(log.role)")
            gaps?.delay = delay
            let note = Note.note("\(driver.name) repeats its lap \(lap.number), of \(lap.duration.lapTime)")
            return (ghost, gaps, [note] + part.notes)
        }
    }

    /// Returns the time gaps between `lap` and each of the rider's laps during or near the video. `part` is the
    /// smoothed log that contains the whole of `lap`.
    func gaps(of rider: Rider, laps: Laps, to lap: Laps.Lap, in part: SmoothedLog, shift: Vector2, slot: String)
        -> LapGaps?
    {
        guard let own = rider.smoothed else { return nil }
        let step = LapComparing(rider: own.cached, laps: laps, other: part.cached, lap: lap, shift: shift)
        var gaps = cache.result(of: step, slot: slot).value
        gaps?.offset = own.offset
        return gaps
    }
}

private struct LapFinding: LoadingStep {
    let track: Cached<Track>
    let marks: TimerMarks
    let settings: SceneSettings
    let other: Laps?

    func make() -> Laps? {
        let finder = LapFinder(track.value, marks: marks, settings: settings)
        return other.map(finder.laps(sharing:)) ?? finder.laps()
    }
}

private struct LapComparing: LoadingStep {
    let rider: Cached<LoggedTrajectory>
    let laps: Laps
    let other: Cached<LoggedTrajectory>
    let lap: Laps.Lap
    let shift: Vector2

    func make() -> LapGaps? {
        LapTrace(lap, of: other.value).map { LapGaps(rider.value, laps: laps, against: $0, shift: shift) }
    }
}
