import Support

/// A setting's value, in one of the types that a scene file can contain.
package enum SettingValue: Hashable, Sendable, CustomStringConvertible {
    case flag(Bool)
    case number(Double)
    case text(String)
    case instant(Instant)
    case list([SettingValue])

    package var flag: Bool? { if case .flag(let value) = self { value } else { nil } }
    package var number: Double? { if case .number(let value) = self { value } else { nil } }
    package var text: String? { if case .text(let value) = self { value } else { nil } }
    package var list: [SettingValue]? { if case .list(let values) = self { values } else { nil } }

    /// Whether this is the word "none", which turns a setting off, or a list that holds only that word.
    package var isNone: Bool { (list?.count == 1 ? list?.first : self)?.text?.lowercased() == "none" }

    /// The list's numbers. Nil unless this is a list that holds only numbers.
    package var numbers: [Double]? {
        guard let list, list.allSatisfy({ $0.number != nil }) else { return nil }
        return list.compactMap(\.number)
    }

    /// The value in TOML syntax. Numbers have up to nine decimals, which gives a latitude to a tenth of a millimetre.
    package var description: String {
        switch self {
        case .flag(let value): String(value)
        case .number(let value): abs(value) < 1e15 ? value.trimmed(places: 9) : String(value)
        case .text(let value): value.quoted
        case .instant(let value): value.description
        case .list(let values): "[" + values.map(\.description).joined(separator: ", ") + "]"
        }
    }
}

/// One key and its value, from a file, the command line or a slider.
package struct Assignment: Hashable, Sendable {
    package var key: SettingKey
    package var value: SettingValue
    /// Where the assignment was written, such as `scene.toml, line 4`. It is used in error messages.
    package var origin: String?

    package init(_ key: SettingKey, _ value: SettingValue, origin: String? = nil) {
        (self.key, self.value, self.origin) = (key, value, origin)
    }
}
