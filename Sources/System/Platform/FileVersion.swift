import Support

/// Identifies a file's contents at one moment. A result computed from the file is valid only while this version is
/// current.
package struct FileVersion: Hashable, Sendable {
    package let path: String
    /// The file's size and modification time. Nil if the file did not exist.
    package let stamp: Files.ChangeStamp?

    /// Records the file's current version. Call this before reading the file, so that a change during the read can be
    /// detected later.
    package init(_ path: String) { (self.path, stamp) = (path, Files.stamp(path)) }

    package var isCurrent: Bool { self == FileVersion(path) }

    package func requireCurrent() throws(Failure) {
        if !isCurrent { throw changed }
    }

    var changed: Failure {
        Failure(path, "the file changed or went away while it was in use; try again when it is whole and at rest")
    }
}
