import Settings
import Support
import Tracks
import World

// Selects a lap. If the requested lap does not exist, explains to the user which laps do exist.
extension Laps {
    package func lap(_ choice: DriverSettings.Lap) -> Lap? {
        guard case .number(let number) = choice else { return best }
        return (whole + discarded).first { $0.number == number }
    }

    /// Returns a message for a user who asked for a lap that the log lacks. The message lists the log's laps, or
    /// explains why there are none. `isShared` is true when the start line comes from another log.
    package static func offer(_ laps: Laps?, in log: PlacedLog, settings: SceneSettings, isShared: Bool = false)
        -> String
    {
        let (path, range) = (log.path, log.track.range)
        let stated = settings.lapFinish == nil ? "through laps.line" : "from laps.line to laps.finish"
        if let laps, !laps.whole.isEmpty {
            let count = laps.whole.count.counted("whole lap") + (settings.lapLine == nil ? "" : " " + stated)
            let advice =
                laps.best == nil
                ? "each goes through the pits, by a short cut or the other way round, so pick one by its number"
                : "pick one of those, or \"best\""
            return "\(path) has \(count): \(numbers(of: laps.whole)); \(advice)"
        }
        if let laps {
            let crossed = laps.crossings.count.counted("time")
            let longest = laps.omissions.filter { $0.reason != .beforeLine }.max { $0.length < $1.length }
            let reason = longest.map { ", and then drives \($0.length.fixed(0)) m \(laps.spoken($0))" } ?? ""
            if settings.lapLine == nil {
                return "\(path) has no whole lap: it crosses the start line \(crossed)\(reason)"
            }
            let advice = laps.finish == nil ? "; for a hill climb or an autocross, set laps.finish too" : ""
            return "\(path) has 0 whole laps \(stated); its log crosses laps.line \(crossed)\(reason)\(advice)"
        }
        if settings.lapLine != nil {
            return
                "\(path) has 0 whole laps \(stated); it never crosses laps.line, so check that this is [latitude, longitude]"
        }
        if isShared { return "\(path) never crosses the rider's start line; check that both logs are of one circuit" }
        return
            "\(path) has no whole lap: in its \((range.upperBound - range.lowerBound).spoken) it passes no timer's mark, "
            + "and never comes round to where it has been; for a hill climb or an autocross, set laps.line and laps.finish"
    }

    /// Formats the laps' numbers as ranges, such as `1 to 4, 6`.
    static func numbers(of laps: [Lap]) -> String {
        let runs: [String] = laps.runs { $0.number + 1 == $1.number }.map { run in
            let (first, last) = (laps[run.lowerBound].number, laps[run.upperBound - 1].number)
            return first == last ? "\(first)" : "\(first) to \(last)"
        }
        return runs.joined(separator: ", ")
    }
}

extension Project {
    /// Returns the video times at which one of the rider's laps begins and ends. Here `best` means the best lap that
    /// was filmed. The project must come from a loader that looked for laps (see `alwaysFindsLaps`).
    package func videoTimes(of choice: DriverSettings.Lap) throws(Failure)
        -> (number: Int, from: TimeSpan, to: TimeSpan, note: Note)
    {
        guard let log = rider.log else { throw Failure("the rider has no log, and so no laps; give one with --rider") }
        guard let laps = scene.dashboard.laps, let named = laps.lap(choice) else {
            throw Failure(Laps.offer(scene.dashboard.laps, in: log, settings: settings))
        }
        let lap = choice == .best ? laps.best(where: isFilmed) ?? named : named
        let (from, to) = (scene.clock.videoTime(at: lap.start), scene.clock.videoTime(at: lap.end))
        guard isFilmed(lap) else {
            let filmed = laps.whole.filter(isFilmed)
            let held =
                filmed.isEmpty
                ? "no whole lap; check video.start and video.offset"
                : "\(filmed.count == 1 ? "lap" : "laps") \(Laps.numbers(of: filmed))"
            let pause = scene.clock.pauses.first { $0.missed.contains(lap.start) || $0.missed.contains(lap.end) }
            let place =
                pause.map { "reaches into its pause at \($0.videoTime.seconds.fixed(1)) s" }
                ?? "runs from \(from.seconds.fixed(1)) to \(to.seconds.fixed(1)) s of its \(video.duration.seconds.fixed(1)) s"
            throw Failure("the video does not cover lap \(lap.number), which \(place); it covers \(held)")
        }
        var note =
            "lap \(lap.number), of \(lap.duration.lapTime), starts \(max(from, .zero).seconds.fixed(2)) s into the video"
        if lap != named { note += "; it is the best that was filmed, and lap \(named.number) is the log's best" }
        return (lap.number, max(from, .zero), min(to, video.duration), .note(note))
    }

    /// Whether the video covers both ends of a lap. Half a second may be missing at each end, because a video that was
    /// trimmed to the lap can be slightly short.
    package func isFilmed(_ lap: Laps.Lap) -> Bool {
        isFilmed(at: lap.start + Self.lapSlack) && isFilmed(at: lap.end - Self.lapSlack)
    }

    /// Whether the video has a frame for an instant on the scene's clock.
    package func isFilmed(at instant: Instant) -> Bool {
        let time = scene.clock.videoTime(at: instant)
        // If the instant falls in a pause of the video, `videoTime` returns a frame that was filmed later. `lateness`
        // is then large, and the instant is treated as not filmed.
        let lateness: TimeSpan = scene.clock.instant(at: time) - instant
        return time >= .zero && time <= video.duration && lateness < Self.lapSlack
    }

    private static let lapSlack = TimeSpan.seconds(0.5)
}

extension LapSheet {
    /// Returns the row of the chosen lap, or nil if the log has no such complete lap.
    package func row(_ choice: DriverSettings.Lap) -> Row? {
        let wanted = laps.lap(choice)
        return rows.first { $0.lap == wanted }
    }
}

extension LapReport {
    /// Compares one of the rider's laps with any lap. `circuit` is the rider's circuit in that lap's direction.
    /// `driver` is whose the other lap is, or nil if it is the rider's. Throws if the laps cannot be compared.
    package static func comparing(
        _ row: LapSheet.Row, with other: LapSheet.Row, of driver: String?, on circuit: Circuit?
    )
        throws(Failure) -> LapReport
    {
        let laps = "lap \(row.lap.number) and \(driver.map { "\($0)'s " } ?? "")lap \(other.lap.number)"
        guard row.lap.isReversed == other.lap.isReversed else {
            throw Failure("\(laps) run opposite ways round, so they cannot be compared")
        }
        guard let report = circuit.flatMap({ LapReport(row, against: other, on: $0) }) else {
            throw Failure("\(laps) do not follow the same road, so they cannot be compared")
        }
        return report
    }
}
