extension String {
    /// The text with control characters and bidirectional overrides escaped, so that printing text from a file cannot
    /// send commands to a terminal.
    package var printable: String {
        var result = ""
        for scalar in unicodeScalars {
            if scalar.drivesTerminal {
                result += "\\u{\(String(scalar.value, radix: 16))}"
            } else {
                result.unicodeScalars.append(scalar)
            }
        }
        return result
    }

    /// The text as one CSV field. A leading `=`, `+`, `-` or `@` gets an apostrophe before it, so that a spreadsheet
    /// does not run the field as a formula.
    package var csvField: String {
        let text = printable
        let inert = text.unicodeScalars.first.map("=+-@".unicodeScalars.contains) == true ? "'" + text : text
        guard inert.unicodeScalars.contains(where: "\",;".unicodeScalars.contains) else { return inert }
        return "\"" + inert.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\""
    }

    /// The text as one word of a POSIX shell command.
    package var shellWord: String {
        let isPlain = allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_-+=.,/:@%".contains($0)) }
        if isPlain, !isEmpty { return self }
        return "'" + unicodeScalars.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
    }

    /// The text in double quotes, escaped so that both JSON and TOML can parse it. The result is already safe to print.
    package var quoted: String {
        var result = "\""
        for scalar in unicodeScalars {
            switch scalar.value {
            case 0x22, 0x5C: result += "\\" + String(scalar)
            case _ where scalar.drivesTerminal:
                let digits = String(scalar.value, radix: 16)
                result += "\\u" + String(repeating: "0", count: 4 - digits.count) + digits
            default: result.unicodeScalars.append(scalar)
            }
        }
        return result + "\""
    }
}

extension Unicode.Scalar {
    /// Whether this is a control character, a line separator, or a character that changes the direction of the text.
    fileprivate var drivesTerminal: Bool {
        switch value {
        case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: true
        default: false
        }
    }
}
