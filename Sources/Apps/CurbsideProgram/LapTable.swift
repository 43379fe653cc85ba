import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks
import World

/// A timing sheet in words, for people and as JSON.
struct LapTable {
    let sheet: LapSheet
    let units: HUDSettings.Units
    /// Added to the log's own times.
    let offset: TimeSpan
    /// With a scene, each lap says where it is in the video.
    let project: Project?

    private var ideal: TimeSpan? { sheet.idealSectors.isEmpty ? nil : sheet.idealSectors.reduce(.zero, +) }

    var lines: [String] {
        let (best, quickest) = (sheet.reference.lap, sheet.idealSectors)
        func cells(_ sectors: [TimeSpan]) -> [String] { sectors.map { $0.seconds.fixed(3) } }
        var rows: [[String]] = [
            ["Lap", "Time", "Gap"] + (0...sheet.splits.count).map { "Sector \($0 + 1)" } + ["Top " + units.speedUnit]
        ]
        var remarks = [""]
        for row in sheet.rows {
            let (lap, isBest) = (row.lap, row.lap == sheet.laps.best)
            let gap = isBest ? "best" : (lap.duration - best.duration).signed(places: 3)
            rows.append(
                ["\(lap.number)", lap.duration.lapTime, gap] + cells(row.sectors) + [
                    units.speedFigure(row.topSpeed).fixed(1)
                ])
            let filmed = videoTime(of: lap).map { "at \($0.seconds.fixed(1)) s of the video" }
            remarks.append(
                [lap.isThroughPits ? "through the pits" : nil, filmed].compactMap { $0 }.joined(separator: ", "))
        }
        if let ideal {
            rows.append(["Ideal", ideal.lapTime, (ideal - best.duration).signed(places: 3)] + cells(quickest))
            remarks.append("")
        }
        let widths = rows[0].indices.map { column in rows.map { column < $0.count ? $0[column].count : 0 }.max() ?? 0 }
        let table: [String] = zip(rows, remarks).map { row, remark in
            let padded: [String] = zip(row, widths).map { String(repeating: " ", count: $1 - $0.count) + $0 }
            return (padded + (remark.isEmpty ? [] : [remark])).joined(separator: "  ")
        }
        let line = sheet.laps.line.place
        let heading = "\(sheet.rows.count.counted("lap")) of \(units.distance(sheet.reference.length)), by \(source)"
        return ["\(heading) at \(line.latitude.fixed(6)), \(line.longitude.fixed(6))", ""] + table
    }

    var json: String {
        func seconds(_ span: TimeSpan?) -> String { span?.seconds.trimmed(places: 3) ?? "null" }
        func place(_ line: TimingLine?) -> String {
            line.map { Inspection.list([$0.place.latitude.fixed(8), $0.place.longitude.fixed(8)]) } ?? "null"
        }
        let laps: [String] = sheet.rows.map { row in
            let lap = row.lap
            let fields: [(String, String)] = [
                ("number", "\(lap.number)"), ("start", "\"\(lap.start + offset)\""), ("seconds", seconds(lap.duration)),
                ("gap", seconds(lap.duration - sheet.reference.lap.duration)),
                ("sectors", Inspection.list(row.sectors.map(seconds))), ("top_speed", row.topSpeed.trimmed(places: 2)),
                ("length", row.trace.length.fixed(1)), ("pits", "\(lap.isThroughPits)"),
            ]
            return Inspection.object(fields + (project == nil ? [] : [("video_time", seconds(videoTime(of: lap)))]))
        }
        return Inspection.object([
            ("laps", Inspection.list(laps)), ("best", sheet.laps.best.map { "\($0.number)" } ?? "null"),
            ("ideal", seconds(ideal)), ("source", sheet.laps.source.rawValue.quoted), ("line", place(sheet.laps.line)),
            ("finish", place(sheet.laps.finish)),
        ])
    }

    private var source: String {
        switch sheet.laps.source {
        case .stated: "laps.line"
        case .timer: "the timer's own marks"
        case .file: "the file's start line"
        case .found: "a line found from the log's loops"
        case .shared: "the ghost's start line"
        }
    }

    /// Nil unless the video holds the whole lap.
    private func videoTime(of own: Laps.Lap) -> TimeSpan? {
        guard let project, let lap = project.scene.dashboard.laps?.lap(.number(own.number)), project.isFilmed(lap)
        else {
            return nil
        }
        return project.scene.clock.videoTime(at: lap.start)
    }
}
