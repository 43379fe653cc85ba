import Foundation
import TestSupport

extension Scratch {
    /// Returns the variables that make the program use `Tests/Peers/stand_in_detector.py`, and a cache in this folder.
    func standInDetector(_ others: [String: String] = [:]) throws -> [String: String] {
        let command = [Repository.python, Repository.path("Tests/Peers/stand_in_detector.py")].map { "'\($0)'" }
        if !exists("python") {
            try write("python", script: "#!/bin/sh\ncd '\(folder)' && exec \(command.joined(separator: " "))\n")
        }
        return ["CURBSIDE_PYTHON": path("python"), "XDG_CACHE_HOME": path("cache")].merging(others) { $1 }
    }

    /// How many pictures the stand-in detector has been sent, in all its runs.
    var detectorLooks: Int { ((try? text("looks")) ?? "").count { $0 == "\n" } }
}
