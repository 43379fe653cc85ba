import Foundation
import Settings
import Support

// The manual page and the docs' reference pages, generated from the tables of commands and settings.
extension Help {
    static var manualPage: [String] {
        func roff(_ text: String) -> String {
            let escapes = [("\\", "\\e"), ("-", "\\-"), ("°", "\\(de"), ("×", "\\(mu"), ("±", "\\(+-"), ("`", "\\(aq")]
            return "\\&" + escapes.reduce(text) { $0.replacingOccurrences(of: $1.0, with: $1.1) }
        }
        func item(_ name: String, _ text: String) -> [String] { [".TP", "\\fB\(roff(name))\\fR", roff(text)] }
        var lines = [".TH CURBSIDE 1 \"\" \"Curbside \(curbsideVersion)\" \"User Commands\""]
        lines += [
            ".SH NAME", "curbside \\- " + tagline, ".SH SYNOPSIS", ".B curbside", "COMMAND [FLAGS]", ".SH COMMANDS",
        ]
        for command in Command.all {
            lines.append(".SS " + roff(command.usage))
            lines += ([command.summary] + command.details).flatMap { [".PP", roff($0)] }
            lines += command.flags.flatMap { item($0.spellings, $0.help) }
            lines += [".PP", ".EX"] + command.examples.map(roff) + [".EE"]
        }
        lines += [".SH SCENE FILES", roff("A scene is a TOML file. Its paths are relative to it.")]
        lines += Setting.documented.flatMap { item($0.name, $0.setting.explanation(help: $0.help)) }
        return lines + [".SH EXIT STATUS", "0 when done, 1 for bad input or a failure, 2 for bad usage."]
    }

    static var settingsPage: [String] {
        var lines = [
            "# Scene keys", "", generated("settings-page"), "[Scenes](scenes.md) explains the file as a whole.",
        ]
        var table = ""
        for (name, help, setting) in Setting.documented {
            if setting.key.parts[0] != table {
                table = setting.key.parts[0]
                lines += ["", "## " + table, "", "| key | default | takes | meaning |", "| --- | --- | --- | --- |"]
            }
            let standard = setting.defaultValue.map { "`\($0)`" } ?? ""
            lines.append(row("`\(name)`", standard, setting.kind.expectation, help))
        }
        return lines
    }

    static var commandsPage: [String] {
        var lines = [
            "# Commands", "", generated("commands-page"),
            "Results go to standard output; notes, warnings, errors and progress go to standard error. The exit status",
            "is 0 when done, 1 for bad input or a failure, and 2 for bad usage.",
        ]
        for command in Command.all {
            lines += ["", "## " + command.name, "", "    " + command.usage, ""]
            lines += ([command.summary] + command.details).flatMap { $0.wrapped(to: 120) + [""] }
            if !command.flags.isEmpty {
                lines += ["| flag | meaning |", "| --- | --- |"]
                lines += command.flags.map { row("`\($0.spellings)`", $0.help) } + [""]
            }
            lines += ["```sh"] + command.examples + ["```"]
        }
        return lines
    }

    private static func generated(_ topic: String) -> String {
        "<!-- Written by `make docs`, from `curbside help \(topic)`. -->"
    }

    private static func row(_ cells: String...) -> String {
        "| " + cells.map { $0.replacingOccurrences(of: "|", with: "\\|") }.joined(separator: " | ") + " |"
    }
}
