import Geometry
import Settings
import Support
import Testing

struct SceneSettingsTests {
    private func settings(_ pairs: KeyValuePairs<SettingKey, SettingValue>) throws -> SceneSettings {
        try SceneSettings(pairs.map { Assignment($0, $1) })
    }

    private func message(_ pairs: KeyValuePairs<SettingKey, SettingValue>) -> String {
        #expect(throws: Failure.self) { try settings(pairs) }?.message ?? ""
    }

    @Test func everyDefaultIsValidAndReadsBack() throws {
        try #require(Setting.all.count { $0.defaultValue != nil } > 20)
        for setting in Setting.all {
            guard let value = setting.defaultValue else { continue }
            let key = setting.key.forDriver("van")
            #expect(try settings([key: value])[key] == value, "\(key)")
        }
    }

    @Test func everySliderStaysWithinWhatIsValid() throws {
        try #require(Setting.all.contains { if case .number = $0.kind { true } else { false } })
        for setting in Setting.all {
            guard case .number(let number) = setting.kind else { continue }
            #expect(number.usual.clamped(to: number.valid) == number.usual, "\(setting.key)")
        }
    }

    @Test func theScaleRuleFollowsItsConstants() throws {
        #expect(try settings([:]).scale.rule == .legible)
        #expect(try settings(["scale.max": .number(4)]).scale.rule == .distance)
        let ignoring = try settings(["scale.max": .number(4), "scale.rule": .text("life")])
        #expect(ignoring.scale.rule == .life)
        #expect(ignoring.unusedKeyNotes.map { $0.text.hasPrefix("scale.max is ignored") } == [true])
    }

    @Test func theLastOfTwoWaysToGiveTheLensWins() throws {
        let byAngle = try settings(["camera.fx": .number(900), "camera.fov": .number(70)]).camera
        #expect(byAngle.fx == nil)
        #expect(byAngle.fov == .degrees(70))
        let byPixels = try settings(["camera.fov": .number(70), "camera.fx": .number(900)]).camera
        #expect(byPixels.fx == 900)
        #expect(byPixels.fov == nil)
    }

    @Test func driversKeepTheOrderInWhichTheyWereNamed() throws {
        let scene = try settings(["driver.b.log": .text("1"), "driver.a.log": .text("2"), "driver.b.log": .text("3")])
        #expect(scene.drivers.map { $0.name + ($0.source.log ?? "") } == ["b3", "a2"])
    }

    @Test func numbersAndSwitchesMayStandInQuotes() throws {
        let quoted = try settings([
            "camera.height": .text("1.25"), "hud.map": .text("True"), "driver.a.offset": .text("-2"),
        ])
        #expect(quoted.camera.height == 1.25)
        #expect(quoted.hud.map)
        #expect(quoted.drivers.first?.offset == .seconds(-2))
        #expect(message(["camera.height": .text("1,25")]).hasSuffix("not \"1,25\""))
        #expect(try settings(["driver.a.model": .text("Taxi")]).drivers.first?.model == "taxi")
        #expect(message(["format": .text("2")]).contains("upgrade"))
    }

    @Test func aWrongKeySuggestsTheNearest() {
        #expect(message(["scale.referense": .number(1)]).hasSuffix("did you mean scale.reference?"))
        #expect(message(["driver.van.colour": .text("red")]).hasSuffix("did you mean driver.van.color?"))
        #expect(message(["fov": .number(60)]).hasSuffix("did you mean camera.fov?"))
    }

    @Test func aWrongValueNamesTheKeyAndWhatItTakes() {
        #expect(message(["driver.a.opacity": .number(2)]) == "driver.a.opacity must be a number from 0 to 1, not 2")
        #expect(message(["camera.fov": .number(.nan)]).hasPrefix("camera.fov must be a number"))
        #expect(message(["scale.rule": .text("huge")]).contains("\"distance\", \"life\", \"legible\""))
        #expect(message(["rider.position": .list([.number(91), .number(0)])]).contains("[latitude, longitude]"))
        #expect(message(["scale.min": .number(5)]).contains("over scale.max"))
        #expect(message(["laps.finish": .list([.number(50), .number(7)])]).contains("laps.line"))
    }

    @Test func aNewerFormatIsRefusedBeforeItsKeysAre() {
        #expect(message(["future.key": .flag(true), "format": .number(2)]).contains("upgrade"))
    }

    @Test(arguments: ["van", "lap 1.5", "a,\"b\"", "back\\slash", "雪"])
    func anyDriversNameSurvivesAsAKey(name: String) {
        #expect(SettingKey(SettingKey.driver(name, "log").description).driverName == name)
    }
}
