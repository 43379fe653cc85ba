import Foundation
import SceneFile
import Settings
import Support
import TestSupport
import Testing

struct SavingTests {
    let scratch = Scratch()

    private func saved(_ text: String, _ edits: KeyValuePairs<SettingKey, SettingValue?>) throws -> String {
        var document = try SceneDocument(path: scratch.write("scene.toml", text))
        for (key, value) in edits { document.set(key, to: value) }
        try document.save()
        #expect(!document.hasUnsavedChanges)
        return try scratch.text("scene.toml")
    }

    @Test func onlyTheChangedValueIsTouched() throws {
        let text =
            "# Größe 雪\n[scale]\nreference   =  1_000 # far\nmin = 1.50\n\n[driver.van]\nlabel = 'Ünï' # ü\ntrail=2"
        let result = try saved(
            text, ["scale.reference": .number(250), "scale.min": .number(1.5), "driver.van.trail": .number(4)])
        #expect(
            result == text.replacingOccurrences(of: "1_000", with: "250").replacingOccurrences(of: "=2", with: "=4"))
    }

    @Test(arguments: [
        ("[scale]\nmin = 1 # a\n\n# next\n[hud]\n", "[scale]\nmin = 1 # a\nmax = 9\n\n# next\n[hud]\n"),
        ("[scale]\n[hud]\n", "[scale]\nmax = 9\n[hud]\n"),
        ("[hud]\nmap = true", "[hud]\nmap = true\n\n[scale]\nmax = 9\n"),
        ("scale.min = 1\n[hud]\n", "scale.min = 1\nscale.max = 9\n[hud]\n"),
        ("scale = { min = 1 }\n", "scale = { min = 1, max = 9 }\n"),
        ("\u{FEFF}[scale]\r\nmin = 1\r\n", "\u{FEFF}[scale]\r\nmin = 1\r\nmax = 9\r\n"),
    ])
    func aNewKeyGoesAtTheEndOfItsTable(before: String, after: String) throws {
        _ = try saved(before, ["scale.max": .number(9)])
        #expect(FileManager.default.contents(atPath: scratch.path("scene.toml")) == Data(after.utf8))
    }

    @Test func aKeyThatSaysTheSameAnotherWayIsRemovedButNotItsComment() throws {
        let result = try saved("[camera]\nfx = 700 # measured\nfy = 700\nheight = 1\n", ["camera.fov": .number(80)])
        #expect(result == "[camera]\n# measured\nheight = 1\nfov = 80\n")
    }

    @Test func anEditMadeOnDiskMeanwhileIsKept() throws {
        var document = try SceneDocument(path: scratch.write("scene.toml", "[scale]\nmin = 1\n"))
        document.set("scale.min", to: .number(2))
        try scratch.write("scene.toml", "[scale]\nmin = 1\nmax = 7\n")
        try document.save()
        #expect(try scratch.text("scene.toml") == "[scale]\nmin = 2\nmax = 7\n")
    }

    @Test func overridesAreNotSaved() throws {
        let path = try scratch.write("scene.toml", "[scale]\nmin = 1\n")
        var document = try SceneDocument(path: path, overrides: [Assignment(parsing: "hud.map=true")])
        document.set("scale.min", to: .number(2))
        try document.save()
        #expect(try scratch.text("scene.toml") == "[scale]\nmin = 2\n")
        #expect(try document.settings().hud.map)
    }

    @Test func savingElsewhereKeepsPathsPointingAtTheSameFiles() throws {
        var document = try SceneDocument(path: scratch.write("a/scene.toml", "[video]\nfile = \"v.mp4\" # clip\n"))
        try scratch.write("b/other", "x")
        try document.save(as: scratch.path("b/scene.toml"))
        #expect(try scratch.text("b/scene.toml") == "format = 1\n[video]\nfile = \"../a/v.mp4\" # clip\n")
    }

    /// Python's own TOML reader is the judge of what the edited text says.
    @Test func randomEditsReadBackInAnotherParser() throws {
        let keys: [SettingKey] = [
            "scale.pixels", "camera.height", "camera.yaw", "driver.van.trail", "driver.van.length", "arrow.size",
            "driver.\"a.b\".trail", "driver.new.length", "filter.gap",
        ]
        let path = try scratch.write(
            "scene.toml",
            "camera = { height = 1, yaw = 2 } # one\ndriver.\"a.b\".trail = 3\n[driver.van] # two\ntrail = 4\n[scale]\n"
        )
        var expected: [SettingKey: Double] = [keys[1]: 1, keys[2]: 2, keys[6]: 3, keys[3]: 4]
        var random = SeededRandom(seed: 4)
        var document = try SceneDocument(path: path)
        for _ in 0..<150 {
            let key = try #require(keys.randomElement(using: &random))
            expected[key] =
                Int.random(in: 0..<3, using: &random) == 0 ? nil : Double(Int.random(in: 1...9, using: &random))
            document.set(key, to: expected[key].map(SettingValue.number))
            try document.save()
        }
        let program = """
            import sys, tomllib
            def walk(path, value):
                if not isinstance(value, dict): return print(path, value)
                for key in value: walk(path + "/" + key, value[key])
            walk("", tomllib.load(open(sys.argv[1], "rb")))
            """
        let read = try run(["python3", "-c", program, path]).output.split(separator: "\n").map(String.init)
        #expect(Set(read) == Set(expected.map { "/\($0.parts.joined(separator: "/")) \(Int($1))" }))
        #expect(try scratch.text("scene.toml").contains("# one"))
        #expect(try scratch.text("scene.toml").contains("# two"))
    }

    @Test func theEqualCommandLineGivesTheSameScene() throws {
        var document = try SceneDocument(path: scratch.write("scene.toml", "[camera]\nfx = 700\n"))
        document.set("camera.fov", to: .number(80))
        document.set(.driver("a=b", "label"), to: .text("\"12\""))
        let overrides = try document.arguments.dropFirst().filter { $0 != "--set" }.map(Assignment.init(parsing:))
        #expect(try SceneDocument(path: document.arguments[0], overrides: overrides).settings() == document.settings())
    }
}
