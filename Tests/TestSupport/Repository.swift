import Foundation

package enum Repository {
    package static let root = URL(fileURLWithPath: #filePath + "/../../..").standardized.path

    package static func path(_ relative: String) -> String { root + "/" + relative }

    /// Python with the packages of Scripts/requirements.txt, which `make test` installs.
    package static let python = path(".build/venv/bin/python3")

    /// The program that was built beside these tests.
    package static let program = Bundle.main.bundleURL.appendingPathComponent("curbside").path
}

/// Real recordings, which belong to other people and are no part of the project. `CURBSIDE_TEST_DATA` names their
/// folder. Mark a test that reads them with `.enabled(if: SharedData.isPresent)`.
package enum SharedData {
    package static let folder =
        ProcessInfo.processInfo.environment["CURBSIDE_TEST_DATA"] ?? Repository.path("../shared/data")

    package static let isPresent = FileManager.default.fileExists(atPath: folder)

    package static func path(_ relative: String) -> String { folder + "/" + relative }
}
