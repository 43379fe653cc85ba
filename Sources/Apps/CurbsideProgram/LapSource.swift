import LogFormats
import Platform
import Projects
import SceneFile
import Settings
import Support
import Tracks

/// The logs that the `laps` command reads, and their laps. Lap times are on each log's own clock.
struct LapSource {
    /// The keys that affect the laps of a log.
    private static let keys: [SettingKey] =
        SettingKey.logReading + ["rider.log", "laps", "filter", "placement.motion", "hud.units"]
        + ["log", "lap"].map { .driver(SettingKey.anyName, $0) }
    /// Further keys that apply only when there is a video. They affect the video time at which each lap starts.
    private static let clockKeys: [SettingKey] = ["video", "rider.offset", .driver(SettingKey.anyName, "offset")]

    let settings: SceneSettings
    let log: PlacedLog
    let laps: Laps?
    /// The drivers named on the command line. Their laps are timed at the rider's timing lines.
    let drivers: [(settings: DriverSettings, log: PlacedLog, laps: Laps?)]
    /// The loaded scene, or nil when there is no video.
    let project: Project?
    let notes: [Note]
    let files: [String]

    init(_ arguments: Arguments, keepsChannels: Bool) throws {
        let loader = ProjectLoader(alwaysFindsLaps: true, alwaysKeepsChannels: keepsChannels)
        let operand = arguments.operands.first
        var overrides = try arguments.overrides()
        let scenePath = operand.flatMap { FileKind(of: $0) == .scene ? $0 : nil }
        if let operand, scenePath == nil {
            guard !overrides.contains(where: { $0.key == "rider.log" }) else {
                throw UsageError("the rider's log is given twice; name a second car's log with --driver")
            }
            overrides.insert(Assignment("rider.log", .text(operand)), at: 0)
        }
        let hasVideo = scenePath != nil || overrides.contains { $0.key == "video.file" }
        arguments.warnOfKeys(
            in: overrides, outside: Self.keys + (hasVideo ? Self.clockKeys : []), because: "it does not affect the laps"
        )
        let settings = try
            (scenePath.map { try SceneDocument(path: $0, overrides: overrides) }
            ?? SceneDocument(overrides: overrides)).settings()

        let others: [PlacedLog]
        if hasVideo {
            let loaded = try loader.loadFromLogs(settings, overlap: .optional, monitor: Terminal.monitor)
            guard let own = loaded.rider.log else {
                throw Failure("the rider has no log, and so no laps; set rider.log")
            }
            (log, others, project) = (own, loaded.driverLogs, loaded)
            laps = loaded.scene.dashboard.laps?.moved(by: .zero - own.offset)
            (notes, files) = (loaded.notes.filter { $0.level == .warning }, loaded.inputFiles + arguments.operands)
        } else {
            guard let path = settings.rider.source.log else { throw UsageError("laps needs a LOG or a SCENE") }
            let own = try loader.log(at: path, source: settings.rider.source, role: .any, in: settings)
            others = try settings.drivers.map { try loader.log(of: $0, in: settings) }
            (log, laps, project) = (own, loader.laps(of: own, in: settings), nil)
            notes = ([own] + others).flatMap { log in log.log.notes + log.track.notes.map { $0.about(log.path) } }
            files = ([own] + others).map(\.path)
        }
        let named = Set(overrides.compactMap(\.key.driverName))
        drivers = zip(settings.drivers, others).filter { named.contains($0.0.name) }.map { [laps] in
            ($0, $1, loader.laps(of: $1, in: settings, beside: laps))
        }
        self.settings = settings
    }
}
