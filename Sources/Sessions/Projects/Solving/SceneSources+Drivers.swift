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

    /// Returns the drivers with their positions corrected, and the objects in the footage. Each correction combines the
    /// camera solve, the driver's `line` setting, the driver's marks and the boxes in which its car is found.
    func correctedDrivers(seenBy track: any CameraTrack, on road: any RoadSurface, solved: Solved, cache: Cache) -> (
        drivers: [Driver], detections: Detections?, notes: [Note]
    ) {
        var (corrected, notes) = (drivers, [Note]())
        for index in drivers.indices where drivers[index].settings.isFilmed == nil && isRidersOwn(driverLogs[index]) {
            corrected[index].isFilmed = false
        }
        guard settings.placement.motion != .live else { return (corrected, nil, notesOnUnusedCorrections) }
        let (range, sampleCount) = (timeRange, 100)
        let places = (0...sampleCount).lazy.compactMap {
            let share = Double($0) / Double(sampleCount)
            return track.camera(at: range.lowerBound + (range.upperBound - range.lowerBound) * share).position
        }
        guard let frame = places.first.map({ LocalFrame(origin: $0.coordinate) }) else { return (corrected, nil, []) }
        func estimate(of driver: Driver, from evidence: [any DriverEvidence], trail: Double = 0) -> DriverEstimate {
            let span = range.lowerBound - .seconds(trail)...range.upperBound
            return DriverEstimate(during: span, in: frame, seenBy: track, evidence: evidence) {
                driver.whereabouts(at: $0).pose
            }
        }
        var evidence = evidenceFromLogs(seenBy: track, in: frame, solve: solved.solve, notes: &notes)
        let marks = drivers.map { usableMarks(of: $0, seenBy: track, notes: &notes) }

        let sought = drivers.indices.filter { corrected[$0].isFilmed }
        let search = detections.map { file in
            cache.result(for: CarSearch.Inputs(self, isSolved: solved.solve != nil)) {
                let objects = detectedObjects(of: file.value, seenBy: track, on: road, in: frame)
                let cars = sought.map {
                    SoughtCar(
                        estimate(of: drivers[$0], from: evidence[$0]), shape: drivers[$0].shape,
                        isLengthStated: drivers[$0].settings.length != nil, marks: marks[$0], rider: rider.trajectory)
                }
                let matches = CarMatch.all(of: cars, among: objects, clock: clock, track: track, road: road)
                return CarSearch(detections: objects.detections, matches: matches)
            }.value
        }
        for (index, match) in zip(sought, search?.matches ?? []) {
            corrected[index].sightings = match.sightings
            if let found = match.evidence { evidence[index].append(found) }
            if corrected[index].showsRealCar, let size = match.sightings.size {
                corrected[index].shape = CarShape(bounds: Box(low: -size / 2, high: size / 2))
            }
        }
        // While the camera is still being solved, a car that is not found yet may be found a moment later.
        if !solved.isPending { notes += searchNotes(on: sought.map { corrected[$0] }) }

        for index in drivers.indices {
            let timed = marks[index].map { (time: clock.instant(at: $0.videoTime), pixel: $0.pixel) }
            if !timed.isEmpty { evidence[index].append(MarkedPlaces(timed, track: track, road: road)) }
            guard !evidence[index].isEmpty else { continue }
            corrected[index].correction =
                estimate(of: drivers[index], from: evidence[index], trail: drivers[index].settings.trail).correction
        }
        return (corrected, search?.detections, notes)
    }

    /// Returns for each driver what the camera solve and the rider's line say of its position.
    private func evidenceFromLogs(
        seenBy track: any CameraTrack, in frame: LocalFrame, solve: CameraSolve?, notes: inout [Note]
    ) -> [[any DriverEvidence]] {
        let lines = drivers.map { $0.settings.line ?? ($0.settings.lap == nil ? .logged : .matched) }
        let way =
            lines.allSatisfy { $0 == .logged }
            ? nil : Way(of: track, during: solve?.track.range ?? timeRange, in: frame)
        return drivers.enumerated().map { index, driver in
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
            return evidence
        }
    }

    /// Returns a driver's marks, without those at which the driver or the rider has no fix.
    private func usableMarks(of driver: Driver, seenBy track: any CameraTrack, notes: inout [Note])
        -> [(videoTime: TimeSpan, pixel: Vector2)]
    {
        let own = marks.filter { $0.driver == driver.name }.map {
            (videoTime: video.frameTimes[$0.frame], pixel: $0.pixel)
        }
        let usable = own.filter {
            let time = clock.instant(at: $0.videoTime)
            return driver.whereabouts(at: time).pose != nil && track.camera(at: time).position != nil
        }
        if usable.count < own.count {
            let count = (own.count - usable.count).counted("mark")
            notes.append(.warning("left out \(count) of \(driver.name) where a log has no fix"))
        }
        return usable
    }

    private func isRidersOwn(_ log: PlacedLog) -> Bool { rider.log?.hasSameTrack(as: log) == true }

    /// Returns how the errors in a driver's log relate to those in the rider's, or nil if they are unrelated. `wander`
    /// is the size of the slow position error of the rider's receiver, in metres.
    private func relation(of driver: Driver, log: PlacedLog, wander: Double) -> CameraCorrection.Relation? {
        guard driver.settings.lap == nil else { return nil }
        let delay = log.offset - (rider.log?.offset ?? .zero)
        if isRidersOwn(log) { return .sameLog(delay: delay) }
        return abs(delay.seconds) < Self.sameTime.seconds && !log.track.isTimeless
            ? .alongside(ridersWander: wander) : nil
    }
}
