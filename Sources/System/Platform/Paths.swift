import Foundation
import Support

/// File paths as text.
package enum Paths {
    package static func name(of path: String) -> String { path.split(separator: "/").last.map(String.init) ?? path }

    /// The name without its last extension.
    package static func stem(of path: String) -> String {
        let name = name(of: path)
        guard let dot = name.lastIndex(of: "."), dot != name.startIndex else { return name }
        return String(name[..<dot])
    }

    /// The last extension, in lower case and without its dot.
    package static func suffix(of path: String) -> String {
        String(name(of: path).dropFirst(stem(of: path).count + 1)).lowercased()
    }

    /// The folder that contains `path`. It is `.` if the path is only a file name.
    package static func folder(of path: String) -> String {
        let parent = path.split(separator: "/").dropLast().joined(separator: "/")
        return path.hasPrefix("/") ? "/" + parent : parent.isEmpty ? "." : parent
    }

    /// Appends a relative `path` to `folder`. An absolute path is returned unchanged.
    package static func joined(_ folder: String, _ path: String) -> String {
        if path.hasPrefix("/") || folder == "." { return path }
        return folder.hasSuffix("/") ? folder + path : folder + "/" + path
    }

    /// The absolute form of a path, with links followed and with no `.` or `..`. Parts of the path need not exist yet.
    package static func resolved(_ path: String) -> String {
        if let real = real(path) { return real }
        let parent = folder(of: path)
        guard parent != path else { return path }
        let (base, name) = (resolved(parent), name(of: path))
        // A `..` after a missing folder can lead back to files that exist. Those may be links, so the result is
        // resolved again.
        let result = name == ".." ? folder(of: base) : name == "." ? base : joined(base, name)
        return real(result) ?? result
    }

    private static func real(_ path: String) -> String? {
        guard let real = realpath(path.systemName, nil) else { return nil }
        defer { free(real) }
        return String(systemName: real)
    }

    /// `path` relative to `folder`. The result is absolute if the root is their only common folder.
    package static func relative(_ path: String, from folder: String) -> String {
        let absolute = joined(resolved(Self.folder(of: path)), name(of: path))
        let (target, base) = (absolute.split(separator: "/"), resolved(folder).split(separator: "/"))
        let shared = zip(target, base).prefix { $0 == $1 }.count
        guard shared > 0 else { return absolute }
        return (Array(repeating: "..", count: base.count - shared) + target[shared...]).joined(separator: "/")
    }

    /// Replaces a leading `~/` with the user's home folder, as a shell does.
    package static func expandingHome(_ path: String) -> String {
        path.hasPrefix("~/") ? joined(home, String(path.dropFirst(2))) : path
    }

    private static var home: String { variable("HOME") ?? NSHomeDirectory() }

    private static func variable(_ name: String) -> String? { getenv(name).map { String(systemName: $0) } }

    /// Curbside's folder under the user's cache folder. It may not exist yet.
    package static var cacheFolder: String {
        let base = variable("XDG_CACHE_HOME").flatMap { $0.hasPrefix("/") ? $0 : nil }
        return joined(base ?? joined(home, ".cache"), "curbside")
    }
}
