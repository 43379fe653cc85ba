import LogFormats
import Platform
import Projects
import Settings
import Support
import Tracks

extension Command {
    private static let comparedLap = Flag(
        "--lap", value: "N",
        help:
            "The rider's lap to compare, corner by corner: a number or `best`. The default is the best lap that it is "
            + "not compared with.")
    private static let against = Flag(
        "--against", value: "LAP",
        help:
            "The lap to compare with: a number or `best`, which is the default. With --driver, it is that driver's lap."
    )
    private static let lapPlot = Flag(
        "--plot", value: "FILE", help: "Draw where the lap gains and loses time, as a PNG or JPEG.")
    private static let channel = Flag(
        "--channel", value: "NAME", isRepeatable: true, help: "Add a chart of one of the log's channels to the plot.")

    static let laps = Command(
        name: "laps", summary: "Lists the laps of a log or a scene, and compares any two of them corner by corner.",
        details: [
            "Laps are found from the first of these that is available: laps.line, the lap timer's own "
                + "marks, a start line stored in the log, or the shape of the log's path. A lap cannot be the "
                + "best if it goes through the pits, takes a short cut or runs in the opposite direction. "
                + "Sectors end at the file's splits, or else at each third of the lap. The ideal lap adds up "
                + "the best time in each sector. Driving that belongs to no lap is listed with the reason.",
            "With --lap, --against or --plot, two laps are compared. Each corner gets the time lost in it, the braking "
                + "point, the lowest speed, the exit speed and the distance driven. The three that cost most are "
                + "named, with the cause.",
            "Each --driver's laps are listed too, timed at the rider's lines. The comparison is then with a lap of the "
                + "first driver.",
        ],
        operands: Operands(name: "[LOG|SCENE]", count: 0...1),
        flags: Flag.scene + [comparedLap, against, .json, lapPlot, channel, .force],
        examples: [
            "curbside laps day.vbo", "curbside laps day.toml --json", "curbside laps day.vbo --lap 3 --against 2",
            "curbside laps day.vbo --lap 3 --plot lap3.png --channel throttle",
            "curbside laps day.vbo --driver friend.vbo --against best",
        ]
    ) { arguments in
        let (plotPath, channelNames) = (try arguments.picturePath(lapPlot), arguments.values(channel))
        let (choice, otherChoice) = try (arguments.lap(comparedLap), arguments.lap(against))
        guard channelNames.isEmpty || plotPath != nil else {
            throw UsageError("--channel adds a chart to --plot, which is not given")
        }
        guard channelNames.count <= mostChannels else {
            throw UsageError("a plot has room for \(mostChannels) channels")
        }
        let source = try LapSource(arguments, keepsChannels: !channelNames.isEmpty)
        let (log, settings, units) = (source.log, source.settings, source.settings.hud.units)
        if let plotPath { try OutputGuard(inputs: source.files, replaces: arguments.has(.force)).check([plotPath]) }
        Terminal.show(source.notes)

        guard let sheet = source.laps.flatMap({ LapSheet($0, of: log.track, settings: settings) }) else {
            throw Failure(Laps.offer(source.laps, in: log, settings: settings))
        }
        let rivals: [Rival] = try source.drivers.enumerated().map { index, driver in
            let wanted = (index == 0 ? otherChoice : nil) ?? driver.settings.lap
            guard let sheet = driver.laps.flatMap({ LapSheet($0, of: driver.log.track, settings: settings) }),
                let row = wanted.map(sheet.row) ?? sheet.reference
            else { throw Failure(Laps.offer(driver.laps, in: driver.log, settings: settings, isShared: true)) }
            let table = LapTable(sheet: sheet, units: units, offset: driver.log.offset)
            return Rival(name: driver.settings.name, table: table, row: row)
        }
        var corners: CornerTable?
        if choice != nil || otherChoice != nil || plotPath != nil {
            let name = rivals.first?.name
            let (row, other) = try source.pair(choice, against: otherChoice, in: sheet, rival: rivals.first?.row)
            let report = try LapReport.comparing(
                row, with: other, of: name, on: Circuit(sheet, isReversed: row.lap.isReversed))
            corners = CornerTable(report: report, driver: name, units: units)
        }
        let channels = try channelNames.map { try source.channels(named: $0) }

        let table = LapTable(sheet: sheet, units: units, offset: log.offset, project: source.project)
        Terminal.show(table.notes)
        if arguments.has(.json) {
            let drivers = rivals.map { Inspection.object([("name", $0.name.quoted)] + $0.table.fields) }
            let theirs = rivals.isEmpty ? [] : [("drivers", Inspection.list(drivers))]
            try Terminal.output(Inspection.object(table.fields + theirs + (corners?.fields ?? [])))
        } else {
            let own = corners?.report.lap ?? sheet.reference.lap
            let compared: [String] = corners.map { [""] + $0.lines } ?? []
            try Terminal.output(table.lines + rivals.flatMap { $0.lines(against: own) } + compared)
        }
        guard let plotPath, let corners else { return }
        let plot = LapPlot(report: corners.report, driver: corners.driver, channels: channels, units: units)
        try Plot.save(plot.shapes, size: plot.size, to: plotPath)
    }

    private static let mostChannels = 20
}

extension LapSource {
    /// Returns the two laps to compare. `rival` is the first driver's lap, which already follows `--against`.
    fileprivate func pair(
        _ choice: DriverSettings.Lap?, against otherChoice: DriverSettings.Lap?, in sheet: LapSheet,
        rival: LapSheet.Row?
    ) throws(Failure) -> (row: LapSheet.Row, other: LapSheet.Row) {
        func row(_ choice: DriverSettings.Lap?) throws(Failure) -> LapSheet.Row? {
            guard let choice else { return nil }
            guard let row = sheet.row(choice) else {
                throw Failure(Laps.offer(sheet.laps, in: log, settings: settings))
            }
            return row
        }
        let chosen = try row(choice)
        if let rival { return (chosen ?? sheet.reference(for: rival.lap) ?? sheet.reference, rival) }
        let named = try row(otherChoice)
        if let chosen {
            // "Best" means the best other lap, because a lap compared with itself shows nothing.
            let other = otherChoice == .best && named?.lap == chosen.lap ? nil : named
            return (chosen, other ?? sheet.best(besides: chosen.lap) ?? chosen)
        }
        let other = named ?? sheet.reference
        return (sheet.best(besides: other.lap) ?? other, other)
    }

    /// Finds a channel in the rider's log, and the same channel in the log of the lap that it is compared with.
    fileprivate func channels(named name: String) throws(Failure) -> LapPlot.Channels {
        let found = log.log.channels.matching(name)
        guard found.count == 1 else {
            let listed = (found.isEmpty ? log.log.channels : found).map(\.name.quoted).joined(separator: ", ")
            guard found.isEmpty else {
                throw Failure("--channel", "\(name.quoted) could be \(listed); name one in full")
            }
            let held = listed.isEmpty ? "it has none" : "it has \(listed)"
            throw Failure("--channel", "\(log.path) has no channel \(name.quoted); \(held)")
        }
        let own = found[0]
        guard let theirs = drivers.first?.log else { return (own, own) }
        let other = [own.name, name].map(theirs.log.channels.matching).first { $0.count == 1 }?[0]
        // A channel with no stated unit may be in any unit, so it is given the benefit of the doubt.
        if let other, own.unit.isEmpty || other.unit.isEmpty || own.unit.lowercased() == other.unit.lowercased() {
            return (own, other)
        }
        let reason = other.map { "has it in \($0.unit), not \(own.unit)" } ?? "has no one channel of that name"
        Terminal.show(.warning("only the rider's \(own.name.quoted) is plotted, because \(theirs.path) \(reason)"))
        return (own, nil)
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
