import Foundation
import Geometry
import Support
import TestSupport
import Testing

/// A camera 1.5 m up stands facing north, with a focal length of 400 pixels in a picture of 640×360. A van that is 2 m
/// wide, 2 m high and 4.6 m long drives away from it, 1 m to its right. The van's log is 3 m too far west.
struct FoundCarTests {
    private let scratch = Scratch()

    private static func north(at seconds: Double) -> Double { 10 + 3 * seconds }

    private func log(east: Double, ahead: Double = 0) -> String {
        "time,latitude,longitude,heading\n"
            + (0...6).map {
                let north = Self.north(at: Double($0)) + ahead
                return "2024-05-01T12:00:0\($0)Z,\(50 + north / 111_229),\(8 + east / 71_696),0\n"
            }.joined()
    }

    init() throws {
        try ffmpeg(
            "-f", "lavfi", "-i", "color=gray:s=640x360:r=5:d=6", "-pix_fmt", "yuv420p", scratch.path("video.mp4"))
        try scratch.write("van.csv", log(east: -2))
        try scratch.write("behind.csv", log(east: 1.3, ahead: 12))
        try scratch.write("before.csv", log(east: 0.6, ahead: -6))
        let boxes = stride(from: 0, to: 30, by: 2).map { frame in
            let scale = 400 / (Self.north(at: Double(frame) / 5) - 2.1)
            return "\(frame + 1),-1,320,\(180 - 0.5 * scale),\(2 * scale),\(2 * scale),0.9,3\n"
        }
        try scratch.write("boxes.csv", boxes.joined())
        try scratch.write(
            "scene.toml",
            """
            video = { file = "video.mp4", start = 2024-05-01T12:00:00Z }
            camera = { fx = 400, heading = 0, height = 1.5 }
            rider.position = [50, 8]
            driver.van = { log = "van.csv", model = "none", color = "red" }
            hud.show = false

            """)
    }

    private func command(_ words: [String], _ settings: [String]) throws -> Subprocess.Outcome {
        let outcome = try curbside(words + settings.flatMap { ["--set", $0] }, folder: scratch.folder)
        try #require(outcome.status == 0, "\(outcome.errors)")
        return outcome
    }

    /// The last driver's row at 3 s, and the notes.
    private func trace(with extra: String = "error", _ settings: String...) throws -> (
        u: Double, v: Double, extra: Double, notes: String
    ) {
        let outcome = try command(["trace", "scene.toml", "--with", extra], settings)
        let row = try #require(outcome.output.split(separator: "\n").last { $0.hasPrefix("15,") })
        let cells = row.split(separator: ",", omittingEmptySubsequences: false).map { Double($0) ?? .nan }
        return (
            cells[8], cells[9], cells[13], outcome.errors.split(whereSeparator: \.isWhitespace).joined(separator: " ")
        )
    }

    /// The box around the red pixels at 3 s.
    private func redBox(_ settings: String...) throws -> Box? {
        _ = try command(["export", "scene.toml", "--at", "3", "--force", "-o", "still.png"], settings)
        let bytes = try ffmpeg("-i", scratch.path("still.png"), "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        let red = (0..<640 * 360).filter { Int(bytes[3 * $0]) > Int(bytes[3 * $0 + 1]) + 40 }
        return Box(around: red.map { Vector3(Double($0 % 640), Double($0 / 640), 0) })
    }

    @Test func theBoxesMoveAFilmedDriverAndShrinkItsError() throws {
        let logged = try trace()
        #expect(abs(logged.u - (319.5 - 400 * 2 / 19)) < 0.5)
        // Two phones disagree by 2.83 m on each axis, and 95% of a circular normal distribution is within 2.45 of that.
        #expect(abs(logged.extra - 6.93) < 0.3)
        #expect(logged.notes.contains("curbside detect"))

        let found = try trace("detections.file=boxes.csv")
        #expect(abs(found.u - (319.5 + 400 / 19)) < 2)
        #expect(abs(found.v - (179.5 + 400 * 1.5 / 19)) < 2)
        #expect(found.extra < 4)
        #expect(found.notes.contains("van is seen") && !found.notes.contains("curbside detect"))
    }

    @Test(arguments: ["driver.van.filmed=false", "driver.van.offset=start"])
    func aGhostIsNeverMoved(setting: String) throws {
        let ghost = try trace("detections.file=boxes.csv", setting)
        #expect(abs(ghost.u - (319.5 - 400 * 2 / 19)) < 0.5)
    }

    @Test(arguments: ["0,0,640,360", "20,290,600,70"])
    func aBoxAroundTheCamerasOwnCockpitOrBonnetChangesNothing(box: String) throws {
        let own = stride(from: 1, to: 30, by: 2).map { "\($0),-1,\(box),0.9,3\n" }.joined()
        try scratch.write("more.csv", String(contentsOfFile: scratch.path("boxes.csv"), encoding: .utf8) + own)
        #expect(try trace("detections.file=more.csv").u == trace("detections.file=boxes.csv").u)
        let ghost = ["driver.ghost.log=before.csv", "driver.ghost.filmed=false"]
        #expect(try trace(with: "hidden", "detections.file=more.csv", ghost[0], ghost[1]).extra < 0.01)
    }

    @Test func aCameraIsCalibratedAsIfThereWereNoBoxes() throws {
        try scratch.write("marks.csv", "frame,u,v\n5,350,226\n15,341,211\n25,336,204\n")
        let words = ["calibrate", "scene.toml", "--marks", "marks.csv"]
        #expect(try command(words, ["detections.file=boxes.csv"]).output == command(words, []).output)
    }

    @Test func aMarkWinsOverTheBoxes() throws {
        let marked = try trace("detections.file=boxes.csv", "driver.van.marks=[[15, 348, 212]]")
        #expect(abs(marked.u - 348) < 0.7 && abs(marked.v - 212) < 0.7)
    }

    @Test func theRingIsAsLargeAsTheErrorAndAFoundCarGetsBrackets() throws {
        // A circle of radius r whose centre is d ahead spans about 2fr / √(d² − r²) pixels.
        let radius = try trace().extra
        let ring = try #require(try redBox())
        #expect(abs(ring.size.x - 800 * radius / (19 * 19 - radius * radius).squareRoot()) < 8)
        #expect(try redBox("arrow.show=false") == nil)

        // The van's rear spans columns 320 to 367, and ends on row 216.
        let brackets = try #require(try redBox("detections.file=boxes.csv", "arrow.ring=false"))
        #expect(abs(brackets.low.x - 320) < 6 && abs(brackets.high.x - 367) < 6 && abs(brackets.high.y - 216) < 5)
    }

    @Test func aRealCarHidesAGhostBehindItAndNotOneBefore() throws {
        func hidden(_ log: String) throws -> Double {
            try trace(
                with: "hidden", "detections.file=boxes.csv", "driver.ghost.log=\(log)", "driver.ghost.filmed=false",
                "scale.rule=life"
            ).extra
        }
        #expect(try hidden("behind.csv") > 0.95)
        #expect(try hidden("before.csv") < 0.01)
        // The van has no model here, so nothing nearer is drawn. A ghost just beyond it is hidden too.
        try scratch.write("close.csv", log(east: 1.1, ahead: 6))
        #expect(try hidden("close.csv") > 0.9)
        // The real car does not hide the model that stands for it.
        #expect(try trace(with: "hidden", "detections.file=boxes.csv", "driver.van.model=sedan").extra < 0.01)
    }
}
