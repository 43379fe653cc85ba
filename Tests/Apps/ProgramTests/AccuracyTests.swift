import Foundation
import TestSupport
import Testing

/// Holds the figures of docs/accuracy.md on real footage, by the benchmark that gives them.
struct AccuracyTests {
    private struct Row: Decodable {
        let name: String
        let figures: [String: Double]
    }

    /// For each row, the pixels that its median and its 95th percentile may come to.
    private static let limits = [
        "van, marks": (6.0, 40.0), "van, good logs": (5, 12), "van, attitude log and no lens": (8, 16),
        "ghost, best": (5, 12), "van, boxes": (5, 20),
    ]

    @Test(.enabled(if: SharedData.isPresent)) func theFiguresHoldOnARealDrive() throws {
        let environment = ["env", "CURBSIDE=" + Repository.program, "CURBSIDE_TEST_DATA=" + SharedData.folder]
        let script = [Repository.python, "-B", Repository.path("Scripts/bench/accuracy.py"), "--json", "--quick"]
        let outcome = try run(environment + script + (Self.limits.keys + ["lens, 0005"]).flatMap { ["--only", $0] })
        let rows = try outcome.output.split(separator: "\n").map {
            try JSONDecoder().decode(Row.self, from: Data($0.utf8))
        }
        try #require(rows.count == Self.limits.count + 1, "\(outcome.errors)")
        for row in rows {
            guard let (median, most) = Self.limits[row.name] else {
                // KITTI's own calibration gives 81.4°.
                #expect(try abs(#require(row.figures["found °"]) - 81.4) < #require(row.figures["margin °"]))
                continue
            }
            #expect(try #require(row.figures["median px"]) < median, "\(row.name)")
            #expect(try #require(row.figures["95% px"]) < most, "\(row.name)")
        }
    }
}
