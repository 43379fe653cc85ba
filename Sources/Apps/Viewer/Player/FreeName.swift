import Platform

/// Makes unused names. If `name` is taken, it tries `name-2`, `name-3` and so on.
enum FreeName {
    /// Returns an unused name for a driver, based on the name of the driver's log file.
    static func forDriver(withLog path: String, among names: [String]) -> String {
        first(Paths.stem(of: Paths.suffix(of: path) == "gz" ? Paths.stem(of: path) : path), isTaken: names.contains)
    }

    /// Returns an unused path made of `stem` and `ending`. If a number is needed, it goes before the file extension.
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
