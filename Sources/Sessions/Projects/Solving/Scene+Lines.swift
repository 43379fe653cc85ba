import Alignment
import Geometry
import Planning
import Settings
import Support
import Tracks
import World

extension Scene {
    /// Gives each driver the correction that its `line`, its marks and the camera solve call for. Returns warnings.
    mutating func correctDrivers(from sources: SceneSources, solve: CameraSolve?) -> [Note] {
        let (range, track, rider) = (sources.timeRange, cameraTrack, rider)
        let places = (0...100).lazy.compactMap {
            track.camera(at: range.lowerBound + (range.upperBound - range.lowerBound) * (Double($0) / 100)).position
        }
        guard let frame = places.first.map({ LocalFrame(origin: $0.coordinate) }) else { return [] }
        let lines = drivers.map { $0.settings.line ?? ($0.settings.lap == nil ? .logged : .matched) }
        let way = lines.allSatisfy { $0 == .logged } ? nil : Way(of: track, during: range, in: frame)
        /// How far the solve moved the camera from the rider's logged place. Outside the video, the nearest is held.
        func cameraMove(at time: Instant) -> Vector2 {
            let time = time.clamped(to: range)
            guard let logged = rider.whereabouts(at: time).pose, let solved = track.camera(at: time).position else {
                return .zero
            }
            return logged.coordinate.offset(to: solved.coordinate)
        }

        var notes: [Note] = []
        for (index, driver) in drivers.enumerated() {
            let (log, marks) = (sources.driverLogs[index], sources.marks.filter { $0.driver == driver.name })
            let isOwnLog =
                log.path == sources.rider.log?.path && log.track.range == sources.rider.log?.track.range
                && log.track.fixes[0] == sources.rider.log?.track.fixes[0]
            let delay = log.offset - (sources.rider.log?.offset ?? .zero)
            // Receivers that run side by side share much of their error. So does the solve's own drift, which is all of
            // the camera's move where the rider's log is good.
            let isAlongside = abs(delay.seconds) < 2 && !log.track.isTimeless
            let share =
                driver.settings.lap != nil
                ? nil : solve.flatMap { isOwnLog ? 1 : isAlongside ? min(1, 0.5 / ($0.wander * $0.wander)) : nil }
            guard share != nil || !marks.isEmpty || lines[index] != .logged else { continue }

            let start = range.lowerBound - .seconds(driver.settings.trail)
            var fit = LineFit(during: start...range.upperBound, in: frame) { driver.whereabouts(at: $0).pose }
            if let share { fit.share(share, of: cameraMove, delay: isOwnLog ? delay : .zero, isOwnLog: isOwnLog) }
            switch (lines[index], way) {
            case (.logged, _): break
            case (.matched, let way?): fit.match(way)
            case (.rider, let way?): fit.follow(way)
            case (_, nil) where driver.settings.line == nil: break
            case (_, nil):
                notes.append(
                    .warning("\(SettingKey.driver(driver.name, "line")) is ignored, because the rider goes nowhere"))
            }
            let pins = marks.map { (clock.instant(at: sources.video.frameTimes[$0.frame]), $0.pixel) }
            if case let unused = fit.pin(to: pins, track: track, road: road), unused > 0 {
                notes.append(.warning("left out \(unused.counted("mark")) of \(driver.name) where a log has no fix"))
            }
            drivers[index].correction = fit.correction
        }
        return notes
    }
}
