import Foundation
import Platform
import Support
import TestSupport
import Testing

@testable import Detection

/// A shell script stands in for the system's Python, and for the one in the environment that it makes.
struct DetectorSetupTests {
    private let scratch = Scratch()

    private func setup(modules: String, pip: String = "true") throws -> DetectorSetup {
        let script = """
            #!/bin/sh
            cd '\(scratch.folder)'
            case "$*" in
                *find_spec*) printf '%s\\n' \(modules) ;;
                *'-m venv'*) mkdir -p detector/bin; ln -sf "$0" detector/bin/python3 ;;
                *'-m pip'*) echo >>installs; \(pip) ;;
            esac

            """
        var setup = DetectorSetup()
        (setup.systemPython, setup.ownPython) = (try scratch.write("python3", script: script), nil)
        setup.folder = scratch.path("detector")
        return setup
    }

    private func failure(of setup: DetectorSetup) -> String {
        #expect(throws: Failure.self) { try setup.prepare(for: "a/b", monitor: Monitor()) }?.message ?? ""
    }

    @Test func oneCommandInstallsJustThePackagesThatAreMissing() throws {
        var setup = try setup(modules: "torch")
        #expect(failure(of: setup).hasSuffix("apt install --no-install-recommends python3-torchvision python3-venv"))
        setup.systemPython = scratch.path("absent")
        #expect(failure(of: setup).hasSuffix(" python3-torch python3-torchvision python3-venv"))
        #expect(!scratch.exists("detector"))
    }

    @Test func itSaysWhatItFetchesFirstAndInstallsUntilItHasSucceeded() throws {
        let modules = "ensurepip torch torchvision"
        let message = failure(of: try setup(modules: modules, pip: "echo 'ERROR: no route'; echo more; false"))
        #expect(message.contains("could not be installed from PyPI") && message.hasSuffix("(ERROR: no route)"))

        let notes = Locked([String]())
        let monitor = Monitor(note: { [scratch] note in
            #expect((try? scratch.text("installs")) == "\n")
            notes.withLock { $0.append(note.text) }
        })
        for _ in 1...2 { _ = try setup(modules: modules).prepare(for: DetectorSetup.defaultModel, monitor: monitor) }
        #expect(try scratch.text("installs") == "\n\n")
        let said = notes.withLock { $0 }
        #expect(said.count == 1 && said[0].contains("MB of Python libraries") && said[0].contains("(167 MB)"))
    }

    @Test func aJournalDropsItsUnfinishedLastLine() throws {
        let path = try scratch.write("journal", "[1]\n[2]\n[3")
        let journal = try Journal<[Int]>(path: path, monitor: Monitor())
        #expect(journal.steps() == [[1], [2]])
        try journal.record([4])
        #expect(journal.steps() == [[1], [2], [4]])
    }
}
