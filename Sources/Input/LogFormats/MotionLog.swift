import Geometry
import Platform
import Support
import Tracks

/// Accelerometer readings from a CSV or a camera, with gyroscope and compass readings if there are any.
package struct MotionLog: Sendable {
    /// The samples in order of time. There is at least one, and no two have the same time.
    package let samples: [MotionSample]
    /// Whether the times are real dates. If false, they are `Instant.epoch` plus the seconds on the log's own clock.
    package let isDated: Bool
    /// Notes and warnings for the user. Each starts with the file's name.
    package let notes: [Note]

    package static func read(_ path: String, options: LogOptions = LogOptions()) throws(Failure) -> MotionLog {
        try read(LogFile(path), options: options)
    }

    package static func read(bytes: [UInt8], name: String, options: LogOptions = LogOptions()) throws(Failure)
        -> MotionLog
    {
        try read(LogFile(bytes: bytes, name: name), options: options)
    }

    /// Whether the file is a table with an accelerometer's columns, and no position.
    package static func recognises(_ path: String) -> Bool {
        guard Files.isRegular(path), let input = try? LogFile(path).open(),
            LogFormats.format(of: input)?.name == CSVFormat.name
        else { return false }
        return input.withFirstLines(Table.sampleLines) { lines in
            let required: [[LogField]] = [[.latitude, .longitude], [.position], [.ax, .ay, .az]]
            guard let table = try? Table(lines: lines, requiring: required, options: LogOptions()) else { return false }
            return table[.latitude] == nil && table[.position] == nil
        }
    }

    /// A few lines that describe the log to the user.
    package var summary: [String] {
        let (first, last) = (samples[0].time, samples[samples.count - 1].time)
        let range =
            isDated ? "\(first) to \(last)" : "\(first.sinceEpoch.spoken) to \(last.sinceEpoch.spoken), with no date"
        let sensors = [
            "accelerometer", samples.contains { $0.rotationRate != nil } ? "gyroscope" : nil,
            samples.contains { $0.magneticField != nil } ? "compass" : nil,
        ]
        let step = zip(samples, samples.dropFirst()).map { $1.time - $0.time }.median
        return [
            "Motion log, \(samples.count.counted("sample"))", "Time: \(range) (\((last - first).spoken))",
            step.map { "Rate: " + $0.spokenAsRate }, "Sensors: " + sensors.compactMap(\.self).joined(separator: ", "),
        ].compactMap(\.self)
    }

    private static func read(_ file: LogFile, options: LogOptions) throws(Failure) -> MotionLog {
        try file.naming {
            // The `columns` option may also name columns of the rider's position log. Those do not apply to this file.
            var options = options
            options.columns = options.columns.filter {
                Sensor.fields.contains(LogField(rawValue: $0.key) ?? .time) || $0.key == LogOptions.dateOrderKey
            }
            var (samples, notes) = try readRows(file.open(), options: options)
            samples.sort { $0.time < $1.time }
            samples = samples.indices.filter { $0 == 0 || samples[$0].time != samples[$0 - 1].time }.map { samples[$0] }
            let middle = samples[samples.count / 2].time
            let count = samples.count
            samples.removeAll { abs(($0.time - middle).seconds) > 300 * 86400 }
            var dropped = DropTally()
            dropped.add(.yearsOff, count: count - samples.count)
            notes += try dropped.warnings + checkGravity(&samples)
            return MotionLog(
                samples: samples, isDated: middle >= TimeReader.firstDate, notes: notes.map { $0.about(file.name) })
        }
    }

    private static func readRows(_ input: LogInput, options: LogOptions) throws -> ([MotionSample], [Note]) {
        guard input.head.withBytes(CSVFormat.matches) else {
            throw Failure("this is not a motion log, which is a CSV with the columns time, ax, ay and az")
        }
        let times = try TimeReader(options: options)
        let (clock, sensors, rows) = try input.withFirstLines(Table.sampleLines) { lines in
            let table = try Table(lines: lines, requiring: [[.ax, .ay, .az]], options: options)
            guard let clock = try TableClock(table, decimalMark: table.decimalMark(of: table[.az]), times: times) else {
                throw Failure("no column is known as time; \(table.listing); rename one to time")
            }
            let sensors = [0, 3, 6].map { Sensor(Sensor.fields[$0..<$0 + 3].compactMap { table[$0] }) }
            let columns = sensors.flatMap { $0.axes.map(\.index) } + [clock.index]
            return (clock, sensors, RowReader(table, reading: columns, timeColumn: clock.index))
        }
        var (samples, dropped, notes) = ([MotionSample](), DropTally(), [Note]())
        try rows.read(input) { event in
            switch event {
            case .cut(let line):
                notes.append(.warning("the file is cut short at line \(line); what could be read is kept"))
            case .damaged(let line): dropped.add(.damaged, example: "line \(line)")
            case .row(let cells, let line):
                // Some apps write a separate row for each sensor, and leave the cells of the other sensors empty.
                if sensors[0].axes.allSatisfy({ cells[cell: $0.index].isEmpty }) { return }
                guard !rows.isOverlong(cells), let acceleration = sensors[0].vector(in: cells),
                    let time = try clock.instant(in: cells, times: times)
                else {
                    return dropped.add(.damaged, example: "line \(line.number): \(line.text.excerpt)")
                }
                guard samples.count < LogLimits.samples else { throw LogLimits.tooMany }
                samples.append(
                    MotionSample(
                        time: time, acceleration: acceleration, rotationRate: sensors[1].vector(in: cells),
                        magneticField: sensors[2].vector(in: cells)))
            }
        }
        if let date = times.ambiguousDate { throw Failure.ambiguous(date: date, options: options) }
        guard !samples.isEmpty else {
            throw Failure(
                (["the motion log holds no sample"] + dropped.explanations + ["export it again"]).joined(
                    separator: "; "))
        }
        return (samples, notes + (input.damage.map { [.warning($0)] } ?? []) + dropped.warnings + times.notes)
    }

    /// Uses the size of the accelerations to detect their unit, and converts multiples of g to m/s². Throws if the app
    /// has removed gravity from them.
    private static func checkGravity(_ samples: inout [MotionSample]) throws -> [Note] {
        let sizes = stride(from: 0, to: samples.count, by: samples.count / 1000 + 1).map {
            samples[$0].acceleration.length
        }
        let usual = sizes.median ?? 0
        if usual > 5 { return [] }
        guard sizes.count(where: { abs($0 - 1) < 0.25 }) * 4 >= sizes.count * 3 else {
            throw Failure(
                "its accelerations are near \(usual.trimmed(places: 2)) m/s², so gravity was taken out of them and the tilt "
                    + "cannot be found; export the total acceleration, with gravity")
        }
        for index in samples.indices { samples[index].acceleration = samples[index].acceleration * Measure.gravity }
        return [.note("its accelerations are near 1, so they are taken as multiples of g")]
    }

    private struct Sensor {
        static let fields: [LogField] = [.ax, .ay, .az, .gx, .gy, .gz, .mx, .my, .mz]

        let axes: [(index: Int, factor: Double)]

        init(_ columns: [Table.Column]) {
            // Apple's accelerometer values point along gravity, opposite to the usual convention, so their sign is
            // reversed.
            axes = columns.map {
                ($0.index, ($0.meaning.factor ?? 1) * ($0.name.stem.hasPrefix("accelerometeracceleration") ? -1 : 1))
            }
        }

        func vector(in cells: [Bytes]) -> Vector3? {
            func value(_ axis: Int) -> Double? {
                cells[cell: axes[axis].index].number.flatMap { abs($0) < 1e9 ? $0 * axes[axis].factor : nil }
            }
            guard axes.count == 3, let x = value(0), let y = value(1), let z = value(2) else { return nil }
            return Vector3(x, y, z)
        }
    }
}
