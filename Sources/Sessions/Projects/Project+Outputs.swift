import Platform
import Settings
import Video

extension Project {
    /// Returns a guard that stops an output from overwriting any file that the scene reads or names. `replaces` is true
    /// when `--force` is given.
    package func outputGuard(replaces: Bool) -> OutputGuard {
        OutputGuard(inputs: inputFiles + settings.namedFiles, replaces: replaces) { [video] in video.wouldInclude($0) }
    }
}

extension SceneSettings {
    /// Every file that a setting names, whether or not it is read.
    package var namedFiles: [String] {
        var paths: [String] = []
        for key in given {
            guard let value = self[key], let kind = (try? Setting.named(key))?.kind else { continue }
            _ = kind.mappingPaths(in: value) { path in
                paths.append(path)
                return path
            }
        }
        return paths
    }
}
