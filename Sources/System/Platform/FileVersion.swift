import Support

/// A file as it was at one moment. What was worked out from it holds only while the file is still that version.
package struct FileVersion: Hashable, Sendable {
    package let path: String
    /// Nil when there was no such file.
    package let stamp: Files.ChangeStamp?

    /// The file as it is now. Take it before reading, so that a change during the read shows later.
    package init(_ path: String) { (self.path, stamp) = (path, Files.stamp(path)) }

    package var isCurrent: Bool { self == FileVersion(path) }

    package func requireCurrent() throws(Failure) {
        if !isCurrent { throw changed }
    }

    var changed: Failure {
        Failure(path, "the file changed or went away while it was in use; try again when it is whole and at rest")
    }
}
