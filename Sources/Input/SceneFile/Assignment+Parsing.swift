import Foundation
import Settings
import Support

extension Assignment {
    /// Parses the `KEY=VALUE` argument of `--set`. The value is in TOML syntax, except that the quotes around text and
    /// the brackets around a list are optional.
    package init(parsing text: String) throws(Failure) {
        // A driver's name may contain an equals sign, so split at the first `=` that has a known key to its left.
        let splits = text.indices.filter { text[$0] == "=" }.map {
            (key: SettingKey(text[..<$0].trimmingCharacters(in: .whitespaces)), value: text[$0...].dropFirst())
        }
        guard let split = splits.first(where: { (try? Setting.named($0.key)) != nil }) ?? splits.first else {
            throw Failure("--set takes KEY=VALUE, not \(text.quoted)")
        }
        let typed = split.value.trimmingCharacters(in: .whitespaces)
        self.init(split.key, SettingValue(typed: typed, kind: try Setting.named(split.key).kind))
    }

    /// The assignment as `KEY=VALUE` text, for use as the argument of `--set`.
    package var argument: String {
        let bare = "\(key)=\(value.text ?? value.description)"
        return (try? Assignment(parsing: bare))?.value == value ? bare : "\(key)=\(value)"
    }
}

extension SettingValue {
    /// Parses the text that a user typed for a setting of the given kind. The value is not validated here.
    package init(typed text: String, kind: SettingKind) {
        func toml(_ text: String) -> SettingValue? {
            guard let entries = try? TomlText("value = " + text).entries, entries.count == 1 else { return nil }
            return entries[0].value
        }
        let parsed = toml(text)
        switch kind {
        case .text, .path, .pathOrWord, .nameOrPath, .color, .choice: self = .text(parsed?.text ?? text)
        case .names:
            // The shell removes the quotes from a list's items, so a list that is not valid TOML is split at its
            // commas.
            let bare = (parsed?.text ?? text).trimmingCharacters(in: CharacterSet(charactersIn: "[]"))
            let names = bare.split(separator: ",").map { $0.trimmingCharacters(in: .whitespaces) }
            self = .list(parsed?.list ?? names.map(Self.text))
        case .paths: self = parsed?.list.map(Self.list) ?? .text(parsed?.text ?? text)
        case .numbers, .rows, .coordinate: self = parsed?.list.map(Self.list) ?? toml("[\(text)]") ?? .text(text)
        case .flag, .number, .numberOrWord, .instantOrWord, .instantOrSeconds:
            self = parsed ?? Double(text).map(Self.number) ?? .text(text)
        }
    }
}
