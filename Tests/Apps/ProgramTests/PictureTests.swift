import Foundation
import Support
import TestSupport
import Testing

/// `camera.attitude = "picture"`, `sync` and `calibrate` on the demo's footage, whose true attitude is known.
final class PictureTests: Sendable {
    /// Shared, so that the footage is analysed once. It lies in the build folder, because nothing outlives the suite.
    private static let cache = ["XDG_CACHE_HOME": Repository.path(".build/picture-tests")]
    private static let freshCache: Void = {
        try? FileManager.default.removeItem(atPath: Repository.path(".build/picture-tests"))
    }()

    private let scratch = Scratch()
    /// frame, time, latitude, longitude, heading, pitch, roll, and the taxi's latitude, longitude and heading.
    private let truth: [[String]]

    init() throws {
        Self.freshCache
        let text = try String(contentsOfFile: Repository.path("Tests/Fixtures/demo-truth.csv"), encoding: .utf8)
        truth = text.split(separator: "\n").dropFirst().map { $0.split(separator: ",").map(String.init) }
        try writeLog("exact.csv", "heading,pitch,roll", truth.map { Array($0[1...6]) })
        try writeLog("taxi.csv", "heading", truth.map { [$0[1]] + $0[7...9] })

        // A compass and nothing else: 5 readings a second, 0.4 s late, with 2° of noise.
        var random = SeededRandom(seed: 4)
        let spoilt = stride(from: 0, to: truth.count, by: 3).map { frame in
            truth[frame][1...3] + [((Double(truth[max(frame - 6, 0)][4]) ?? .nan) + random.normal(2)).fixed(2)]
        }
        try writeLog("spoilt.csv", "heading", spoilt.map(Array.init))
    }

    private func writeLog(_ name: String, _ columns: String, _ rows: [[String]]) throws {
        let lines = ["time,latitude,longitude," + columns] + rows.map { $0.joined(separator: ",") }
        try scratch.write(name, lines.joined(separator: "\n") + "\n")
    }

    /// Returns the file's text.
    @discardableResult
    private func writeScene(rider: String, video: String = "", camera: String = "fov = 60") throws -> String {
        let text = """
            # The demo, with other logs.
            [video]
            file = \(Repository.path("Assets/demo/video.mp4").quoted)
            start = 2025-05-10T14:40:00Z
            rate = 2
            \(video)
            [camera]
            height = 1.6
            \(camera)
            [rider]
            log = "\(rider)"
            [driver.taxi]
            log = "taxi.csv"

            """
        try scratch.write("scene.toml", text)
        return text
    }

    private func attempt(_ command: String, _ flags: String...) throws -> Subprocess.Outcome {
        try curbside([command, "scene.toml"] + flags, environment: Self.cache, folder: scratch.folder)
    }

    /// The taxi's pixel in each frame.
    private func trace(_ method: String) throws -> [SIMD2<Double>] {
        let outcome = try attempt("trace", "--set", "camera.attitude=" + method)
        try #require(outcome.status == 0, "\(outcome.errors)")
        return outcome.output.split(separator: "\n").dropFirst().map {
            let fields = $0.split(separator: ",", omittingEmptySubsequences: false)
            return SIMD2(Double(fields[8]) ?? .nan, Double(fields[9]) ?? .nan)
        }
    }

    private func truePixels() throws -> [SIMD2<Double>] {
        try writeScene(rider: "exact.csv")
        return try trace("logged")
    }

    private func figures(_ pixels: [SIMD2<Double>], against truth: [SIMD2<Double>]) -> (median: Double, sliding: Double)
    {
        let errors = zip(pixels, truth).map { $0 - $1 }
        let changes = zip(errors, errors.dropFirst()).map { (($1 - $0) * ($1 - $0)).sum() }
        return (
            errors.map { ($0 * $0).sum().squareRoot() }.median ?? .nan,
            (changes.reduce(0, +) / Double(changes.count)).squareRoot()
        )
    }

    /// Marks the taxi where it truly is, in a file with a column more than is needed.
    private func writeMarks(on frames: [Int]) throws {
        let pixels = try truePixels()
        let rows = frames.map { "taxi,\($0),seen,\(pixels[$0].x),\(pixels[$0].y)\r\n" }
        try scratch.write("marks.csv", "\u{FEFF}Driver,frame,remark,u,v\r\n" + rows.joined() + "taxi,3,,,\r\n")
    }

    private func number(_ key: String) throws -> Double? {
        try scratch.text("scene.toml").firstMatch(of: Regex<(Substring, Substring)>("\n\(key) = (\\S+)")).flatMap {
            Double($0.1)
        }
    }

    @Test func thePictureSlidesAThirdAsMuchAsASpoiltCompass() throws {
        let truth = try truePixels()
        try writeScene(rider: "spoilt.csv")
        let (compass, picture) = (
            try figures(trace("sensors"), against: truth), try figures(trace("auto"), against: truth)
        )
        print("Compass: \(compass). Picture: \(picture).")
        #expect(picture.sliding < compass.sliding / 3)
        #expect(picture.median < compass.median)
    }

    @Test func syncFindsAndWritesTheOffset() throws {
        let before = try writeScene(rider: "exact.csv", video: "offset = -4.25  # a guess")
        let found = try attempt("sync", "--json", "--write", "--plot", "turns.png")
        let answer = try #require(JSONSerialization.jsonObject(with: Data(found.bytes)) as? [String: Any])
        let offset = try #require(answer["offset"] as? Double)
        #expect(found.status == 0, "\(found.output)")
        #expect(answer["confident"] as? Bool == true, "\(found.output)")
        #expect(abs(offset) < 0.02, "\(found.output)")
        #expect(try number("offset") == offset)
        #expect(try scratch.text("scene.toml").replacing(/offset = \S+/, with: "offset = -4.25") == before)
        #expect(
            try ffmpeg("-i", scratch.path("turns.png"), "-f", "rawvideo", "-pix_fmt", "gray", "-").count == 1200 * 560)
        #expect(try attempt("sync", "--plot", "turns.png").errors.contains("add --force"))
    }

    @Test(arguments: ["heading", "accuracy"])
    func syncWritesNothingWhenTheLogNeverTurns(column: String) throws {
        try writeLog("straight.csv", column, truth.map { $0[1...3] + ["50"] })
        let before = try writeScene(rider: "straight.csv")
        let outcome = try attempt("sync", "--write")
        #expect(outcome.status == 1)
        #expect(outcome.output.contains("Not sure"))
        #expect(outcome.errors.contains("unchanged"))
        #expect(try scratch.text("scene.toml") == before)
    }

    @Test func marksUndoAWrongMountingAndLens() throws {
        try writeMarks(on: Array(stride(from: 0, to: 360, by: 30)))
        try writeScene(rider: "exact.csv", camera: "fov = 75\nyaw = 5\npitch = -3\nroll = 2")
        let outcome = try attempt("calibrate", "--marks", "marks.csv", "--write")
        #expect(outcome.output.contains("12 marks"), "\(outcome.output)")
        #expect(outcome.output.contains(" 0.0"), "\(outcome.output)")
        for (key, value) in [("fov", 60.0), ("yaw", 0), ("pitch", 0), ("roll", 0)] {
            #expect(abs(try #require(try number(key)) - value) < 0.05, "\(key)")
        }
    }

    @Test func oneMarkAimsACameraThatOnlyThePictureFollows() throws {
        let truth = try truePixels()
        try writeMarks(on: [200])
        try writeLog("bare.csv", "accuracy", [self.truth[0][1...3] + ["4"]])
        try writeScene(rider: "bare.csv", camera: "fov = 60\nheading = 40")
        let outcome = try attempt("calibrate", "--marks", "marks.csv", "--write")
        #expect(outcome.errors.contains("do not determine the roll or the lens"))
        #expect(try number("fov") == 60)
        #expect(try number("roll") == nil)
        #expect(try figures(trace("auto"), against: truth).median < 5, "\(outcome.output)")
    }

    @Test(arguments: [true, false])
    func marksPinACarWhoseLogIsMetresOff(isInFile: Bool) throws {
        let truth = try truePixels()
        try writeMarks(on: [300])
        let pin = isInFile ? "marks.file=marks.csv" : "driver.taxi.marks=[[300, \(truth[300].x), \(truth[300].y)]]"
        let rows = try attempt("trace", "--set", "driver.taxi.shift=[2,-2]", "--set", pin).output.split(separator: "\n")
        let fields = rows[301].split(separator: ",")
        #expect(abs(try #require(Double(fields[8])) - truth[300].x) < 0.5)
        #expect(abs(try #require(Double(fields[9])) - truth[300].y) < 0.5)
    }

    @Test func withNoMarksThePanShowsTheLens() throws {
        try writeScene(rider: "spoilt.csv", camera: "")
        #expect(try attempt("inspect").output.contains("Lens: found in the picture"))
        let outcome = try attempt("calibrate", "--write")
        #expect(abs(try #require(try number("fov"), "\(outcome.errors)") - 60) < 2)
    }

    @Test(arguments: [
        ("frame,u\n1,2", "must name the columns"), ("frame,driver,u,v\n", "holds no mark"),
        ("frame,driver,u,v\n1.5,taxi,3,4", "line 2: frame must be"), ("frame;u;v\n1;3,5;nan", "u and v must be"),
        ("frame,driver,u,v\n360,taxi,3,4", "frames are 0 to 359"), ("frame,driver,u,v\n1,bus,3,4", "has only \"taxi\""),
    ])
    func badMarksAreRefused(text: String, cause: String) throws {
        let before = try writeScene(rider: "exact.csv")
        try scratch.write("marks.csv", text)
        let outcome = try attempt("calibrate", "--marks", "marks.csv", "--write")
        #expect(outcome.status == 1, "\(outcome.errors)")
        #expect(outcome.errors.contains(cause), "\(outcome.errors)")
        #expect(try scratch.text("scene.toml") == before)
    }

    @Test func aProfileStandsInForTheLensKeys() throws {
        let keys = "fx = 1100\nfy = 1090\ncx = 650\ncy = 350\nlens = \"brown\"\ndistortion = [-0.2, 0.05]"
        try writeScene(rider: "exact.csv", camera: keys)
        let expected = try trace("logged")
        // The same lens, measured at twice the size.
        try scratch.write(
            "lens.json",
            """
            {"image_width": 2560, "image_height": 1440, "distortion_coefficients": [-0.2, 0.05, 0, 0],
             "camera_matrix": [[2200, 0, 1300.5], [0, 2180, 700.5], [0, 0, 1]]}
            """)
        try writeScene(rider: "exact.csv", camera: "profile = \"lens.json\"")
        #expect(try figures(trace("logged"), against: expected).median < 0.002)
        #expect(try figures(truePixels(), against: expected).median > 5)
    }
}
