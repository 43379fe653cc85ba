import Settings
import Support

/// Generates the plain-text help from the tables of commands and settings.
enum Help {
    static let tagline = "draws a car where GPS says it was, over your video"
    private static let width = 100

    static var overview: [String] {
        ["Curbside \(tagline).", "", "usage: curbside COMMAND [FLAGS]", ""]
            + columns(Command.all.map { ($0.name, $0.summary) })
            + ["", "Start with `curbside demo`. `curbside COMMAND --help` explains a command."]
    }

    static func page(for command: Command) -> [String] {
        let flags = (command.flags + [.help]).map { ($0.spellings, $0.help) }
        return ["usage: " + command.usage, ""]
            + ([command.summary] + command.details).flatMap { $0.wrapped(to: width) + [""] }
            + columns(flags) + ["", command.examples.count == 1 ? "example:" : "examples:"]
            + command.examples.map { "  " + $0 }
    }

    static var settings: [String] {
        ["The keys of a scene file (TOML). --set KEY=VALUE overrides any of them.", ""]
            + columns(Setting.documented.map { ($0.name, $0.setting.explanation(help: $0.help)) })
    }

    private static func columns(_ rows: [(String, String)]) -> [String] {
        let indent = (rows.map(\.0.count).max() ?? 0) + 4
        return rows.flatMap { name, text in
            text.wrapped(to: width - indent).enumerated().map { index, line in
                let lead = index == 0 ? "  " + name : ""
                return lead + String(repeating: " ", count: indent - lead.count) + line
            }
        }
    }
}

extension Command {
    var usage: String {
        let optional = flags.contains { !$0.isRequired } ? ["[FLAGS]"] : []
        let words = ["curbside", name, operands.name] + flags.filter(\.isRequired).map(\.usage) + optional
        return words.filter { !$0.isEmpty }.joined(separator: " ")
    }
}

extension Flag {
    /// All of the flag's spellings and the name of its value, such as `-o, --output OUT`.
    var spellings: String { (short.map { $0 + ", " } ?? "") + name + (value.map { " " + $0 } ?? "") }
}

extension Setting {
    /// The settings as the help lists them. All of a log's `columns.*` keys are combined into one row.
    static var documented: [(name: String, help: String, setting: Setting)] {
        all.compactMap { setting in
            guard setting.key.parts.dropLast().last == "columns" else {
                return ("\(setting.key)", setting.help, setting)
            }
            guard setting.key.parts.last == columnFields.first else { return nil }
            let name = SettingKey(parts: setting.key.parts.dropLast() + ["FIELD"])
            return ("\(name)", "The CSV column that holds a field: \(columnFields.joined(separator: ", ")).", setting)
        }
    }

    func explanation(help: String) -> String {
        "\(help) Takes \(kind.expectation)" + (defaultValue.map { "; \($0) by default." } ?? ".")
    }
}
