import Support

/// The definition of one setting. The scene file, `--set`, the sliders, the help and the reference page are all based
/// on the table of these definitions, `Setting.all`.
package struct Setting: Sendable {
    /// The setting's key. In a driver's setting, the driver's name is replaced by the placeholder `SettingKey.anyName`.
    package let key: SettingKey
    package let kind: SettingKind
    package let help: String
    /// Other keys that are alternatives to this one. Setting this key unsets them.
    package let supersedes: [SettingKey]

    private let read: @Sendable (SceneSettings, _ driver: String) -> SettingValue?
    private let write: @Sendable (inout SceneSettings, _ driver: String, SettingValue) -> Bool

    init<Value: SettingConvertible>(
        _ key: String, _ field: WritableKeyPath<SceneSettings, Value> & Sendable, _ kind: SettingKind, _ help: String,
        supersedes: [SettingKey] = []
    ) {
        (self.key, self.kind, self.help, self.supersedes) = (SettingKey(key), kind, help, supersedes)
        read = { settings, _ in settings[keyPath: field].settingValue }
        write = { settings, _, value in Value(value).map { settings[keyPath: field] = $0 } != nil }
    }

    init<Value: SettingConvertible>(
        driver key: String, _ field: WritableKeyPath<DriverSettings, Value> & Sendable, _ kind: SettingKind,
        _ help: String
    ) {
        (self.key, self.kind, self.help, supersedes) = (.driver(SettingKey.anyName, key), kind, help, [])
        read = { settings, name in settings[driver: name][keyPath: field].settingValue }
        write = { settings, name, value in Value(value).map { settings[driver: name][keyPath: field] = $0 } != nil }
    }

    private static let byKey = Dictionary(uniqueKeysWithValues: all.map { ($0.key, $0) })

    /// The setting for a key. An unknown key throws an error that suggests the most similar known key.
    package static func named(_ key: SettingKey) throws(Failure) -> Setting {
        if let setting = byKey[key.forDriver(SettingKey.anyName)] { return setting }
        let known = all.map { $0.key.forDriver(key.driverName) }
        let sameEnding = known.filter { $0.parts.last == key.parts.last }.map(\.description)
        let nearest = key.description.nearest(in: sameEnding) ?? key.description.nearest(in: known.map(\.description))
        let advice = (nearest ?? sameEnding.first).map { "did you mean \($0)?" }
        throw Failure("unknown key \(key); " + (advice ?? "`curbside help settings` lists the keys"))
    }

    /// Nil when the setting is unset by default.
    package var defaultValue: SettingValue? { read(SceneSettings(), SettingKey.anyName) }

    /// Whether `value` is the word "none" and unsets this setting. This lets the command line undo a value from a scene
    /// file. The word does not unset a setting that has a default, a fixed list of choices, or free text such as a
    /// label.
    func isUnset(by value: SettingValue) -> Bool {
        guard value.isNone, defaultValue == nil else { return false }
        return switch kind {
        case .choice, .paths, .pathOrWord: false
        case .text: !key.parts.contains("columns") && !["label", "node", "credit"].contains(key.parts.last)
        default: true
        }
    }

    /// The setting's current value, whether the user set it or it is the default.
    package func value(in settings: SceneSettings, driver: String? = nil) -> SettingValue? {
        read(settings, driver ?? SettingKey.anyName)
    }

    func apply(_ assignment: Assignment, to settings: inout SceneSettings) throws(Failure) {
        guard let value = kind.checked(assignment.value), write(&settings, assignment.key.driverName ?? "", value)
        else {
            let given = assignment.value.description
            let shown = given.count > 60 ? given.prefix(60) + "..." : given
            throw Failure("\(assignment.key) must be \(kind.expectation), not \(shown)")
        }
    }
}
