import Foundation
import TestSupport
import Testing

struct LapsCommandTests {
    private struct Sheet: Decodable {
        struct Lap: Decodable { let seconds: Double, reversed: Bool }
        struct Omission: Decodable { let reason: String }

        let laps: [Lap]
        let notTimed: [Omission]
        let drivers: [Sheet]?
    }

    private let scratch = Scratch()

    /// Sessions an hour apart, round a circle of 100 m through 49° north, 8° east. A negative lap time is the other way round.
    private func write(_ name: String, sessions lapTimes: [Double]) throws {
        var text = "time,latitude,longitude\n"
        for (session, lapTime) in lapTimes.enumerated() {
            for second in stride(from: -8, through: 2 * abs(lapTime) + 8, by: 0.25) {
                let turn = 2 * Double.pi * second / lapTime
                let (north, east) = (100 * (1 - cos(turn)), 100 * sin(turn))
                text +=
                    "\(1_700_000_000 + 3600 * Double(session) + second),\(49 + north / 111_210),\(8 + east / 73_170)\n"
            }
        }
        try scratch.write(name, text)
    }

    private func laps(_ line: String) throws -> Subprocess.Outcome {
        try curbside(["laps"] + line.components(separatedBy: " "), folder: scratch.folder)
    }

    private func sheet(_ line: String) throws -> Sheet {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        return try decoder.decode(Sheet.self, from: Data(laps(line + " --json").bytes))
    }

    @Test func aFriendsLapsAreListedAndPlotted() throws {
        try write("me.csv", sessions: [32])
        try write("friend.csv", sessions: [30.5])
        let outcome = try laps("me.csv --driver friend.csv --plot both.png")
        #expect(outcome.output.contains("friend: 2 laps"), "\(outcome.output)")
        #expect(outcome.output.contains("+1.500 s"), "\(outcome.output)")
        #expect(scratch.exists("both.png"))
        let sheet = try sheet("me.csv --driver friend.csv")
        #expect(sheet.drivers?.flatMap(\.laps).map { ($0.seconds * 10).rounded() } == [305, 305])
    }

    @Test func allTheDrivingIsAccountedFor() throws {
        try write("day.csv", sessions: [32, -30])
        let sheet = try sheet("day.csv --set laps.line=49,8")
        #expect(sheet.laps.map(\.reversed) == [false, false, true, true])
        #expect(sheet.notTimed.map(\.reason) == ["before_line", "gap", "unfinished"])
        let table = try laps("day.csv --set laps.line=49,8").output
        #expect(table.contains("the other way round") && table.contains("after lap 2, with a gap"), "\(table)")
    }

    @Test(arguments: [
        ("me.csv --rider me.csv", "given twice"), ("me.csv --set camera.fov=70", "camera.fov is ignored"),
        ("me.csv --video none.mp4", "none.mp4"), ("me.csv --lap 1", "--plot"), ("me.csv --driver none.csv", "none.csv"),
    ])
    func noFlagIsIgnoredInSilence(line: String, words: String) throws {
        try write("me.csv", sessions: [32])
        let errors = try laps(line).errors
        #expect(errors.contains(words), "\(errors)")
    }
}
