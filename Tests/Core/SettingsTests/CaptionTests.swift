import Settings
import Support
import Testing

struct CaptionTests {
    private func captions(
        _ left: KeyValuePairs<SettingKey, SettingValue>, _ changes: KeyValuePairs<SettingKey, SettingValue>
    ) throws -> [[String]] {
        let given = left.map { Assignment($0, $1) }
        let (a, b) = try (SceneSettings(given), SceneSettings(given + changes.map { Assignment($0, $1) }))
        return [a.caption(against: b), b.caption(against: a)]
    }

    @Test func aConstantShowsTheRuleThatItSelects() throws {
        #expect(
            try captions([:], ["scale.reference": .number(183)]) == [
                ["scale.rule = legible"], ["scale.rule = distance", "scale.reference = 183"],
            ])
        #expect(
            try captions(["scale.min": .number(1)], ["scale.reference": .number(183)]) == [
                ["scale.reference = 1000"], ["scale.reference = 183"],
            ])
    }

    @Test func aValueThatTheFootageDecidesIsNotShownAsItsDefault() throws {
        #expect(
            try captions([:], ["camera.height": .number(1.5)]) == [["camera.height unset"], ["camera.height = 1.5"]])
    }

    @Test func aSupersededKeyIsShown() throws {
        #expect(
            try captions(["camera.fov": .number(70)], ["camera.fx": .number(900)]) == [
                ["camera.fov = 70", "camera.fx unset"], ["camera.fov unset", "camera.fx = 900"],
            ])
    }

    @Test func foldersAreShownOnlyWhereTheyAreTheDifference() throws {
        #expect(
            try captions(["map.osm": .text("a/x.osm")], ["map.osm": .text("a/y.osm")]) == [
                ["map.osm = x.osm"], ["map.osm = y.osm"],
            ])
        #expect(
            try captions(["map.osm": .text("a/x.osm")], ["map.osm": .text("b/x.osm")]) == [
                ["map.osm = a/x.osm"], ["map.osm = b/x.osm"],
            ])
    }

    @Test func whatChangesNothingIsNotShown() throws {
        #expect(try captions([:], ["placement.tween": .number(3), "hud.map": .flag(false)]) == [[], []])
        #expect(try captions([:], ["driver.van.color": .text("blue")]) == [[], ["driver.van.color = blue"]])
    }
}
