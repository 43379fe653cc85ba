import Platform

/// Names that are not yet taken: `name`, else `name-2`, and so on.
enum FreeName {
    /// A driver is named after its log.
    static func forDriver(withLog path: String, among names: [String]) -> String {
        first(Paths.stem(of: Paths.suffix(of: path) == "gz" ? Paths.stem(of: path) : path), isTaken: names.contains)
    }

    /// The number goes before the last dot of `ending`.
    static func forFile(stem: String, ending: String) -> String {
        let dot = ending.lastIndex(of: ".") ?? ending.endIndex
        return first(stem + ending[..<dot]) { Files.exists($0 + ending[dot...]) } + ending[dot...]
    }

    private static func first(_ name: String, isTaken: (String) -> Bool) -> String {
        var (candidate, copy) = (name, 1)
        while isTaken(candidate) {
            copy += 1
            candidate = "\(name)-\(copy)"
        }
        return candidate
    }
}
