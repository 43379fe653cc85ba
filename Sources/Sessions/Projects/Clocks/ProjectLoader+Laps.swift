import Geometry
import Platform
import Settings
import Support
import Tracks

extension ProjectLoader {
    /// The laps of a whole log, on its own clock. `course` is the way that the line is crossed, where another log has
    /// told. Nil without `laps.line`.
    package func laps(of log: PlacedLog, in settings: SceneSettings, course: Angle? = nil) -> Laps? {
        guard settings.lapLine != nil else { return nil }
        var part = SceneSettings()
        (part.lapLine, part.placement, part.filter) = (settings.lapLine, settings.placement, settings.filter)
        return cache.result(of: LapsOfLog(track: log.filtered, settings: part, course: course), slot: "\(log.role)")
            .value
    }

    /// Each driver's motion during a span of the scene's clock, with its lap repeated where it picks one.
    func trajectories(
        of logs: [PlacedLog], settings: SceneSettings, rider: Rider, during span: ClosedRange<Instant>
    ) throws -> [(trajectory: any Trajectory, notes: [Note])] {
        try zip(settings.drivers, logs).map { driver, log in
            let span = span.lowerBound - .seconds(driver.trail)...span.upperBound
            let own = driver.lap.flatMap { _ in self.laps(of: rider, in: settings, before: span.lowerBound) }
            guard let choice = driver.lap, let laps = self.laps(of: log, in: settings, course: own?.course) else {
                let part = smoothed(log, during: span, in: settings)
                return (part.trajectory, part.notes)
            }
            let lap = try laps.lap(choice, for: driver.name, in: log.path)
            // A number of seconds still delays the ghost, as a handicap.
            let delay =
                if case .seconds(let seconds) = driver.offset { TimeSpan.seconds(seconds) } else { TimeSpan.zero }
            let crossings = (own?.crossings ?? []).map { $0 + (rider.log?.offset ?? .zero) }
            // The ghost is never farther into its lap than the time since the crossing that is in force as the span begins.
            let earliest = crossings.last { $0 <= span.lowerBound } ?? crossings.first ?? span.lowerBound
            let (start, played) = (lap.start - delay, span.moved(by: lap.start - delay - earliest))
            let part = smoothed(log, during: min(start, played.lowerBound)...played.upperBound, in: settings)
            guard let ghost = Retimed(part.own, from: start, at: crossings) else {
                throw Failure(
                    "\(SettingKey.driver(driver.name, "lap"))",
                    "the rider never crosses laps.line; move that point onto the rider's track")
            }
            let note = Note.note("\(driver.name) repeats its lap \(lap.number), of \(lap.duration.lapTime)")
            return (ghost, [note] + part.notes)
        }
    }

    /// The rider's laps around the video, or all of them when it takes that to find the last crossing before a time.
    private func laps(of rider: Rider, in settings: SceneSettings, before time: Instant) -> Laps? {
        guard let log = rider.log, let part = rider.smoothed, let line = settings.lapLine else { return nil }
        let near = cache.result(of: LapsOfPart(part: part.cached, line: line)).value
        let isWhole = part.own.track.fixes.count == log.track.fixes.count
        let before = time - log.offset
        let isRecent = near.crossings.contains(where: (before - .longestGap...before).contains)
        return isWhole || isRecent ? near : laps(of: log, in: settings)
    }
}

private struct LapsOfLog: LoadingStep {
    let track: Cached<Track>
    let settings: SceneSettings
    let course: Angle?

    func make() -> Laps? { Itinerary(track.value, settings: settings, course: course).laps }
}

private struct LapsOfPart: LoadingStep {
    let part: Cached<LoggedTrajectory>
    let line: Coordinate

    func make() -> Laps { Laps(part.value, line: line) }
}

extension Laps {
    /// The one that a driver's `lap` key picks from the log at `path`.
    package func lap(_ choice: DriverSettings.Lap, for driver: String, in path: String) throws(Failure) -> Lap {
        let picked = if case .number(let number) = choice { whole.first { $0.number == number } } else { best }
        if let picked { return picked }
        let advice = whole.isEmpty ? "check that it is [latitude, longitude]" : "pick one of those, or \"best\""
        throw Failure(
            "\(SettingKey.driver(driver, "lap"))",
            "\(path) has \(whole.count.counted("whole lap")) through laps.line; \(advice)")
    }
}

extension TimeSpan {
    /// The span as on a timing screen: `1:32.407`.
    package var lapTime: String {
        let milliseconds = Int((microseconds + 500) / 1000)
        return
            "\(milliseconds / 60000):\((milliseconds / 1000 % 60).padded(to: 2)).\((milliseconds % 1000).padded(to: 3))"
    }
}
