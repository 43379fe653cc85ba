import Foundation
import Support

/// Decides whether a path may be written to. Every command checks all its outputs here. Files are compared by device
/// and inode, so an input is recognised even through a link or an indirect path.
package struct OutputGuard: Sendable {
    package let replaces: Bool
    private let inputs: Set<Files.Identity>
    private let wouldBecomeInput: @Sendable (String) -> Bool

    /// `replaces` is true if `--force` was given. `wouldBecomeInput` receives a resolved path, and returns whether a
    /// new file there would be read as an input on the next run. An example is a new picture in an image sequence's
    /// folder.
    package init(
        inputs: [String], replaces: Bool, wouldBecomeInput: @escaping @Sendable (String) -> Bool = { _ in false }
    ) {
        self.inputs = Set(inputs.compactMap(Files.identity))
        (self.replaces, self.wouldBecomeInput) = (replaces, wouldBecomeInput)
    }

    /// Checks files that will be written from scratch. Problems that `--force` cannot override are reported first, so
    /// that `--force` is suggested only when it would help.
    package func check(_ names: [String]) throws(Failure) {
        for name in names { try requireReplaceable(name) }
        for name in names { try requireVacancy(name) }
    }

    /// Throws if the path is an input, or would become an input on the next run. An output that is only appended to
    /// needs no other check, and is allowed to be a pipe.
    package func requireNoInput(_ name: String) throws(Failure) {
        let target = Paths.resolved(name)
        if let identity = Files.identity(target), inputs.contains(identity) {
            throw Failure(name, "this is one of the inputs, which are never overwritten; choose another name")
        }
        if wouldBecomeInput(target) {
            throw Failure(name, "this would become one of the source's own pictures; write it in another folder")
        }
    }

    /// Refuses a path that must not be written even with `--force`: an input, a folder, a pipe or a device.
    package func requireReplaceable(_ name: String) throws(Failure) {
        try requireNoInput(name)
        let target = Paths.resolved(name)
        guard !Files.exists(target) || Files.isRegular(target) else {
            throw Failure(name, "this is a folder, a pipe or a device; name a plain file")
        }
    }

    /// Refuses an existing file unless `--force` was given. `alternative` is another remedy for the error to suggest.
    package func requireVacancy(_ name: String, or alternative: String? = nil) throws(Failure) {
        let target = Paths.resolved(name)
        guard !replaces, Files.exists(target) else { return }
        guard access(Paths.folder(of: target).systemName, W_OK) == 0 else {
            throw Files.systemFailure(name, "cannot be written")
        }
        throw Failure(name, "the file exists; add --force to replace it" + (alternative.map { ", or \($0)" } ?? ""))
    }
}
