import Platform
import SceneFile
import Settings
import Support

extension Flag {
    static let video = Flag(
        "--video", value: "FILE...", isRepeatable: true,
        help: "The video, or one recording's chapters, in place of a scene's.")
    static let rider = Flag("--rider", value: "LOG", help: "The camera's log, in place of a scene's.")
    static let driver = Flag(
        "--driver", value: "LOG...", isRepeatable: true, help: "Another car's log. The driver is named after the file.")
    static let set = Flag(
        "--set", value: "KEY=VALUE", isRepeatable: true,
        help: "Override a key of the scene. `curbside help settings` lists them.")

    /// The flags that are shared by every command that takes a scene.
    static let scene: [Flag] = [.video, .rider, .driver, .set]
}

extension Arguments {
    /// Returns the scene given by the operand and the `Flag.scene` flags. `changes` are applied last.
    func sceneDocument(changes: [Assignment] = []) throws -> SceneDocument {
        let overrides = try overrides() + changes
        if let path = operands.first { return try SceneDocument(path: path, overrides: overrides) }
        guard !overrides.isEmpty else { throw UsageError("name a scene file, or give --video, --rider and --driver") }
        return SceneDocument(overrides: overrides)
    }

    /// Returns the assignments that the `Flag.scene` flags make. A relative path is looked for in the current folder
    /// first, and then in the scene file's folder.
    func overrides() throws(Failure) -> [Assignment] {
        var assignments: [Assignment] = []
        let videos = values(.video).map(SettingValue.text)
        if !videos.isEmpty {
            assignments.append(Assignment("video.file", videos.count == 1 ? videos[0] : .list(videos)))
        }
        if let log = value(.rider) { assignments.append(Assignment("rider.log", .text(log))) }
        for log in values(.driver) {
            let stem = Paths.stem(of: Paths.suffix(of: log) == "gz" ? Paths.stem(of: log) : log)
            var (name, copy) = (stem, 1)
            while assignments.contains(where: { $0.key.driverName == name }) {
                copy += 1
                name = "\(stem)-\(copy)"
            }
            assignments.append(Assignment(.driver(name, "log"), .text(log)))
        }
        return try assignments + self.assignments(.set)
    }

    /// Returns the settings for a command that reads a single file instead of a scene. The settings come only from
    /// `--set`. `keys` lists the keys and tables that apply to the file, and any other key causes a warning.
    func settings(for file: String, using keys: [SettingKey]) throws(Failure) -> SceneSettings {
        let assignments = try assignments(.set)
        let settings = try SceneSettings(assignments)
        warnOfKeys(in: assignments, outside: keys, because: "it does not apply to \(file) alone")
        return settings
    }

    /// Prints a warning for each assignment that will be ignored. `keys` lists the keys and tables that are not
    /// ignored.
    func warnOfKeys(in assignments: [Assignment], outside keys: [SettingKey], because reason: String) {
        for key in assignments.map(\.key) {
            let parts = key.forDriver(SettingKey.anyName).parts
            guard !keys.contains(where: { parts.starts(with: $0.parts) }) else { continue }
            Terminal.show(.warning("--set \(key) is ignored, because \(reason)"))
        }
    }

    /// A note for each value of a `Flag.scene` flag that is overridden later on the command line.
    var overruledNotes: [Note] {
        let all = (try? overrides()) ?? []
        let kept = SceneSettings.inForce(all)
        return all.filter { !kept.contains($0) }.map {
            .note("one value of \($0.key) is ignored, because another flag overrules it")
        }
    }

    /// Parses the values of a flag that takes `KEY=VALUE`.
    func assignments(_ flag: Flag) throws(Failure) -> [Assignment] {
        try values(flag).map { text throws(Failure) in
            guard text.contains("=") else { throw Failure("\(flag.name) takes KEY=VALUE, not \(text.quoted)") }
            var assignment = try Assignment(parsing: text)
            assignment.value = try Setting.named(assignment.key).kind.mappingPaths(in: assignment.value, located)
            return assignment
        }
    }

    private func located(_ typed: String) -> String {
        let path = Paths.expandingHome(typed)
        let beside = Paths.joined(operands.first.map(Paths.folder(of:)) ?? ".", path)
        return !Files.exists(path) && Files.exists(beside) ? beside : path
    }
}
