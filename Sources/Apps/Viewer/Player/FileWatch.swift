import Platform

/// Detects changes to files by polling their `ChangeStamp`s. Polling works even on network drives, and when an editor
/// replaces a file instead of writing to it.
struct FileWatch {
    private var known: [String: Files.ChangeStamp?] = [:]
    private var seenLast: [String: Files.ChangeStamp?] = [:]

    /// Sets the files to watch. A file that was already watched keeps its recorded stamp, so that a change made while
    /// the scene was loading is still detected.
    mutating func watch(_ paths: [String]) {
        known = Dictionary(paths.map { ($0, known[$0] ?? Files.stamp($0)) }) { first, _ in first }
    }

    /// Records a file's current state so that it is not reported as changed, for example after the player writes it.
    mutating func accept(_ path: String) { known[path] = .some(Files.stamp(path)) }

    /// Returns the files that have changed. To avoid reporting a file that is still being written, a change is reported
    /// only after two consecutive calls have seen the same stamp.
    mutating func changedFiles() -> [String] {
        let present = Dictionary(uniqueKeysWithValues: known.keys.map { ($0, Files.stamp($0)) })
        let changed = present.filter { $0.value != known[$0.key] && $0.value == seenLast[$0.key] }
        known.merge(changed) { $1 }
        seenLast = present
        return changed.keys.sorted()
    }
}
