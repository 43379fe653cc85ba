import Geometry
import Platform
import Settings
import Support
import Tracks

extension ProjectLoader {
    /// The laps of a log, on its own clock. `course` is the way that the line is crossed, where another log has told.
    package func laps(of log: PlacedLog, line: Coordinate, course: Angle? = nil) -> Laps {
        cache.value("laps \(log.path)", .init(log.identity, line, course)) { Laps(log.own, line: line, course: course) }
    }

    /// Each driver's motion on the scene's clock, with its lap repeated where it picks one. Fills in the logs' laps.
    func trajectories(of logs: inout [PlacedLog], settings: SceneSettings, rider: PlacedLog?, notes: inout [Note])
        throws -> [any Trajectory]
    {
        guard let line = settings.lapLine else { return logs.map(\.trajectory) }
        let riderLaps = rider.map { laps(of: $0, line: line) }
        let crossings = (riderLaps?.crossings ?? []).map { $0 + (rider?.offset ?? .zero) }
        for index in logs.indices { logs[index].laps = laps(of: logs[index], line: line, course: riderLaps?.course) }

        return try zip(settings.drivers, logs).map { driver, log in
            guard let choice = driver.lap, let laps = log.laps else { return log.trajectory }
            let key = SettingKey.driver(driver.name, "lap")
            let lap = try laps.lap(choice, for: driver.name, in: log.path)
            // A number of seconds still delays the ghost, as a handicap.
            let delay =
                if case .seconds(let seconds) = driver.offset { TimeSpan.seconds(seconds) } else { TimeSpan.zero }
            guard let ghost = Retimed(log.own, from: lap.start - delay, at: crossings) else {
                throw Failure("\(key)", "the rider never crosses laps.line; move that point onto the rider's track")
            }
            notes.append(.note("\(driver.name) repeats its lap \(lap.number), of \(lap.duration.lapTime)"))
            return ghost
        }
    }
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
    /// As on a timing screen: `1:32.407`.
    package var lapTime: String {
        let milliseconds = Int((microseconds + 500) / 1000)
        return
            "\(milliseconds / 60000):\((milliseconds / 1000 % 60).padded(to: 2)).\((milliseconds % 1000).padded(to: 3))"
    }
}
