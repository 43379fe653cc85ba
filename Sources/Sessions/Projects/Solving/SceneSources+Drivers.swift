import Alignment
import Geometry
import Planning
import Settings
import Support
import Tracks
import World

extension SceneSources {
    /// A driver and the rider are treated as logged at the same time if their logs' time offsets differ by less than
    /// this.
    private static let sameTime = TimeSpan.seconds(2)

    /// Returns the drivers with their positions corrected. Each correction combines the camera solve, the driver's
    /// `line` setting and the driver's marks.
    func correctedDrivers(seenBy track: any CameraTrack, on road: any RoadSurface, solve: CameraSolve?) -> (
        drivers: [Driver], notes: [Note]
    ) {
        guard settings.placement.motion != .live else { return (drivers, notesOnUnusedCorrections) }
        let (range, sampleCount) = (timeRange, 100)
        let places = (0...sampleCount).lazy.compactMap {
            let share = Double($0) / Double(sampleCount)
            return track.camera(at: range.lowerBound + (range.upperBound - range.lowerBound) * share).position
        }
        guard let frame = places.first.map({ LocalFrame(origin: $0.coordinate) }) else { return (drivers, []) }
        let lines = drivers.map { $0.settings.line ?? ($0.settings.lap == nil ? .logged : .matched) }
        let way =
            lines.allSatisfy { $0 == .logged } ? nil : Way(of: track, during: solve?.track.range ?? range, in: frame)

        var (corrected, notes) = (drivers, [Note]())
        for (index, driver) in drivers.enumerated() {
            var evidence: [any DriverEvidence] = []
            if let solve, let relation = relation(of: driver, log: driverLogs[index], wander: solve.report.wander) {
                evidence.append(CameraCorrection(relation, track: solve.track, rider: rider.trajectory))
            }
            if lines[index] != .logged, let way {
                evidence.append(RiderLine(way, isExact: lines[index] == .rider))
            } else if lines[index] != .logged, driver.settings.line != nil {
                notes.append(
                    .warning("\(SettingKey.driver(driver.name, "line")) is ignored, because the rider does not move"))
            }
            let own = marks.filter { $0.driver == driver.name }.map {
                (time: clock.instant(at: video.frameTimes[$0.frame]), pixel: $0.pixel)
            }
            let usable = own.filter {
                driver.whereabouts(at: $0.time).pose != nil && track.camera(at: $0.time).position != nil
            }
            if usable.count < own.count {
                let count = (own.count - usable.count).counted("mark")
                notes.append(.warning("left out \(count) of \(driver.name) where a log has no fix"))
            }
            if !usable.isEmpty { evidence.append(MarkedPlaces(usable, track: track, road: road)) }
            guard !evidence.isEmpty else { continue }
            let span = range.lowerBound - .seconds(driver.settings.trail)...range.upperBound
            let estimate = DriverEstimate(during: span, in: frame, evidence: evidence) {
                driver.whereabouts(at: $0).pose
            }
            corrected[index].correction = estimate.correction
        }
        return (corrected, notes)
    }

    /// Returns how the errors in a driver's log relate to those in the rider's, or nil if they are unrelated. `wander`
    /// is the size of the slow position error of the rider's receiver, in metres.
    private func relation(of driver: Driver, log: PlacedLog, wander: Double) -> CameraCorrection.Relation? {
        guard driver.settings.lap == nil else { return nil }
        let delay = log.offset - (rider.log?.offset ?? .zero)
        if let own = rider.log, log.path == own.path, log.track.range == own.track.range,
            log.track.fixes[0] == own.track.fixes[0]
        {
            return .sameLog(delay: delay)
        }
        return abs(delay.seconds) < Self.sameTime.seconds && !log.track.isTimeless
            ? .alongside(ridersWander: wander) : nil
    }
}
