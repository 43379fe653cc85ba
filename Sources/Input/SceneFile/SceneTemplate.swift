import Settings
import Support

/// Writes the text of a new scene file. The text has the given settings, and also commented-out lines for the settings
/// that people most often need.
///
/// A commented-out line such as `#offset = 0` always has the setting's current value, so removing the `#` changes
/// nothing. A setting that has no current value gets a line that starts with "For example:" instead.
package enum SceneTemplate {
    private static let suggestions: [SettingKey] = [
        "video.offset", "camera.attitude", "driver.NAME.model", "driver.NAME.opacity",
        "driver.NAME.offset", "scale.rule", "scale.pixels", "hud.map", "hud.units",
    ]
    private static let examples: [SettingKey: SettingValue] = [
        "video.start": .text("first-fix"), "camera.fov": .number(90), "camera.height": .number(1.2),
        "camera.yaw": .number(5), "camera.pitch": .number(-3),
        "driver.NAME.color": .text("red"), "scale.reference": .number(300), "placement.ground": .text("flat"),
        "hud.gauges": .list([.text("speed"), .text("g")]),
    ]

    /// Returns the text of a new scene file. `path` is where the file will be saved, and the paths in the text are
    /// relative to it. `remarks` go in the comment at the top.
    package static func text(for assignments: [Assignment], at path: String, remarks: [String]) -> String {
        let given = SceneSettings.inForce(assignments).filter { $0.key != "format" }
        let settings = (try? SceneSettings(assignments)) ?? SceneSettings()
        var drivers: [String] = []
        for name in assignments.compactMap(\.key.driverName) where !drivers.contains(name) { drivers.append(name) }

        var lines = ["# A Curbside scene. Paths are relative to this file. `curbside help settings` lists every key."]
        if !remarks.isEmpty { lines.append("# What was assumed or found when it was written:") }
        lines += remarks.flatMap { comment("- " + $0) }
        lines.append("format = \(SceneSettings.currentFormat)")
        let rows = Setting.all.map { (driver: String?.none, setting: $0) }
        let before = rows.prefix { $0.setting.key.driverName == nil }
        let ofDrivers = drivers.flatMap { name in
            rows.filter { $0.setting.key.driverName != nil }.map { (name, $0.setting) }
        }
        let after = rows.dropFirst(before.count).filter { $0.setting.key.driverName == nil }

        var table: [String] = []
        for (driver, setting) in Array(before) + ofDrivers + after {
            let key = setting.key.forDriver(driver)
            let value = given.first { $0.key == key }.map { assignment in
                let checked = setting.kind.checked(assignment.value) ?? assignment.value
                return setting.kind.mappingPaths(in: checked) { SceneDocument.written($0, in: path) }
            }
            let standard = suggestions.contains(setting.key) ? settings.effectiveValue(of: key) : nil
            guard let shown = value ?? standard ?? examples[setting.key] else { continue }
            let depth = driver == nil ? 1 : 2
            if table != Array(key.parts[..<depth]) {
                table = Array(key.parts[..<depth])
                lines += ["", "[\(SettingKey(parts: table))]"]
            }
            let choices = if case .choice = setting.kind { " It is \(setting.kind.expectation)." } else { "" }
            let line = "\(SettingKey(parts: Array(key.parts[depth...]))) = \(shown)"
            lines += comment(setting.help + choices)
            lines.append((value != nil ? "" : standard != nil ? "#" : "# For example: ") + line)
        }
        return lines.joined(separator: "\n") + "\n"
    }

    private static func comment(_ text: String) -> [String] { text.printable.wrapped(to: 110).map { "# " + $0 } }
}
