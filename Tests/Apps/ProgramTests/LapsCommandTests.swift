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

    @Test func anyLapOfAFriendsIsCompared() throws {
        try write("me.csv", sessions: [32])
        try write("friend.csv", sessions: [30.5, 33, -31])
        let output = try laps("me.csv --driver friend.csv --lap 2 --against 3").output
        // A circle is one long corner.
        #expect(
            output.contains("Lap 2 against friend's lap 3: -1.000 s") && output.contains("1   left   -1.00"),
            "\(output)")
        #expect(try laps("me.csv --driver friend.csv --against 5").errors.contains("opposite ways round"))
    }

    /// Lap 18 is as fast as the best lap through the long right-hander before the back straight, but drives round the
    /// outside. The track has eight bends, of which the second, the fourth and the seventh go left.
    @Test(.enabled(if: SharedData.isPresent)) func aRealKartLapLosesMostOnAWideLine() throws {
        let output = try curbside(["laps", SharedData.path("laps/kart.vbo"), "--lap", "18"]).output
        let sides = output.matches(of: #/\d +(left|right) /#).map { String($0.1.prefix(1)) }
        #expect(sides.joined() == "rlrlrrlr", "\(output)")
        #expect(output.contains("Most time lost:\n  corner 5, 0.4 s: a line"), "\(output)")
    }

    @Test(.enabled(if: SharedData.isPresent), arguments: 1...21)
    func everyRealKartLapGetsTheSameCorners(lap: Int) throws {
        let output = try curbside(["laps", SharedData.path("laps/kart.vbo"), "--lap", "\(lap)"]).output
        #expect(output.matches(of: #/\d +(left|right) /#).map { String($0.1.prefix(1)) }.joined() == "rlrlrrlr")
    }

    @Test func theBestLapIsNotComparedWithItself() throws {
        try write("me.csv", sessions: [32, 31])
        let output = try laps("me.csv --lap best --against best").output
        let numbers = try #require(output.firstMatch(of: #/Lap (\d) against lap (\d)/#))
        #expect(numbers.1 != numbers.2)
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
        ("me.csv --video none.mp4", "none.mp4"), ("me.csv --channel rpm", "--plot"),
        ("me.csv --driver none.csv", "none.csv"),
    ])
    func noFlagIsIgnoredInSilence(line: String, words: String) throws {
        try write("me.csv", sessions: [32])
        let errors = try laps(line).errors
        #expect(errors.contains(words), "\(errors)")
    }
}
