import BuiltIn
import Foundation
import Platform
import Support

/// Provides the Python in which the detector runs. It is a virtual environment in the cache, which adds `transformers`
/// from PyPI to the system's PyTorch. `CURBSIDE_PYTHON` can name another Python, which is then used as it is.
package struct DetectorSetup: Sendable {
    package static let defaultModel = "facebook/detr-resnet-50"
    /// The sizes of the downloads, in megabytes. The libraries are a little larger on Debian 13 than on Debian 12.
    private static let (librariesSize, defaultModelSize) = (20, 167)
    /// The Debian package that provides each module that must come from the system.
    private static let packages = [
        "ensurepip": "python3-venv", "torch": "python3-torch", "torchvision": "python3-torchvision",
    ]

    var systemPython = "/usr/bin/python3"
    var ownPython = ProcessInfo.processInfo.environment["CURBSIDE_PYTHON"].flatMap { $0.isEmpty ? nil : $0 }
    var folder = Paths.joined(Paths.cacheFolder, "detector")

    package init() {}

    private var python: String { Paths.joined(folder, "bin/python3") }
    /// This file is written last, so it shows that the environment is complete.
    private var receipt: String { Paths.joined(folder, "installed") }
    /// The environment is made again if the requirements change, or the system moves to another version of Python.
    private var wanted: [UInt8] { Array("# \(Paths.resolved(systemPython))\n".utf8) + BuiltIn.detectorRequirements }
    private var isComplete: Bool { Files.exists(python) && (try? Files.read(receipt, limit: 1 << 20)) == wanted }

    /// Says what must be fetched before `model` can run, or returns nil if the libraries are in place. Throws if a
    /// system package is missing.
    package func downloads(for model: String = defaultModel, monitor: Monitor = Monitor()) throws -> String? {
        guard ownPython == nil else { return nil }
        try requireSystemPackages(monitor: monitor)
        guard !isComplete else { return nil }
        let libraries = "\(Self.librariesSize) MB of Python libraries from PyPI"
        guard !Files.isFolder(model) else { return libraries }
        let size = model == Self.defaultModel ? " (\(Self.defaultModelSize) MB)" : ""
        return "\(libraries), and the model \(model)\(size) from the Hugging Face hub"
    }

    /// Installs whatever is missing, and returns the command that starts Python.
    func prepare(for model: String, monitor: Monitor) throws -> [String] {
        if let ownPython { return [ownPython] }
        if let downloads = try downloads(for: model, monitor: monitor) {
            // An empty journal serves as the lock that keeps two runs from installing at once.
            let lock = try Journal<Bool>(path: folder + ".lock", monitor: monitor)
            defer { withExtendedLifetime(lock) {} }
            if !isComplete {
                monitor.note(
                    .note(
                        "the first run fetches \(downloads). The libraries go into \(folder). No picture leaves this "
                            + "machine"))
                try install(monitor: monitor)
            }
        }
        // The isolated mode keeps the user's own Python packages out.
        return [python, "-I"]
    }

    private func requireSystemPackages(monitor: Monitor) throws {
        let modules = Self.packages.keys.sorted()
        let script = "import importlib.util, sys; print(*filter(importlib.util.find_spec, sys.argv[1:]), sep='\\n')"
        let found = try ChildProcess([systemPython, "-I", "-c", script] + modules, monitor: monitor).finish().lines
        let missing = modules.filter { !found.contains($0) }.compactMap { Self.packages[$0] }.sorted()
        guard !missing.isEmpty else { return }
        throw Failure(
            "the detector needs system packages that are missing; install them with: "
                + "sudo apt install --no-install-recommends \(missing.joined(separator: " "))")
    }

    private func install(monitor: Monitor) throws {
        func run(_ command: [String], share: Double, failure: String) throws {
            monitor.progress("Setting up the detector", share)
            let (lines, succeeded) = try ChildProcess(command, variables: ["PIP_USER": "0"], monitor: monitor).finish()
            guard !succeeded else { return }
            let cause = lines.first { $0.hasPrefix("ERROR") } ?? lines.last
            throw Failure(folder, failure + (cause.map { " (\($0))" } ?? ""))
        }
        try run(
            [systemPython, "-I", "-m", "venv", "--clear", "--system-site-packages", folder], share: 0,
            failure: "Python's environment cannot be made here; XDG_CACHE_HOME names another place")
        let requirements = Paths.joined(folder, "requirements.txt")
        try Files.writeAtomically(BuiltIn.detectorRequirements, to: requirements)
        try run(
            [
                python, "-I", "-m", "pip", "install", "--no-deps", "--ignore-installed", "--only-binary=:all:",
                "--no-compile", "--no-cache-dir", "--no-input", "--disable-pip-version-check", "-r", requirements,
            ], share: 0.4,
            failure: "the libraries could not be installed from PyPI; check the connection and the free space, or set "
                + "CURBSIDE_PYTHON to a Python that has transformers, timm and torchvision")
        try Files.writeAtomically(wanted, to: receipt)
    }
}
