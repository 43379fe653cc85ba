import Foundation
import LogFormats
import Support
import TestSupport
import Testing

/// Real recordings, against the counts and end points that other readers gave for them.
@Suite(.enabled(if: SharedData.isPresent)) struct RealLogsTests {
    @Test func eachReadsAsOtherReadersReadIt() throws {
        let table = try String(contentsOfFile: SharedData.path("logs/expected.tsv"), encoding: .utf8)
        let rows = table.split(separator: "\n").dropFirst().map { $0.components(separatedBy: "\t") }
        #expect(!rows.isEmpty)
        for row in rows {
            #expect(throws: Never.self) {
                let log = try Log.read(SharedData.path("logs/" + row[0]))
                #expect(String(log.fixes.count) == row[1], "\(row[0])")
                for (fix, time, place) in [(log.fixes[0], row[2], 4), (log.fixes[log.fixes.count - 1], row[3], 6)] {
                    let seconds = try #require(Instant(iso8601: time)?.unixSeconds ?? Double(time))
                    #expect(abs(fix.time.unixSeconds - seconds) < 0.002, "\(row[0])")
                    #expect(try abs(fix.coordinate.latitude - #require(Double(row[place]))) < 2e-6, "\(row[0])")
                    #expect(try abs(fix.coordinate.longitude - #require(Double(row[place + 1]))) < 2e-6, "\(row[0])")
                }
            }
        }
    }
}
