import Foundation
import Platform
import Settings
import Support

/// A scene that the user is working on. It combines a file's settings, overrides from the command line, and edits that
/// are not yet saved.
///
/// It is a value type, so undo can be implemented by keeping copies. Paths in this type's arguments and results are
/// relative to the current folder. Paths in the file's text are relative to the file.
package struct SceneDocument: Equatable, Sendable {
    private struct Edit: Equatable, Sendable {
        let key: SettingKey
        /// The new value, or nil to unset the key.
        let value: SettingValue?
    }

    private static let sizeLimit = 1 << 20

    /// The path of the scene file. Nil for a scene that was given only by command-line flags.
    package private(set) var path: String?
    private var stored: [Assignment] = []
    private var overrides: [Assignment]
    private var edits: [Edit] = []

    package init(overrides: [Assignment] = []) { self.overrides = overrides }

    package init(path: String, overrides: [Assignment] = []) throws(Failure) {
        (self.path, self.overrides) = (path, overrides)
        try reload()
    }

    package var name: String { path.map(Paths.name(of:)) ?? "untitled" }
    package var hasUnsavedChanges: Bool { !edits.isEmpty }

    /// The keys that are set on the command line. `save()` writes such a key only if it has also been edited.
    /// `save(as:)` writes all of them.
    package var overriddenKeys: [SettingKey] { overrides.map(\.key) }

    package var editedKeys: [SettingKey] { edits.map(\.key) }

    package func settings() throws(Failure) -> SceneSettings { try SceneSettings(assignments) }

    /// All the assignments in order: first from the file, then from the command line, then from the edits.
    package var assignments: [Assignment] {
        var assignments = stored + overrides
        for edit in edits {
            guard let value = edit.value else {
                assignments.removeAll { $0.key == edit.key }
                continue
            }
            assignments.append(Assignment(edit.key, value))
        }
        return assignments
    }

    /// The key's value from the file and the command line, ignoring any unsaved edits.
    package func savedValue(of key: SettingKey) -> SettingValue? {
        SceneSettings.inForce(stored + overrides).first { $0.key == key }?.value
    }

    /// Sets a key, or unsets it if `value` is nil. The value is not validated until the next call to `settings()`.
    package mutating func set(_ key: SettingKey, to value: SettingValue?) {
        if value != nil {
            for other in (try? Setting.named(key))?.supersedes ?? [] { set(other, to: nil) }
        }
        edits.removeAll { $0.key == key }
        if value != savedValue(of: key) { edits.append(Edit(key: key, value: value)) }
    }

    /// Discards the unsaved edit of a key, and the edits of the keys that this key supersedes.
    package mutating func revert(_ key: SettingKey) {
        let keys = [key] + ((try? Setting.named(key))?.supersedes ?? [])
        edits.removeAll { keys.contains($0.key) }
    }

    /// Reads the file again, keeping overrides and edits. On a failure nothing changes.
    package mutating func reload() throws(Failure) {
        guard let path else { return }
        stored = Self.assignments(in: try Self.read(path).toml, at: path)
    }

    /// Writes only the edited values, atomically. The file is read again first, so other changes to it on disk are
    /// kept.
    package mutating func save() throws(Failure) {
        guard let path else { throw Failure("this scene has no file yet; make one with `curbside init`") }
        let (toml, hasMark) = try Self.read(path)
        try write(edits, over: toml, to: path, withMark: hasMark)
    }

    /// Writes the whole scene, including the overrides, to a new file. The document then refers to that file.
    package mutating func save(as newPath: String) throws(Failure) {
        let toml = if let path { try Self.read(path).toml } else { try TomlText("") }
        let format = Assignment("format", .number(Double(SceneSettings.currentFormat)))
        let all = SceneSettings.inForce([format] + stored + overrides)
        let superseded = stored.map(\.key).filter { key in !all.contains { $0.key == key } }
        let changes = all.map { Edit(key: $0.key, value: $0.value) } + superseded.map { Edit(key: $0, value: nil) }
        try write(changes + edits, over: toml, to: newPath, withMark: false)
    }

    /// The command-line arguments that reproduce this scene, including its unsaved edits.
    package var arguments: [String] {
        let unset = edits.filter { $0.value == nil }.map(\.key)
        let changed = edits.compactMap { edit in edit.value.map { Assignment(edit.key, $0) } }
        let superseded = changed.flatMap { (try? Setting.named($0.key))?.supersedes ?? [] }
        // A flag cannot unset a key that the file sets. In that case the file is left out, and every setting is passed
        // as a flag.
        let needsSpelling = stored.contains { unset.contains($0.key) && !superseded.contains($0.key) }
        let kept = ((needsSpelling ? stored : []) + overrides).filter { !unset.contains($0.key) }
        return (needsSpelling ? [] : [path].compactMap { $0 })
            + SceneSettings.inForce(kept + changed).flatMap { ["--set", $0.argument] }
    }

    private mutating func write(_ changes: [Edit], over original: TomlText, to target: String, withMark: Bool)
        throws(Failure)
    {
        let unchanged = Self.assignments(in: original, at: target)
        var toml = original
        for change in changes
        where change.value != unchanged.first(where: { $0.key == change.key })?.value
            || !toml.entries.contains(where: { $0.key == change.key })
        {
            let kind = try Setting.named(change.key).kind
            let value = change.value.map { kind.mappingPaths(in: $0) { Self.written($0, in: target) } }
            toml = try toml.setting(change.key, to: value)
        }
        try Files.writeAtomically(Array(((withMark ? "\u{FEFF}" : "") + toml.text).utf8), to: target)
        overrides.removeAll { override in changes.contains { $0.key == override.key } }
        (path, stored, edits) = (target, Self.assignments(in: toml, at: target), [])
    }

    /// Converts `path` to the form that is stored in a scene file, which is relative to that file's folder. `scene` is
    /// the scene file's path.
    package static func written(_ path: String, in scene: String) -> String {
        guard !path.hasPrefix("/dev/") else { return path }
        let relative = Paths.relative(path, from: Paths.folder(of: scene))
        // A bare file name gets `./`, because a model's path would otherwise be mistaken for the name of a built-in
        // model.
        return relative.contains(where: "./".contains) ? relative : "./" + relative
    }

    private static func assignments(in toml: TomlText, at path: String) -> [Assignment] {
        func located(_ written: String) -> String {
            let spellings = [written, written.replacingOccurrences(of: "\\", with: "/")]
            let paths = spellings.map { Paths.joined(Paths.folder(of: path), Paths.expandingHome($0)) }
            return paths.first(where: Files.exists) ?? paths[0]
        }
        return toml.entries.map { entry in
            let value = (try? Setting.named(entry.key))?.kind.mappingPaths(in: entry.value, located) ?? entry.value
            return Assignment(entry.key, value, origin: "\(path), line \(entry.line)")
        }
    }

    /// Reads and parses a scene file. TOML should be UTF-8, but editors also save UTF-16 and Windows-1252, so those are
    /// accepted. `hasMark` says whether the file starts with a UTF-8 byte order mark.
    private static func read(_ path: String) throws(Failure) -> (toml: TomlText, hasMark: Bool) {
        try Files.requireReadable(path)
        let notAScene = Failure(
            path, "this is not a scene file; give a video with --video, and logs with --rider and --driver")
        guard Files.stamp(path)?.size ?? 0 <= sizeLimit else { throw notAScene }
        let bytes = try Files.read(path, limit: sizeLimit)
        let decoder = TextDecoder(sample: bytes)
        let text = decoder.text(of: bytes)
        guard !text.unicodeScalars.contains("\0") else { throw notAScene }
        do {
            return (try TomlText(text), decoder.isUTF8 && decoder.marks > 0)
        } catch {
            throw Failure("\(path), \(error.message)")
        }
    }
}
