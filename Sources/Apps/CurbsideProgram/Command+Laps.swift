import LogFormats
import Platform
import Projects
import SceneFile
import Settings
import Support
import Tracks

extension Command {
    private static let lapPlot = Flag(
        "--plot", value: "FILE", help: "Draw where a lap gains and loses time on the best, as a PNG or JPEG.")
    private static let plottedLap = Flag("--lap", value: "N", help: "The lap to plot. The default is the second best.")

    static let laps = Command(
        name: "laps", summary: "Lists the laps of a log, or of a scene's rider, with their sectors and top speeds.",
        details: [
            "The laps come from laps.line, else the timer's own marks, else the line in its file, else the log's own "
                + "loops. A lap that starts or ends in the pit lane is never the best. Sectors end at the file's splits, "
                + "or at each third of the way, and the ideal lap joins the best of each.",
            "For a log, --set takes the rider's keys, laps.line, laps.finish and hud.units.",
        ],
        operands: Operands(name: "[LOG|SCENE]", count: 0...1),
        flags: Flag.scene + [.json, lapPlot, plottedLap, .force],
        examples: [
            "curbside laps day.vbo", "curbside laps day.toml --json", "curbside laps day.vbo --plot lap3.png --lap 3",
        ]
    ) { arguments in
        let (plotPath, choice) = try (arguments.picturePath(lapPlot), arguments.lap(plottedLap))
        guard choice == nil || plotPath != nil else {
            throw UsageError("--lap picks the lap for --plot, which is not given")
        }
        let source = try LapSource(arguments)
        let (log, settings) = (source.log, source.settings)
        if let plotPath { try OutputGuard(inputs: source.files, replaces: arguments.has(.force)).check([plotPath]) }
        Terminal.show(source.notes)

        guard let laps = source.laps, let sheet = LapSheet(laps, of: log.track, settings: settings) else {
            throw Failure(Laps.offer(source.laps, in: log, settings: settings))
        }
        let second = sheet.rows.filter { $0.lap != sheet.reference.lap }
            .min { ($0.lap.isThroughPits ? 1 : 0, $0.lap.duration) < ($1.lap.isThroughPits ? 1 : 0, $1.lap.duration) }
        let wanted = choice.map(laps.lap) ?? second?.lap ?? sheet.reference.lap
        guard let plotted = sheet.rows.first(where: { $0.lap == wanted }) else {
            throw Failure(Laps.offer(laps, in: log, settings: settings))
        }
        let table = LapTable(sheet: sheet, units: settings.hud.units, offset: log.offset, project: source.project)
        try Terminal.output(arguments.has(.json) ? [table.json] : table.lines)
        guard let plotPath else { return }
        let plot = LapPlot(sheet: sheet, row: plotted, units: settings.hud.units)
        try Plot.save(plot.shapes, size: LapPlot.size, to: plotPath)
    }
}

/// The log whose laps are asked for, and those laps on its own clock.
private struct LapSource {
    let settings: SceneSettings
    let log: PlacedLog
    let laps: Laps?
    /// Nil for a log alone.
    let project: Project?
    let notes: [Note]
    let files: [String]

    init(_ arguments: Arguments) throws {
        let (loader, operand) = (ProjectLoader(alwaysFindsLaps: true), arguments.operands.first)
        let isScene = operand.map { FileKind(of: $0) == .scene } ?? arguments.has(.video)
        guard isScene else {
            guard let path = operand ?? arguments.value(.rider) else { throw UsageError("laps needs a LOG or a SCENE") }
            settings = try SceneSettings(arguments.overrides())
            log = try loader.log(at: path, source: settings.rider.source, role: .any, in: settings)
            (laps, project) = (loader.laps(of: log, in: settings), nil)
            (notes, files) = (log.log.notes + log.track.notes, [path])
            return
        }
        settings = try arguments.sceneDocument().settings()
        let loaded = try loader.loadFromLogs(settings, overlap: .optional, monitor: Terminal.monitor)
        guard let own = loaded.rider.log else { throw Failure("the rider has no log, and so no laps; set rider.log") }
        (log, laps, project) = (own, loaded.scene.dashboard.laps?.moved(by: .zero - own.offset), loaded)
        (notes, files) = (loaded.notes.filter { $0.level == .warning }, loaded.inputFiles + arguments.operands)
    }
}

extension Arguments {
    /// The lap that a flag names. Nil when the flag is absent.
    func lap(_ flag: Flag) throws(UsageError) -> DriverSettings.Lap? {
        guard let text = value(flag) else { return nil }
        if text.lowercased() == "best" { return .best }
        guard let number = Int(text), (1...100_000).contains(number) else {
            throw UsageError("\(flag.name) takes a lap's number from 1, or best, not \(text.quoted)")
        }
        return .number(number)
    }
}
