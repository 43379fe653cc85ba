import Platform
import Projects
import Settings
import Support
import Tracks

extension Command {
    private static let lapPlot = Flag(
        "--plot", value: "FILE", help: "Draw where a lap gains and loses time on the best, as a PNG or JPEG.")
    private static let plottedLap = Flag(
        "--lap", value: "N", help: "The rider's lap to plot. The default is the second best, or with --driver the best."
    )

    static let laps = Command(
        name: "laps", summary: "Lists the laps of a log, or of a scene's rider, with their sectors and top speeds.",
        details: [
            "Laps are found from the first of these that is available: laps.line, the lap timer's own "
                + "marks, a start line stored in the log, or the shape of the log's path. A lap cannot be the "
                + "best if it goes through the pits, takes a short cut or runs in the opposite direction. "
                + "Sectors end at the file's splits, or else at each third of the lap. The ideal lap adds up "
                + "the best time in each sector. Driving that belongs to no lap is listed with the reason.",
            "Each --driver's laps are listed too, timed at the rider's lines, and the plot is then against the first "
                + "driver's best lap.",
        ],
        operands: Operands(name: "[LOG|SCENE]", count: 0...1),
        flags: Flag.scene + [.json, lapPlot, plottedLap, .force],
        examples: [
            "curbside laps day.vbo", "curbside laps day.toml --json", "curbside laps day.vbo --plot lap3.png --lap 3",
            "curbside laps day.vbo --driver friend.vbo",
        ]
    ) { arguments in
        let (plotPath, choice) = try (arguments.picturePath(lapPlot), arguments.lap(plottedLap))
        guard choice == nil || plotPath != nil else {
            throw UsageError("--lap picks the lap for --plot, which is not given")
        }
        let source = try LapSource(arguments)
        let (log, settings, units) = (source.log, source.settings, source.settings.hud.units)
        if let plotPath { try OutputGuard(inputs: source.files, replaces: arguments.has(.force)).check([plotPath]) }
        Terminal.show(source.notes)

        guard let sheet = source.laps.flatMap({ LapSheet($0, of: log.track, settings: settings) }) else {
            throw Failure(Laps.offer(source.laps, in: log, settings: settings))
        }
        let rivals: [Rival] = try source.drivers.map { driver, log, laps in
            guard let sheet = laps.flatMap({ LapSheet($0, of: log.track, settings: settings) }),
                let row = driver.lap.map(sheet.row) ?? sheet.reference
            else { throw Failure(Laps.offer(laps, in: log, settings: settings, isShared: true)) }
            return Rival(name: driver.name, table: LapTable(sheet: sheet, units: units, offset: log.offset), row: row)
        }
        let usual = rivals.isEmpty ? sheet.runnerUp ?? sheet.reference : sheet.reference
        guard let plotted = choice.map(sheet.row) ?? usual else {
            throw Failure(Laps.offer(sheet.laps, in: log, settings: settings))
        }
        let reference = rivals.first?.row ?? sheet.reference(for: plotted.lap) ?? plotted
        guard plotPath == nil || reference.lap.isReversed == plotted.lap.isReversed else {
            throw Failure(
                "lap \(plotted.lap.number) and the driver's lap \(reference.lap.number) run opposite ways round, so they cannot be compared"
            )
        }

        let table = LapTable(sheet: sheet, units: units, offset: log.offset, project: source.project)
        Terminal.show(table.notes)
        if arguments.has(.json) {
            let drivers = rivals.map { Inspection.object([("name", $0.name.quoted)] + $0.table.fields) }
            try Terminal.output(
                Inspection.object(table.fields + (rivals.isEmpty ? [] : [("drivers", Inspection.list(drivers))])))
        } else {
            try Terminal.output(table.lines + rivals.flatMap { $0.lines(against: sheet.reference.lap) })
        }
        guard let plotPath else { return }
        let plot = LapPlot(
            plotted.trace, against: reference.trace, of: rivals.first?.name,
            comparison: sheet.comparison(of: plotted.lap, with: reference.trace), units: units)
        try Plot.save(plot.shapes, size: LapPlot.size, to: plotPath)
    }
}

/// A driver whose laps are listed after the rider's.
private struct Rival {
    let name: String
    let table: LapTable
    /// The lap that the driver's `lap` key selects, or the driver's best lap if that key is not set.
    let row: LapSheet.Row

    func lines(against own: Laps.Lap) -> [String] {
        let (lines, gap) = (table.lines, (own.duration - row.lap.duration).signed(places: 3))
        let verdict = "The rider's lap \(own.number) against \(name)'s lap \(row.lap.number): \(gap) s"
        return ["", "\(name): \(lines[0])"] + lines.dropFirst()
            + (own.isReversed == row.lap.isReversed ? ["", verdict] : [])
    }
}

extension LapSheet {
    /// Returns the row of the chosen lap, or nil if the log has no such complete lap.
    fileprivate func row(_ choice: DriverSettings.Lap) -> Row? {
        let wanted = laps.lap(choice)
        return rows.first { $0.lap == wanted }
    }
}

extension Arguments {
    /// Parses a flag's value as a lap number or `best`. Returns nil when the flag is absent.
    func lap(_ flag: Flag) throws(UsageError) -> DriverSettings.Lap? {
        guard let text = value(flag) else { return nil }
        if text.lowercased() == "best" { return .best }
        guard let number = Int(text), (1...100_000).contains(number) else {
            throw UsageError("\(flag.name) takes a lap's number from 1, or best, not \(text.quoted)")
        }
        return .number(number)
    }
}
