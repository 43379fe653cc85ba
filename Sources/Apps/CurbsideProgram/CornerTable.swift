import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks

/// Formats the comparison of two laps as a text table and as JSON.
struct CornerTable {
    let report: LapReport
    /// The name of the driver of the other lap, or nil if the rider drove it.
    let driver: String?
    let units: HUDSettings.Units

    var lines: [String] {
        guard !report.corners.isEmpty else { return [report.title(driver: driver), report.acquittal] }
        let (length, speed) = (units.lengthUnit, units.speedUnit)
        let head = [
            "Corner", "Turns", "Lost s", "Brakes at \(length)", "Lowest \(speed)", "Exit \(speed)", "Driven \(length)",
        ]
        let rows = report.corners.map { (cells: cells(of: $0), remark: "") }
        let worst: [String] = report.worst.map {
            "  corner \($0.corner.number), \($0.lost.fixed(report.places)) s: \($0.reason(in: units) ?? "")"
        }
        let key = "Each pair is lap \(report.lap.number)'s figure, and then the other lap's. " + report.precision
        return [report.title(driver: driver), ""] + LapTable.aligned([(head, "")] + rows) + ["", key, ""]
            + (worst.isEmpty ? [report.acquittal] : ["Most time lost:"] + worst)
    }

    private func cells(of corner: CornerReport) -> [String] {
        let pairs: [String] = corner.figures(in: units).map {
            $0.own + " /" + String(repeating: " ", count: max(4 - $0.other.count, 1)) + $0.other
        }
        return ["\(corner.corner.number)", corner.side, report.loss(in: corner)] + pairs
    }

    /// The fields that the comparison adds to the JSON object.
    var fields: [(String, String)] {
        let comparison: [(String, String)] = [
            ("lap", "\(report.lap.number)"), ("against", "\(report.other.number)"),
            ("driver", driver?.quoted ?? "null"),
            ("gap", report.gap.seconds.trimmed(places: 3)),
            ("worst", Inspection.list(report.worst.map { "\($0.corner.number)" })),
        ]
        return [("comparison", Inspection.object(comparison)), ("corners", Inspection.list(report.corners.map(json)))]
    }

    private func json(of corner: CornerReport) -> String {
        func figures(of pass: CornerReport.Pass, braking: Double?) -> [(String, String)] {
            [
                ("braking", braking?.fixed(0) ?? "null"),
                ("lowest_speed", pass.lowestSpeed.trimmed(places: 1)),
                ("exit_speed", pass.exitSpeed.trimmed(places: 1)),
                ("driven", pass.driven.trimmed(places: report.places - 1)),
            ]
        }
        let shape = corner.corner
        let fields: [(String, String)] = [
            ("number", "\(shape.number)"), ("turn", shape.turn.degrees.fixed(0)), ("start", shape.start.fixed(0)),
            ("apex", shape.apex.fixed(0)), ("lost", corner.lost.trimmed(places: 3)),
            ("uncertainty", corner.uncertainty.trimmed(places: 2)), ("cause", corner.cause?.rawValue.quoted ?? "null"),
            ("braking_step", corner.brakingStep.fixed(0)),
        ]
        let theirs = Inspection.object(figures(of: corner.other, braking: corner.brakingPoints.other))
        return Inspection.object(
            fields + figures(of: corner.own, braking: corner.brakingPoints.own) + [("against", theirs)])
    }
}
