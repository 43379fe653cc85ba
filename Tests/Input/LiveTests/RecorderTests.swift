import Geometry
import LogFormats
import Support
import TestSupport
import Testing
import Tracks

@testable import Live

@Suite struct RecorderTests {
    let scratch = Scratch()

    private func fix(at second: Double) throws -> Fix {
        let place = try #require(Coordinate(latitude: -33.123456789, longitude: 151.5))
        return Fix(time: Instant(unixSeconds: 1_700_000_000 + second), coordinate: place)
    }

    @Test func everyFieldReadsBack() throws {
        var full = try fix(at: 0.25)
        (full.altitude, full.speed, full.accuracy) = (-3.5, 12.25, 4)
        (full.heading, full.magneticHeading, full.course) = (.degrees(10), .degrees(20), .degrees(30))
        (full.pitch, full.roll, full.headingAccuracy) = (.degrees(-4), .degrees(5), .degrees(6))
        let name = "Zoë \"2\"\n"
        let recorder = try Recorder(path: scratch.path("drive.jsonl"))
        try recorder.append(fix(at: 0), of: .rider)
        try recorder.append(full, of: .driver(name))
        try recorder.append(fix(at: 1), of: .driver("other"))
        #expect(try Log.read(recorder.path, options: LogOptions(role: .driver(name))).fixes == [full])
        #expect(try Log.read(recorder.path, options: LogOptions(role: .rider)).fixes == [fix(at: 0)])
        #expect(try scratch.text("drive.jsonl").hasPrefix("{\"format\": 1}\n"))
    }

    @Test func whateverElseCameCannotChangeTheFix() throws {
        let text = """
            {"lat": 1, "lng": 2, "seats": 4, "plate": "KA \\"1\\"", "free": true, "odd": NaN, "received": "never",
             "nested": {"role": "x"}, "hidden": "{\\"heading_accuracy\\": 3}"}
            """
        let message = try #require(JSONValue(Array(text.utf8)))
        let report = try #require(ReceivedFix(message, arrival: .epoch))
        #expect(
            jsonObject([("received", "0")] + report.extras)
                == #"{"received": 0, "seats": 4, "plate": "KA \"1\"", "free": true}"#)
    }

    @Test func goesOnAfterALineThatACrashCutShort() throws {
        let path = try scratch.write("drive.jsonl", "{\"format\": 1}\n{\"time\": \"2023-")
        try Recorder(path: path).append(fix(at: 5), of: .rider)
        #expect(try Log.read(path, options: LogOptions(role: .rider)).fixes == [fix(at: 5)])
        #expect(try scratch.text("drive.jsonl").split(separator: "\n").count == 3)
    }

    @Test(arguments: ["time,latitude,longitude\n", "{\"format\": 2}\n"]) func leavesOtherFilesAlone(text: String) throws
    {
        let path = try scratch.write("precious", text)
        #expect(throws: Failure.self) { try Recorder(path: path) }
        #expect(try scratch.text("precious") == text)
    }

    @Test func refusesASecondWriterAndReportsAFullDisk() throws {
        let first = try Recorder(path: scratch.path("drive.jsonl"))
        #expect(throws: Failure.self) { try Recorder(path: first.path) }
        try first.finish()
        #expect(#expect(throws: Failure.self) { try Recorder(path: "/dev/full") }?.message.contains("no space") == true)
    }
}
