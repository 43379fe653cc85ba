import Foundation

/// A temporary folder that is removed with this object. Keep it in a suite's property, so that it outlives the test.
package final class Scratch: Sendable {
    package let folder = NSTemporaryDirectory() + "curbside-test-" + UUID().uuidString

    package init() { mkdir(folder, 0o700) }

    deinit { try? FileManager.default.removeItem(atPath: folder) }

    package func path(_ name: String) -> String { folder + "/" + name }

    /// Returns the file's path.
    @discardableResult
    package func write(_ name: String, bytes: [UInt8]) throws -> String {
        let url = URL(fileURLWithPath: path(name))
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(bytes).write(to: url)
        return url.path
    }

    @discardableResult
    package func write(_ name: String, _ text: String) throws -> String { try write(name, bytes: Array(text.utf8)) }

    /// Writes a script that can be run, and returns its path. Another process writes it, because a file cannot be run
    /// while it is open for writing, and a program that another test starts could inherit it from this one.
    @discardableResult
    package func write(_ name: String, script: String) throws -> String {
        try run(["install", "/dev/stdin", path(name)], input: script)
        return path(name)
    }

    package func text(_ name: String) throws -> String { try String(contentsOfFile: path(name), encoding: .utf8) }
    package func exists(_ name: String) -> Bool { FileManager.default.fileExists(atPath: path(name)) }
}
