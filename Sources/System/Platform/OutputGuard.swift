import Foundation
import Support

/// Decides whether a name may be written to. Every output of every command passes here. Files are told apart by their
/// device and inode, so no link or roundabout path can make an input pass for another file.
package struct OutputGuard: Sendable {
    package let replaces: Bool
    private let inputs: Set<Files.Identity>
    private let wouldBecomeInput: @Sendable (String) -> Bool

    /// `replaces` is `--force`. `wouldBecomeInput` tells whether a new file at a resolved path would be read next time,
    /// as a picture in the folder of a sequence is.
    package init(
        inputs: [String], replaces: Bool, wouldBecomeInput: @escaping @Sendable (String) -> Bool = { _ in false }
    ) {
        self.inputs = Set(inputs.compactMap(Files.identity))
        (self.replaces, self.wouldBecomeInput) = (replaces, wouldBecomeInput)
    }

    /// For files that are written afresh. What `--force` cannot lift is refused first, so that it is advised only
    /// where it helps.
    package func check(_ names: [String]) throws(Failure) {
        for name in names { try requireReplaceable(name) }
        for name in names { try requireVacancy(name) }
    }

    /// Enough by itself for a file that is only added to, which may be a pipe.
    package func requireNoInput(_ name: String) throws(Failure) {
        let target = Paths.resolved(name)
        if let identity = Files.identity(target), inputs.contains(identity) {
            throw Failure(name, "this is one of the inputs, which are never overwritten; choose another name")
        }
        if wouldBecomeInput(target) {
            throw Failure(name, "this would become one of the source's own pictures; write it in another folder")
        }
    }

    /// Refuses what `--force` would not allow either.
    package func requireReplaceable(_ name: String) throws(Failure) {
        try requireNoInput(name)
        let target = Paths.resolved(name)
        guard !Files.exists(target) || Files.isRegular(target) else {
            throw Failure(name, "this is a folder, a pipe or a device; name a plain file")
        }
    }

    /// `alternative` is another way out than `--force`.
    package func requireVacancy(_ name: String, or alternative: String? = nil) throws(Failure) {
        let target = Paths.resolved(name)
        guard !replaces, Files.exists(target) else { return }
        guard access(Paths.folder(of: target).systemName, W_OK) == 0 else {
            throw Files.systemFailure(name, "cannot be written")
        }
        throw Failure(name, "the file exists; add --force to replace it" + (alternative.map { ", or \($0)" } ?? ""))
    }
}
