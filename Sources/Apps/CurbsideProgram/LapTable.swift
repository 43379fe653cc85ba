import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks
import World

/// Formats one log's timing sheet as a text table and as JSON.
struct LapTable {
    /// A lap gets a remark in the table if its distance is more than this many times the best lap's distance. The car
    /// has then probably left the circuit or missed the start line.
    private static let unusualLength = 1.15

    let sheet: LapSheet
    let units: HUDSettings.Units
    /// The offset that converts the log's own times to the scene's clock.
    let offset: TimeSpan
    /// The scene, if there is a video. It is used to show where each of the rider's laps starts in the video.
    var project: Project?

    private var laps: Laps { sheet.laps }
    private var ideal: TimeSpan? { sheet.idealSectors.isEmpty ? nil : sheet.idealSectors.reduce(.zero, +) }

    var lines: [String] {
        func cells(_ sectors: [TimeSpan?]) -> [String] { sectors.map { $0?.seconds.fixed(3) ?? "-" } }
        let sectors: [String] = (0...laps.splits.count).map { "Sector \($0 + 1)" }
        var rows: [(cells: [String], remarks: [String])] = [
            (["Lap", "Time", "Gap"] + sectors + ["Top " + units.speedUnit], [])
        ]
        for row in sheet.rows {
            let lap = row.lap
            let times = [
                "\(lap.number)", lap.duration.lapTime, lap == laps.best ? "best" : gap(of: lap).signed(places: 3),
            ]
            rows.append((times + cells(lap.sectors) + [units.speedFigure(row.topSpeed).fixed(1)], remarks(on: row)))
        }
        if let ideal {
            let gap = (ideal - sheet.reference.lap.duration).signed(places: 3)
            rows.append((["Ideal", ideal.lapTime, gap] + cells(sheet.idealSectors), []))
        }
        let table = Self.aligned(rows.map { ($0.cells, $0.remarks.joined(separator: ", ")) })
        let omitted: [String] = laps.omissions.map { "  \(units.distance($0.length)) \(laps.spoken($0))" }
        return [heading, ""] + table + (omitted.isEmpty ? [] : ["", "Not timed:"] + omitted)
    }

    /// Lays out rows with their cells aligned to the right, each followed by its remark. The first row has every cell.
    static func aligned(_ rows: [(cells: [String], remark: String)]) -> [String] {
        let widths: [Int] = rows[0].cells.indices.map { column in
            rows.map { $0.cells.dropFirst(column).first?.count ?? 0 }.max() ?? 0
        }
        return rows.map { cells, remark in
            let padded: [String] = zip(cells, widths).map { String(repeating: " ", count: $1 - $0.count) + $0 }
            return (padded + (remark.isEmpty ? [] : [remark])).joined(separator: "  ")
        }
    }

    /// The fields of the JSON object.
    var fields: [(String, String)] {
        func seconds(_ span: TimeSpan?) -> String { span?.seconds.trimmed(places: 3) ?? "null" }
        func instant(_ time: Instant) -> String { "\"\(time + offset)\"" }
        func place(_ line: TimingLine?) -> String {
            line.map { Inspection.list([$0.place.latitude.fixed(8), $0.place.longitude.fixed(8)]) } ?? "null"
        }
        let listed: [String] = sheet.rows.map { row in
            let lap = row.lap
            let fields: [(String, String)] = [
                ("number", "\(lap.number)"), ("start", instant(lap.start)), ("seconds", seconds(lap.duration)),
                ("gap", seconds(gap(of: lap))), ("sectors", Inspection.list(lap.sectors.map(seconds))),
                ("top_speed", row.topSpeed.trimmed(places: 2)), ("length", row.trace.length.fixed(1)),
                ("pits", "\(lap.isThroughPits)"), ("short_cut", "\(lap.isShortCut)"), ("reversed", "\(lap.isReversed)"),
                ("standing_start", "\(lap.isStandingStart)"), ("stood", lap.stood.seconds.trimmed(places: 1)),
            ]
            return Inspection.object(fields + (project == nil ? [] : [("video_time", seconds(videoTime(of: lap)))]))
        }
        let omitted: [String] = laps.omissions.map {
            Inspection.object([
                ("start", instant($0.span.lowerBound)), ("end", instant($0.span.upperBound)),
                ("length", $0.length.fixed(1)), ("reason", $0.reason.rawValue.quoted),
            ])
        }
        return [
            ("laps", Inspection.list(listed)), ("best", laps.best.map { "\($0.number)" } ?? "null"),
            ("ideal", seconds(ideal)), ("source", laps.source.rawValue.quoted), ("line", place(laps.line)),
            ("finish", place(laps.finish)), ("not_timed", Inspection.list(omitted)),
        ]
    }

    /// Notes that tell the user how these laps were timed.
    var notes: [Note] {
        let advice = "for the official times of a hill climb or an autocross, set laps.line and laps.finish"
        if laps.finish != nil {
            guard laps.source == .found else { return [] }
            return [
                .note("the car waits between runs, so each is timed from its launch to where it slows down; \(advice)")
            ]
        }
        guard laps.whole.allSatisfy({ $0.hasWait || $0.isStandingStart }) else { return [] }
        return [.note("the car waits on every lap, so these may be separate runs; \(advice)")]
    }

    private var heading: String {
        func spoken(_ line: TimingLine) -> String {
            "\(line.place.latitude.fixed(6)), \(line.place.longitude.fixed(6))"
        }
        let source =
            switch laps.source {
            case .stated: "laps.line"
            case .timer: "the timer's own marks"
            case .file: "the file's start line"
            case .found: laps.finish == nil ? "a line found from the log's loops" : "a start found from the log's waits"
            case .shared: "the other log's start line"
            }
        let count = sheet.rows.count.counted(laps.finish == nil ? "lap" : "run")
        let finish = laps.finish.map { ", to a finish at \(spoken($0))" } ?? ""
        return
            "\(count) of \(units.distance(sheet.reference.trace.length)), by \(source) at \(spoken(laps.line))\(finish)"
    }

    /// Returns how much longer `lap` took than the best lap in the same direction.
    private func gap(of lap: Laps.Lap) -> TimeSpan { lap.duration - (sheet.reference(for: lap)?.lap ?? lap).duration }

    private func remarks(on row: LapSheet.Row) -> [String] {
        let isLong = row.lap.length > Self.unusualLength * sheet.reference.lap.length
        let others: [String?] = [
            isLong ? "\(units.distance(row.lap.length)) long" : nil,
            videoTime(of: row.lap).map { "at \($0.seconds.fixed(1)) s of the video" },
        ]
        return row.lap.remarks + others.compactMap { $0 }
    }

    /// Returns the video time at which a lap starts, or nil unless the video covers the whole lap.
    private func videoTime(of own: Laps.Lap) -> TimeSpan? {
        guard let project, let lap = project.scene.dashboard.laps?.lap(.number(own.number)), project.isFilmed(lap)
        else {
            return nil
        }
        return project.scene.clock.videoTime(at: lap.start)
    }
}
