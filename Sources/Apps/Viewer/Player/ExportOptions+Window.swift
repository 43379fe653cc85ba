import Export
import SceneFile
import Support

extension ExportOptions {
    /// Returns the arguments of an equivalent export command. They include only the options that the window sets.
    func commandLine(scene: SceneDocument) -> [String] {
        let times = [("--at", at), ("--from", from), ("--to", to)].flatMap { flag, time in
            time.map { [flag, $0.seconds.trimmed()] } ?? []
        }
        let file = output.hasPrefix("-") ? "./" + output : output
        return (["curbside", "export"] + scene.arguments + times + ["-o", file]).map(\.shellWord)
    }
}
