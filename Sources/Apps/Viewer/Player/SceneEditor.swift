import SceneFile
import Settings
import Support

/// Edits a scene's document. It accepts only edits that leave the scene valid, and can undo them even after a save.
struct SceneEditor {
    typealias Values = [SettingKey: SettingValue]

    private(set) var document: SceneDocument
    /// The document's settings, or the last valid settings if the document is invalid.
    private(set) var settings: SceneSettings
    private var history = History<Values>()

    init(_ document: SceneDocument) throws(Failure) {
        self.document = document
        settings = try document.settings()
    }

    var canUndo: Bool { history.canUndo }
    var canRedo: Bool { history.canRedo }

    var values: Values { Self.values(of: document) }

    func isEdited(_ key: SettingKey) -> Bool { document.editedKeys.contains(key) }

    /// Sets a key. Related keys are changed too if the new value would otherwise have no effect.
    mutating func set(_ key: SettingKey, to value: SettingValue) throws(Failure) {
        let setting = try Setting.named(key)
        let value = setting.kind.checked(value) ?? value
        var changed = document
        // A value that equals the default is usually left out of the scene, but these keys matter even then. Setting a
        // scale constant selects its rule. Setting the height or the lens overrides what is measured from the picture.
        let isTelling = key.parts[0] == "scale" || ["camera.height", "camera.lens"].contains(key)
        let isNeedless = value == setting.defaultValue && document.savedValue(of: key) == nil && !isTelling
        changed.set(key, to: isNeedless ? nil : value)
        if let number = value.number {
            if key == "scale.min", number > settings.scale.max { changed.set("scale.max", to: value) }
            if key == "scale.max", number < settings.scale.min { changed.set("scale.min", to: value) }
        }
        if let rule = ScaleSettings.Rule(using: key), try changed.settings().scale.rule != rule {
            changed.set("scale.rule", to: .text(rule.rawValue))
        }
        try take(changed)
    }

    /// Restores the key's saved value if the key has an unsaved edit. Otherwise it resets the key to its default.
    mutating func reset(_ key: SettingKey) throws(Failure) {
        guard isEdited(key) else { return try unset(key) }
        var changed = document
        changed.revert(key)
        try take(changed)
    }

    mutating func unset(_ key: SettingKey) throws(Failure) {
        var changed = document
        changed.set(key, to: nil)
        try take(changed)
    }

    /// Sets every key to its value in `wanted`, as one undo step.
    mutating func setAll(to wanted: Values) throws(Failure) {
        endStep()
        try take(document(with: wanted))
        endStep()
    }

    mutating func endStep() { history.endStep(at: values) }

    mutating func undo() throws(Failure) {
        if let earlier = history.undo(from: values) { try restore(earlier) }
    }

    mutating func redo() throws(Failure) {
        if let later = history.redo(from: values) { try restore(later) }
    }

    /// Reloads the file as one undo step. If both the file and an unsaved edit changed a key, the file's value is used.
    mutating func reload() throws(Failure) {
        var changed = document
        try changed.reload()
        for key in changed.editedKeys where changed.savedValue(of: key) != document.savedValue(of: key) {
            changed.revert(key)
        }
        endStep()
        try take(changed)
        endStep()
    }

    mutating func save() throws(Failure) { try document.save() }
    mutating func save(as path: String) throws(Failure) { try document.save(as: path) }

    /// Switches to editing the copy of the scene file at `path`, and keeps the unsaved edits.
    mutating func move(toCopy path: String) throws(Failure) {
        var copy = try SceneDocument(path: path)
        let values = values
        for key in document.overriddenKeys + document.editedKeys { copy.set(key, to: values[key]) }
        self = try SceneEditor(copy)
    }

    private static func values(of document: SceneDocument) -> Values {
        Dictionary(SceneSettings.inForce(document.assignments).map { ($0.key, $0.value) }) { $1 }
    }

    private mutating func take(_ changed: SceneDocument) throws(Failure) {
        settings = try changed.settings()
        history.record(from: values, to: Self.values(of: changed))
        document = changed
    }

    private mutating func restore(_ wanted: Values) throws(Failure) {
        let changed = document(with: wanted)
        settings = try changed.settings()
        document = changed
    }

    private func document(with wanted: Values) -> SceneDocument {
        let present = values
        var changed = document
        for key in present.keys where wanted[key] == nil { changed.set(key, to: nil) }
        for (key, value) in wanted.sorted(by: { $0.key.description < $1.key.description }) where present[key] != value {
            changed.set(key, to: value)
        }
        return changed
    }
}

extension ScaleSettings.Rule {
    /// Finds the scale rule that uses `key` as a constant.
    init?(using key: SettingKey) {
        switch key {
        case "scale.reference", "scale.min", "scale.max": self = .distance
        case "scale.pixels", "scale.measure": self = .legible
        default: return nil
        }
    }
}
