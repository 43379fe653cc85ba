import Support

/// Identifies a file's contents at one moment. A result computed from the file is valid only while this version is
/// current.
package struct FileVersion: Hashable, Sendable {
    package let path: String
    /// Nil when there was no such file.
    package let stamp: Files.ChangeStamp?

    /// The file's current version. Create it before reading the file, so that a change during the read is detected
    /// later.
    package init(_ path: String) { (self.path, stamp) = (path, Files.stamp(path)) }

    package var isCurrent: Bool { self == FileVersion(path) }

    package func requireCurrent() throws(Failure) {
        if !isCurrent { throw changed }
    }

    var changed: Failure {
        Failure(path, "the file changed or went away while it was in use; try again when it is whole and at rest")
    }
}
