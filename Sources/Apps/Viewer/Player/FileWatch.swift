import Platform

/// Notices changes to files by their stamps, which also works on network drives and when an editor replaces the file.
struct FileWatch {
    private var known: [String: Files.ChangeStamp?] = [:]
    private var seenLast: [String: Files.ChangeStamp?] = [:]

    /// Files that are watched already keep their stamps, so that a change during a load is not missed.
    mutating func watch(_ paths: [String]) {
        known = Dictionary(paths.map { ($0, known[$0] ?? Files.stamp($0)) }) { first, _ in first }
    }

    /// Records a file's current state so that it is not reported as changed, for example after the player writes it.
    mutating func accept(_ path: String) { known[path] = .some(Files.stamp(path)) }

    /// Returns the files that have changed. A file is reported only once it is the same in two consecutive calls, so
    /// that it is not still being written.
    mutating func changedFiles() -> [String] {
        let present = Dictionary(uniqueKeysWithValues: known.keys.map { ($0, Files.stamp($0)) })
        let changed = present.filter { $0.value != known[$0.key] && $0.value == seenLast[$0.key] }
        known.merge(changed) { $1 }
        seenLast = present
        return changed.keys.sorted()
    }
}
