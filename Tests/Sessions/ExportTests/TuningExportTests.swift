import Export
import Foundation
import Planning
import Projects
import Support
import TestSupport
import Testing

struct TuningExportTests {
    private let studio: Studio
    private let drive: [String]

    /// The video is 1 s long, and covers 30 s of `RoughDrive`.
    init() throws {
        studio = try Studio(frames: 30)
        drive = [
            "rider.log=" + (try studio.scratch.write("from-home.csv", RoughDrive.rider())),
            "driver.red.log=" + (try studio.scratch.write("to-work.csv", RoughDrive.driver())), "video.rate=30",
            "filter.gap=3",
        ]
    }

    private func tuning(_ keys: [String]) throws -> (text: String, members: [String: Any]) {
        try studio.export("tuning.json", settings: drive + keys)
        let text = try studio.scratch.text("tuning.json")
        return (text, try #require(JSONSerialization.jsonObject(with: Data(text.utf8)) as? [String: Any]))
    }

    private func rows(_ name: String, in members: [String: Any]) throws -> [[String: Any]] {
        try #require((members["test"] as? [String: Any])?[name] as? [[String: Any]])
    }

    @Test(arguments: [
        ["placement.motion=live", "placement.latency=0.45", "scale.pixels=150", "filter.heading=3"],
        ["placement.ground=logged", "scale.measure=seen", "scale.pixels=300", "filter.distance=10", "arrow.size=2"],
        ["placement.motion=tween", "placement.tween=1.5", "scale.reference=60", "rider.fixed=true"],
        ["placement.motion=linear", "scale.rule=life", "arrow.show=false"],
    ])
    func pythonReproducesTheVectorsFromTheManualsFormulas(keys: [String]) throws {
        _ = try tuning(["arrow.show=true"] + keys)
        let port = Repository.path("Tests/Peers/ported_tracker.py")
        let printed = try run([Repository.python, "-B", port, studio.scratch.path("tuning.json")]).output
        let numbers = printed.split(whereSeparator: \.isWhitespace).compactMap { Double($0) }
        try #require(numbers.count == 3)
        #expect(numbers[0] > 30 && numbers[1] < 1e-4 && numbers[2] < 0.01, "\(printed)")
    }

    @Test func itHoldsTheConstantsInUseAndNoOthers() throws {
        let (_, members) = try tuning(["scale.max=4", "driver.red.length=5", "placement.ground=path"])
        let settings = try #require(members["settings"] as? [String: Any]).mapValues { "\($0)" }
        #expect(settings["scale.rule"] == "distance" && settings["scale.max"] == "4" && settings["scale.min"] == "1.5")
        #expect(settings["placement.motion"] == "live" && settings["placement.ground"] == "flat")
        #expect(settings["scale.pixels"] == nil && settings["placement.tween"] == nil)
        #expect((members["cars"] as? [[String: Double]])?.map { $0["length"] } == [5])
        // 60° across 160 px is a focal length of 138.564 px.
        #expect(try abs(#require(members["focal_length"] as? Double) - 138.564 / 90) < 1e-5)
    }

    @Test func theVectorsAreTheScenesDriveElsewhere() throws {
        let keys = [
            "placement.motion=live", "placement.ground=logged", "filter.declination=3.21", "driver.red.label=Jo",
        ]
        let (text, members) = try tuning(keys)
        for secret in ["home", "work", "\"red", "Jo", "csv", "mp4", "toml", "/", "171456", "2024-", "declination"] {
            #expect(!text.contains(secret))
        }
        for fix in try rows("fixes", in: members) {
            func isNear(_ key: String, _ value: Double, within reach: Double) -> Bool {
                abs((fix[key] as? Double ?? .nan) - value) <= reach
            }
            #expect(isNear("latitude", 45, within: 0.02) && isNear("longitude", -30, within: 0.02))
            #expect(isNear("time", 15, within: 15) && isNear("altitude", 100, within: 15))
        }
        // The vectors start 3 s before the video. After a few fixes, the earlier start of the logs no longer matters.
        let scene = try studio.project(drive + keys).scene
        let late = try rows("expected", in: members).filter { $0["time"] as? Double ?? 0 > 12 && $0["car"] != nil }
        #expect(late.count > 15)
        for row in late {
            let time = try #require(row["time"] as? Double) - 3
            let car = try #require(scene.placement(at: .seconds(time / 30)).drivers[0].car)
            // Each fix is blurred by 0.5 m, which a prediction magnifies.
            #expect(try abs(#require(row["distance"] as? Double) - car.distance) < 4)
            #expect(
                try abs((#require(row["bearing"] as? Double) - car.bearing.degrees).remainder(dividingBy: 360)) > 10)
        }
    }

    /// With five decimals, a log of a drive due north has steps that are exact multiples of 1.112 m.
    @Test func theGridOfTheRealCoordinatesDoesNotShow() throws {
        let rows = (0...40).map { "2024-05-01T12:00:\(String(format: "%02d", $0))Z,50.\(10000 + 9 * $0),8.00000\n" }
        let log = try studio.scratch.write("grid.csv", "time,latitude,longitude\n" + rows.joined())
        let fixes = try self.rows("fixes", in: tuning(["driver.red.log=" + log]).members)
        let places: [(north: Double, east: Double)] = try fixes.filter { $0["from"] as? String == "driver" }.map {
            let (latitude, longitude) = try (#require($0["latitude"] as? Double), #require($0["longitude"] as? Double))
            return (latitude * 111_132, longitude * 78_847)
        }
        let steps: [Double] = zip(places, places.dropFirst()).map { hypot($1.north - $0.north, $1.east - $0.east) }
        try #require(steps.count > 20)
        let agreement: Double = steps.reduce(0.0) { $0 + cos(2 * Double.pi * $1 / 1.112) }
        #expect(agreement / Double(steps.count) < 0.5)
    }

    @Test func vectorsThatWouldShowNoCarAreRefused() throws {
        let error = #expect(throws: Failure.self) { try tuning(["placement.motion=tween", "placement.latency=6"]) }
        #expect(error?.message.contains("drop every fix") == true)
    }

    @Test func aTuningNeedsACarAndNeverReplacesAnInput() throws {
        let absent = #expect(throws: Failure.self) {
            try studio.export("tuning.json", settings: drive) { ($0.from, $0.to) = (.seconds(0.6), .seconds(0.7)) }
        }
        #expect(absent?.message.contains("never both have a fix") == true)
        let log = try studio.scratch.write("log.json", #"{"latitude": 50.001, "longitude": 8}"#)
        #expect(throws: Failure.self) {
            try studio.export("log.json", settings: ["driver.red.log=" + log]) { $0.replaces = true }
        }
        #expect(try studio.scratch.text("log.json").hasPrefix(#"{"latitude""#))
    }
}
