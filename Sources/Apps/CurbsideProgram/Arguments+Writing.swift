import SceneFile
import Settings
import Support

extension Flag {
    static let write = Flag("--write", help: "Save the result in the scene file. Its comments and order stay.")
}

extension Arguments {
    /// The scene, for a command that takes `--write`.
    func writableDocument() throws -> SceneDocument {
        guard !has(.write) || !operands.isEmpty else {
            throw UsageError("--write needs a scene file; make one with `curbside init`")
        }
        return try sceneDocument()
    }
}

extension SceneDocument {
    /// Saves values in the scene file, and says so.
    func write(_ changes: [Assignment]) throws(Failure) {
        guard let path else { return }
        let others = overriddenKeys.filter { key in !changes.contains { $0.key == key } }
        // Afresh, so that a value is saved even where the command line happens to give the same one.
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
