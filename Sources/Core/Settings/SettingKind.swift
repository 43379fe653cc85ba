import Geometry
import Support

/// The type of value that a setting accepts. It determines how a value is validated, how the help describes it, and
/// which control the window uses for it.
package enum SettingKind: Sendable {
    package struct Number: Sendable {
        package let valid: ClosedRange<Double>
        /// The part of `valid` that a slider covers.
        package let usual: ClosedRange<Double>
        package let unit: String

        /// Whether the slider uses a logarithmic scale, because its range spans a large ratio.
        package var isLogarithmic: Bool { usual.lowerBound > 0 && usual.upperBound / usual.lowerBound >= 20 }
    }

    case flag
    case number(Number)
    /// Either a number or the special keyword `word`.
    case numberOrWord(Number, word: String)
    case numbers(Number, count: ClosedRange<Int>)
    /// A list of rows. Each row has one value for each of these columns.
    case rows([(name: String, kind: SettingKind)])
    case choice([String])
    case text
    /// A list of names that are defined by the user's files, such as a log's channels.
    case names
    case color
    case coordinate
    /// Either a date and time, or the given special keyword.
    case instantOrWord(String)
    /// A date and time, or a number of seconds.
    case instantOrSeconds
    case path
    /// A path, "none", or the given special keyword.
    case pathOrWord(String)
    /// One path, or a list of them.
    case paths
    /// A built-in name or a path. Text that contains a dot or a slash is treated as a path.
    case nameOrPath

    private static let mostNames = 16

    static func number(_ valid: ClosedRange<Double>, usual: ClosedRange<Double>? = nil, _ unit: String = "") -> Self {
        .number(Number(valid: valid, usual: usual ?? valid, unit: unit))
    }

    static func choice<Choice: SettingChoice>(of type: Choice.Type) -> Self { .choice(Choice.allCases.map(\.rawValue)) }

    /// The allowed values, as a phrase that follows "must be" in an error message.
    package var expectation: String {
        func range(_ number: Number) -> String {
            "from \(number.valid.lowerBound.trimmed()) to \(number.valid.upperBound.trimmed())"
                + (number.unit.isEmpty || number.unit == "°" ? number.unit : " " + number.unit)
        }
        switch self {
        case .flag: return "true or false"
        case .number(let number): return "a number " + range(number)
        case .numberOrWord(let number, let word): return "\(word.quoted), or a number " + range(number)
        case .numbers(let number, let count):
            return "a list of \(count.count == 1 ? "" : "up to ")\(count.upperBound) numbers " + range(number)
        case .rows(let columns): return "a list of [\(columns.map(\.name).joined(separator: ", "))]"
        case .choice(let words): return "one of " + words.map(\.quoted).joined(separator: ", ")
        case .text: return "text"
        case .names: return "a list of up to \(Self.mostNames) names"
        case .color:
            return "a colour such as \"#FFC400\", or one of " + Color.names.keys.sorted().joined(separator: ", ")
        case .coordinate: return "[latitude, longitude] in degrees"
        case .instantOrWord(let word): return "a time such as 2024-05-01T12:00:00Z, or \(word.quoted)"
        case .instantOrSeconds: return "a time such as 2024-05-01T12:00:00Z, or a number of seconds"
        case .path: return "a file's path"
        case .pathOrWord(let word): return "a file's path, \(word.quoted) or \"none\""
        case .paths: return "a file's path, or a list of them"
        case .nameOrPath: return "a built-in name or a file's path"
        }
    }

    /// Validates `value` and returns it in its standard form. Returns nil if it is not valid for this kind of setting.
    package func checked(_ value: SettingValue) -> SettingValue? {
        func fits(_ candidate: Double?, _ number: Number) -> Bool { candidate.map(number.valid.contains) == true }
        func isPath(_ candidate: SettingValue) -> Bool {
            candidate.text.map { !$0.isEmpty && !$0.contains("\0") } == true
        }
        let value = tidied(value)
        let isValid: Bool
        switch self {
        case .flag: isValid = value.flag != nil
        case .number(let number): isValid = fits(value.number, number)
        case .numberOrWord(let number, let word): isValid = fits(value.number, number) || value.text == word
        case .numbers(let number, let count):
            isValid = value.numbers.map { count.contains($0.count) && $0.allSatisfy(number.valid.contains) } == true
        case .rows(let columns):
            let rows = value.list?.compactMap { row -> SettingValue? in
                let cells = zip(columns, row.list ?? []).compactMap { $0.kind.checked($1) }
                return cells.count == columns.count && row.list?.count == columns.count ? .list(cells) : nil
            }
            return rows?.count == value.list?.count ? rows.map(SettingValue.list) : nil
        case .choice(let words):
            let typed = value.text?.lowercased() ?? ""
            return words.first { $0 == typed || $0 == "+" + typed }.map(SettingValue.text)
        case .text: return value.number == nil ? value.text.map(SettingValue.text) : .text(value.description)
        case .names:
            let names = value.list ?? [value]
            return names.count <= Self.mostNames && names.allSatisfy { $0.text?.isEmpty == false } ? .list(names) : nil
        case .color: isValid = Color(value) != nil
        case .coordinate: isValid = Coordinate(value) != nil
        case .instantOrWord(let word):
            if case .instant = value { return value }
            return value.text == word ? value : value.text.flatMap(Instant.init(iso8601:)).map(SettingValue.instant)
        case .instantOrSeconds:
            if let instant = value.text.flatMap(Instant.init(iso8601:)) { return .instant(instant) }
            if case .instant = value { return value }
            isValid = value.number.map { abs($0) < 1e11 } == true
        case .path, .pathOrWord, .nameOrPath: isValid = isPath(value)
        case .paths: isValid = value.list.map { !$0.isEmpty && $0.allSatisfy(isPath) } ?? isPath(value)
        }
        return isValid ? value : nil
    }

    /// Converts quoted numbers and booleans to their proper types, and converts keywords and built-in names to lower
    /// case.
    private func tidied(_ value: SettingValue) -> SettingValue {
        guard let text = value.text else { return value }
        return switch self {
        case .flag: Bool(text.lowercased()).map(SettingValue.flag) ?? value
        case .number, .numberOrWord, .instantOrSeconds: Double(text).map(SettingValue.number) ?? value
        case .pathOrWord(let word) where value.isNone || text.lowercased() == word: .text(text.lowercased())
        case .nameOrPath where !text.contains(where: "./".contains): .text(text.lowercased())
        default: value
        }
    }

    /// Returns `value` with `rewrite` applied to each file path that it contains.
    package func mappingPaths(in value: SettingValue, _ rewrite: (String) -> String) -> SettingValue {
        switch (self, value) {
        case (.paths, .list(let values)): .list(values.map { mappingPaths(in: $0, rewrite) })
        case (.path, _) where value.isNone, (.pathOrWord, _) where value.isNone: value
        case (.path, .text(let path)), (.paths, .text(let path)): path.contains("://") ? value : .text(rewrite(path))
        case (.pathOrWord(let word), .text(let path)) where path.lowercased() != word: .text(rewrite(path))
        case (.nameOrPath, .text(let path)) where path.contains(where: "./".contains): .text(rewrite(path))
        default: value
        }
    }
}
