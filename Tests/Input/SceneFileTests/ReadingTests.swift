import Foundation
import Geometry
import SceneFile
import Settings
import Support
import TestSupport
import Testing

struct ReadingTests {
    let scratch = Scratch()

    private func message(_ text: String) throws -> String {
        let path = try scratch.write("scene.toml", text)
        return #expect(throws: Failure.self) { try SceneDocument(path: path).settings() }?.message ?? ""
    }

    /// Never edit the sample: it stands for the files that people have saved.
    @Test func aSceneOfFormat1OpensWhole() throws {
        let folder = Repository.path("Tests/Fixtures/scenes")
        let document = try SceneDocument(path: folder + "/format-1.toml")
        let settings = try document.settings()
        #expect(settings.given.count == document.assignments.count)
        for assignment in document.assignments {
            #expect(settings[assignment.key] == assignment.value, "\(assignment.key)")
        }
        #expect(settings.video.files == [folder + "/GX010001.MP4", folder + "/GX020001.MP4"])
        #expect(settings.video.start == .at(Instant(unixSeconds: 1_714_564_800.5)))
        #expect(settings.camera.mounting == Attitude(heading: .degrees(2), pitch: .degrees(-3), roll: .degrees(0.5)))
        #expect(settings.drivers.map(\.name) == ["ghost", "van 2"])
        #expect(settings.drivers[0].offset == .start)
        #expect(settings.drivers[0].lap == .best)
        #expect(settings.drivers.map(\.model) == ["coupe", folder + "/models/van.dae"])
        #expect(settings.drivers[1].shift == Vector2(1.5, -2))
    }

    @Test func aFaultNamesTheFileAndTheLine() throws {
        let path = scratch.path("scene.toml")
        #expect(try message("[scale]\n\nmax = big\n").hasPrefix("\(path), line 3: "))
        #expect(
            try message("[scale]\nmaks = 3\n") == "\(path), line 2: unknown key scale.maks; did you mean scale.max?")
        #expect(try message("[video]\nfile = \"C:\\Users\\a.mp4\"").contains("single quotes"))
        #expect(try message("[[driver]]\nlog = \"a\"").contains("[driver.NAME]"))
        #expect(try message("a\0b").contains("not a scene file"))
    }

    @Test func deepNestingIsRefusedRatherThanFollowed() throws {
        #expect(try message("a = " + String(repeating: "[", count: 100_000)).contains("line 1"))
        #expect(try message(String(repeating: "a.", count: 100_000) + "a = 1").contains("line 1"))
    }

    @Test(arguments: [String.Encoding.utf8, .utf16, .windowsCP1252])
    func readsWhatEditorsSave(encoding: String.Encoding) throws {
        let bytes = Array(try #require("[driver.a]\r\nlabel = \"Jörg\"\r\n".data(using: encoding)))
        let document = try SceneDocument(path: scratch.write("scene.toml", bytes: bytes))
        #expect(try document.settings().drivers.first?.label == "Jörg")
    }

    @Test func cutAndMutatedScenesNeverTrap() throws {
        let whole = Array(
            try Data(contentsOf: URL(fileURLWithPath: Repository.path("Tests/Fixtures/scenes/format-1.toml"))))
        var random = SeededRandom(seed: 6)
        var opened = 0
        for round in 0..<200 {
            var bytes = Array(
                whole.prefix(round.isMultiple(of: 2) ? whole.count : .random(in: 1...whole.count, using: &random)))
            bytes[.random(in: bytes.indices, using: &random)] = try #require(
                Array("[]{}\"'.=,#\n\\9é".utf8).randomElement(using: &random))
            guard var document = try? SceneDocument(path: scratch.write("scene.toml", bytes: bytes)),
                (try? document.settings()) != nil
            else { continue }
            opened += 1
            document.set("arrow.size", to: .number(7))
            try document.save()
            #expect(try SceneDocument(path: scratch.path("scene.toml")).settings().arrow.size == 7)
        }
        #expect(opened > 10)
    }

    @Test(arguments: [
        ("scale.max=4", SettingValue.number(4)), ("scale.max = .5", .number(0.5)), ("driver.a.label=12", .text("12")),
        ("driver.a.color=#FF0000", .text("#FF0000")), ("driver.a.label=\"x y\"", .text("x y")),
        ("driver.a.label=a=b", .text("a=b")), ("rider.position=50,8", .list([.number(50), .number(8)])),
        ("hud.map=true", .flag(true)), ("video.start=1970-01-01T01:00:00+01:00", .instant(.epoch)),
    ])
    func setNeedsNoQuotesOrBrackets(text: String, value: SettingValue) throws {
        #expect(try Assignment(parsing: text).value == value)
    }

    @Test func switchingOnANewScenesCommentedKeysChangesNothing() throws {
        let path = scratch.path("scene.toml")
        let given = try ["video.file=\(scratch.path("v.mp4"))", "driver.a b.log=\(scratch.path("a.gpx"))"].map(
            Assignment.init(parsing:))
        let text = SceneTemplate.text(for: given, at: path, remarks: ["two\nlines"])
        try scratch.write("scene.toml", text)
        let plain = try SceneDocument(path: path).settings()
        #expect(plain.given == Set(given.map(\.key) + ["format"]))

        try scratch.write("scene.toml", text.replacing(/\n#(?=[a-z])/, with: "\n"))
        let settings = try SceneDocument(path: path).settings()
        #expect(settings.given.count > 10)
        #expect(settings.unusedKeyNotes.isEmpty)
        #expect(settings.caption(against: plain).isEmpty)

        try scratch.write("scene.toml", text.replacing("# For example: ", with: ""))
        #expect(try SceneDocument(path: path).settings().placement.ground == .flat)
    }

    @Test(arguments: [
        "camera.profile", "map.osm", "map.tiles", "occlusion.depth", "occlusion.matte", "marks.file", "rider.motion",
        "laps.line", "driver.van.lap", "driver.van.color", "hud.gauges", "camera.fov", "video.start", "video.sync",
    ])
    func noneTakesBackWhatTheFileSays(key: String) throws {
        let text = """
            camera.profile = "lens.json"
            camera.fov = 70
            map = { osm = "town.osm", tiles = "https://example.org/{z}/{x}/{y}.png" }
            occlusion = { depth = "depth.mp4", matte = "matte.mp4" }
            marks.file = "marks.csv"
            rider.motion = "motion.csv"
            laps.line = [50, 8]
            driver.van = { lap = 2, color = "red" }
            hud.gauges = ["speed"]
            video = { start = "first-fix", sync = [[0, 0]] }
            """
        let path = try scratch.write("scene.toml", text)
        let before = try SceneDocument(path: path).settings()
        let after = try SceneDocument(path: path, overrides: [Assignment(parsing: key + "=none")]).settings()
        #expect(before[SettingKey(key)] != nil && after[SettingKey(key)] == nil)
        #expect(before.given.subtracting(after.given) == [SettingKey(key)])
    }

    @Test func noneIsNoMaskAndAnOrdinaryLabel() throws {
        let path = try scratch.write("scene.toml", "camera.mask = 'None'\ndriver.van.label = 'none'")
        let settings = try SceneDocument(path: path).settings()
        #expect(settings.camera.mask == "none" && settings.camera.maskFile == nil)
        #expect(settings.drivers[0].label == "none")
    }

    @Test func anUnknownColourIsRefusedWithTheNames() throws {
        let message = try message("arrow.color = 'teal'")
        #expect(["cyan", "orange", "silver", "#FFC400"].allSatisfy(message.contains), "\(message)")
    }
}
