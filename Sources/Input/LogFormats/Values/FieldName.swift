import Foundation

/// The name of a column or a key, such as `GPS Speed (km/h)` or `HEIGHT_FT`, split into its parts.
struct FieldName {
    struct Meaning {
        let field: LogField
        /// The name's priority. If several names match the same field, the name with the lowest rank is used.
        let rank: Int
        /// The factor that converts values to the field's standard unit. Nil if the name gives no unit.
        let factor: Double?
        /// The surface from which an altitude is measured, if the name gives it.
        var datum: HeightDatum?
    }

    let written: String
    /// The name without any text in brackets, reduced by `String.simplified`.
    let stem: String
    /// The texts in the name's brackets and in any rows of units under it, each reduced by `String.simplified`.
    private(set) var qualifiers: [String] = []
    /// The name as it was written, without any text in brackets.
    let title: String
    /// The unit as it was written. It is the first text, in brackets or in a row of units, that looks like a unit.
    private(set) var writtenUnit = ""

    init(_ written: String) {
        self.written = written
        var (outside, inside, depth, bracketed) = ("", "", 0, [String]())
        for character in written.prefix(200) {
            if "([{（".contains(character) {
                depth += 1
            } else if ")]}）".contains(character), depth > 0 {
                depth -= 1
                bracketed.append(inside)
                inside = ""
            } else if depth > 0 {
                inside.append(character)
            } else {
                outside.append(character)
            }
        }
        (stem, title) = (outside.simplified, outside.trimmingCharacters(in: .whitespaces))
        for text in bracketed { add(unit: text) }
    }

    mutating func add(unit: String) {
        qualifiers.append(Self.unit(unit))
        // Not every qualifier is a unit. Under the header, lap timers also write rows that contain each column's data
        // source, its number, or its name again.
        let isOther =
            unit.count > 8 || unit.contains(":") || Int(unit) != nil || ["calc", "#", "-", title].contains(unit)
        if writtenUnit.isEmpty, !isOther { writtenUnit = unit }
    }

    var saysUTC: Bool { (qualifiers + [stem]).contains { $0.contains("utc") || $0.contains("gmt") } }

    /// Whether the name indicates the GPS time scale. This is false for an app's `GPS Time` column, which contains UTC
    /// from the receiver.
    var saysGPSTime: Bool { (qualifiers + [stem]).contains { $0 == "gpst" || $0.hasSuffix("timegpst") } }

    /// Whether the name says that the values come from the GPS receiver.
    var saysReceiver: Bool {
        ["gps", "gnss", "fix", "location", "satellite"].contains(where: stem.hasPrefix)
            || qualifiers.contains { ["gps", "gpst", "gnss"].contains($0) }
    }

    /// The field that this name stands for, if any. Only whole names are matched, so `speedAccuracy` is not a speed.
    var meaning: Meaning? {
        for (prefix, penalty) in Self.prefixes where stem.hasPrefix(prefix) {
            let name = stem.dropFirst(prefix.count)
            for unitLength in 0...min(name.count, 16) {
                guard let (field, rank) = Self.known[String(name.dropLast(unitLength))] else { continue }
                let suffixFactor = field.measure.factor(of: String(name.suffix(unitLength)))
                // Reject a match of a single letter plus a unit, such as `tms` read as `t` in `ms`. It is probably a
                // coincidence.
                guard unitLength == 0 || (suffixFactor != nil && name.count - unitLength > 1) else { continue }
                // A yaw in degrees a second is a gyroscope's rate of turn, and not a direction.
                if field.measure == .angle, factor(for: .gz) != nil { return nil }
                let isSecondHand = qualifiers.contains { $0.contains("obd") || $0 == "calc" }
                return Meaning(
                    field: field, rank: 4 * rank + penalty + (isSecondHand ? 2 : 0),
                    factor: factor(for: field) ?? suffixFactor
                        ?? (field == .speed ? field.measure.factor(of: stem) : nil),
                    datum: field == .altitude ? HeightDatum(self) : nil)
            }
        }
        return nil
    }

    func factor(for field: LogField) -> Double? { qualifiers.lazy.compactMap(field.measure.factor).first }

    private static func unit(_ text: String) -> String {
        text.replacingOccurrences(of: "°", with: "deg").replacingOccurrences(of: "µ", with: "u").simplified
    }

    private static let prefixes = [
        ("", 0), ("gps", 1), ("gnss", 1), ("location", 1), ("position", 1), ("coords", 1), ("osd", 1), ("custom", 1),
    ]

    private static let known: [String: (LogField, Int)] = Dictionary(
        LogField.allCases.flatMap { field in field.names.enumerated().map { ($1, (field, $0)) } }
    ) { first, _ in first }
}

/// Looks up and caches the meanings of one log's keys or element names.
struct FieldNames {
    private var meanings: [UInt64: FieldName.Meaning?] = [:]
    private let chosen: [String: LogField]

    /// `columns` maps a field's name to the key that the user chose for that field.
    init(columns: [String: String] = [:]) {
        let pairs = columns.sorted(by: <).compactMap { key, name in
            LogField(rawValue: key).map { (name.simplified, $0) }
        }
        chosen = Dictionary(pairs) { first, _ in first }
    }

    mutating func meaning(of name: Bytes) -> FieldName.Meaning? {
        let hash = name.hash
        if let known = meanings[hash] { return known }
        guard meanings.count < 10_000 else { return nil }
        let name = FieldName(name.string)
        let own = chosen[name.written.simplified]
        let meaning = own.map { FieldName.Meaning(field: $0, rank: -1, factor: name.factor(for: $0)) } ?? name.meaning
        meanings[hash] = .some(meaning)
        return meaning
    }
}

extension String {
    /// This string in lower case, with only its letters and digits kept, and with ä, ö and ü replaced by a, o and u.
    var simplified: String {
        let plain: [Character: Character] = ["ä": "a", "ö": "o", "ü": "u", "²": "2"]
        return String(lowercased().map { plain[$0] ?? $0 }.filter { $0.isLetter || $0.isNumber })
    }
}
