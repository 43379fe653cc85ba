import Planning
import Settings
import Support
import Tracks

/// The timing sheets of a scene's logs, and the circuit's corners. With them, the window can compare any two laps.
package struct LapStudy: Sendable {
    /// One log that has whole laps. Their times are on the log's own clock.
    package struct Entry: Sendable {
        /// The name of the driver whose log this is, or nil for the rider's.
        package let owner: String?
        /// The drivers that use this log. The rider's log can have some too, such as the ghost of the best lap.
        package fileprivate(set) var drivers: [DriverSettings]
        package let log: PlacedLog
        package let sheet: LapSheet
    }

    /// The rider's log comes first.
    package fileprivate(set) var entries: [Entry]
    /// The circuit in each direction that the rider drove. The key is a lap's `isReversed`.
    package let circuits: [Bool: Circuit]
    package let units: HUDSettings.Units
    /// For each driver's log that has no entry, the reason.
    package fileprivate(set) var refusals: [String] = []
}

extension ProjectLoader {
    /// Returns nil if the rider has no whole lap. The project must come from a loader that looked for laps.
    package func study(of project: Project) -> LapStudy? {
        guard let log = project.rider.log, let laps = project.scene.dashboard.laps else { return nil }
        return study(
            of: log, laps: laps.moved(by: .zero - log.offset), drivers: project.driverLogs, in: project.settings)
    }

    /// Reads the logs that the settings name, and needs no video. Throws if the rider has no whole lap.
    package func study(ofLogsIn settings: SceneSettings) throws -> LapStudy {
        guard let path = settings.rider.source.log else { throw Failure("the rider has no log, and so no laps") }
        let own = try log(at: path, source: settings.rider.source, role: .any, in: settings)
        let (laps, others) = (laps(of: own, in: settings), try settings.drivers.map { try log(of: $0, in: settings) })
        guard let study = laps.flatMap({ study(of: own, laps: $0, drivers: others, in: settings) }) else {
            throw Failure(Laps.offer(laps, in: own, settings: settings))
        }
        return study
    }

    private func study(of own: PlacedLog, laps: Laps, drivers: [PlacedLog], in settings: SceneSettings) -> LapStudy? {
        func sheet(of log: PlacedLog, _ laps: Laps) -> Cached<LapSheet?> {
            let step = SheetMaking(
                track: log.filtered, laps: laps, placement: settings.placement.ofWholeLog, filter: settings.filter)
            return cache.result(of: step, slot: "\(log.role)")
        }
        let cached = sheet(of: own, laps)
        guard let riders = cached.value else { return nil }
        var study = LapStudy(
            entries: [LapStudy.Entry(owner: nil, drivers: [], log: own, sheet: riders)],
            circuits: cache.result(of: CornerFinding(sheet: cached)).value, units: settings.hud.units)
        for (driver, log) in zip(settings.drivers, drivers) {
            if let same = study.entries.firstIndex(where: { $0.log.hasSameTrack(as: log) }) {
                study.entries[same].drivers.append(driver)
                continue
            }
            let found = self.laps(of: log, in: settings, beside: laps)
            if let theirs = found.flatMap({ sheet(of: log, $0).value }) {
                study.entries.append(LapStudy.Entry(owner: driver.name, drivers: [driver], log: log, sheet: theirs))
            } else {
                study.refusals.append(Laps.offer(found, in: log, settings: settings, isShared: true))
            }
        }
        return study
    }
}

private struct SheetMaking: LoadingStep {
    let track: Cached<Track>
    let laps: Laps
    let placement: PlacementSettings
    let filter: FilterSettings

    func make() -> LapSheet? {
        var settings = SceneSettings()
        (settings.placement, settings.filter) = (placement, filter)
        return LapSheet(laps, of: track.value, settings: settings)
    }
}

private struct CornerFinding: LoadingStep {
    let sheet: Cached<LapSheet?>

    func make() -> [Bool: Circuit] {
        var circuits: [Bool: Circuit] = [:]
        for isReversed in [false, true] {
            circuits[isReversed] = sheet.value.flatMap { Circuit($0, isReversed: isReversed) }
        }
        return circuits
    }
}
