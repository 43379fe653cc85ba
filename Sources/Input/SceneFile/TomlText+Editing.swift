import Settings
import Support

// toml++ drops comments when it writes, so a save changes the text in place, one value at a time.
extension TomlText {
    /// Returns the document with `key` set to `value`, or with `key` removed if `value` is nil. All other text is
    /// unchanged.
    func setting(_ key: SettingKey, to value: SettingValue?) throws(Failure) -> TomlText {
        let entry = entries.first { $0.key == key }
        guard entry?.value != value else { return self }
        let change: (range: Range<Int>, text: String)
        switch (entry, value) {
        case (let entry?, let value?): change = (entry.range, value.description)
        case (let entry?, nil): change = removal(of: entry)
        case (nil, let value?): change = insertion(of: key, value)
        case (nil, nil): return self
        }
        var changed = scalars
        changed.replaceSubrange(change.range, with: change.text.unicodeScalars)

        func others(in document: TomlText) -> [Assignment] {
            document.entries.filter { $0.key != key }.map { Assignment($0.key, $0.value) }
        }
        guard let result = try? TomlText(String(String.UnicodeScalarView(changed))),
            others(in: result) == others(in: self), result.entries.contains(where: { $0.key == key }) == (value != nil)
        else { throw Failure("\(key) cannot be changed in place; edit the file by hand") }
        return result
    }

    private var newline: String { scalars.contains("\r") ? "\r\n" : "\n" }

    private func lineStart(_ offset: Int) -> Int { scalars[..<offset].lastIndex(of: "\n").map { $0 + 1 } ?? 0 }
    private func lineEnd(_ offset: Int) -> Int {
        scalars[offset...].firstIndex { $0 == "\r" || $0 == "\n" } ?? scalars.count
    }

    /// Returns the innermost inline table that contains the offset.
    private func braces(around offset: Int) -> Table? {
        tables.last { $0.isInline && $0.range.lowerBound < offset && offset < $0.range.upperBound }
    }

    /// Returns the ranges of all the values within `range` whose keys start with `prefix`. Inline tables count as
    /// values.
    private func values(within range: Range<Int>, under prefix: [String] = []) -> [Range<Int>] {
        let all = entries.map { ($0.key.parts, $0.range) } + tables.filter(\.isInline).map { ($0.path, $0.range) }
        return all.filter { path, value in
            path.starts(with: prefix) && value.lowerBound > range.lowerBound && value.upperBound <= range.upperBound
        }.map(\.1)
    }

    private func removal(of entry: Entry) -> (Range<Int>, String) {
        let end = entry.range.upperBound
        if let table = braces(around: entry.range.lowerBound) {
            let before = values(within: table.range.lowerBound..<entry.range.lowerBound).map(\.upperBound).max()
            if let before { return (before..<end, "") }
            let comma = scalars[end..<table.range.upperBound].firstIndex(of: ",")
            return (table.range.lowerBound + 1..<(comma.map { $0 + 1 } ?? end), "")
        }
        let start = lineStart(entry.range.lowerBound)
        if let comment = scalars[end..<lineEnd(end)].firstIndex(of: "#") { return (start..<comment, "") }
        return (start..<(scalars[end...].firstIndex(of: "\n").map { $0 + 1 } ?? scalars.count), "")
    }

    private func insertion(of key: SettingKey, _ value: SettingValue) -> (Range<Int>, String) {
        let parent = Array(key.parts.dropLast())
        let home = tables.filter { parent.starts(with: $0.path) }.max { $0.path.count < $1.path.count }
        let depth = home?.path.count ?? 0
        let line = "\(SettingKey(parts: Array(key.parts[depth...]))) = \(value)"
        if let home, home.isInline {
            let last = values(within: home.range).map(\.upperBound).max()
            let spot = last ?? home.range.lowerBound + 1
            return (spot..<spot, last == nil ? " \(line) " : ", " + line)
        }

        let start = home?.range.lowerBound ?? -1
        let next = tables.filter { !$0.isInline && $0.range.lowerBound > start }.map(\.range.lowerBound).min()
        let section = start..<(next ?? scalars.count)
        // A new key goes under a table header such as `[video]` or `[driver.van]`. The rest of the key's path is
        // written under that header as a dotted key.
        let ownDepth = min(parent.count, key.driverName == nil ? 1 : 2)
        let kin = depth >= ownDepth ? [] : Array(parent[..<ownDepth])
        if let last = values(within: section, under: kin).map(\.upperBound).max()
            ?? (kin.isEmpty && home != nil ? start : nil)
        {
            return (lineEnd(last)..<lineEnd(last), newline + line)
        }
        if parent.isEmpty { return (0..<0, line + newline) }

        let space = scalars.isEmpty ? "" : scalars.last == "\n" ? newline : newline + newline
        let rest = SettingKey(parts: Array(key.parts[ownDepth...]))
        return (
            scalars.count..<scalars.count, "\(space)[\(SettingKey(parts: kin))]\(newline)\(rest) = \(value)\(newline)"
        )
    }
}
