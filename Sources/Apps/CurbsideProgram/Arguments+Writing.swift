import SceneFile
import Settings
import Support

extension Flag {
    static let write = Flag("--write", help: "Save the result in the scene file. Its comments and order stay.")
}

extension Arguments {
    /// Returns the scene for a command that accepts `--write`. Throws if `--write` is given without a scene file.
    func writableDocument() throws -> SceneDocument {
        guard !has(.write) || !operands.isEmpty else {
            throw UsageError("--write needs a scene file; make one with `curbside init`")
        }
        return try sceneDocument()
    }
}

extension SceneDocument {
    /// Saves `changes` in the scene file, and tells the user which keys were written.
    func write(_ changes: [Assignment]) throws(Failure) {
        guard let path else { return }
        let others = overriddenKeys.filter { key in !changes.contains { $0.key == key } }
        // Read the file again without the command line's overrides. Otherwise a new value that equals an override would
        // look unchanged, and would not be saved.
        var file = try SceneDocument(path: path)
        for change in changes { file.set(change.key, to: change.value) }
        _ = try file.settings()
        try file.save()
        Terminal.say("Wrote \(changes.map(\.key.description).joined(separator: ", ")) to \(path).")
        guard !others.isEmpty else { return }
        let keys = others.map(\.description).joined(separator: ", ")
        Terminal.show(.warning("this was found with \(keys) from the command line, which the file does not hold"))
    }
}
