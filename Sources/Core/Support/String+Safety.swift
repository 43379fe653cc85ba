extension String {
    /// With control and direction-changing characters spelled out, so that a file's text cannot drive a terminal.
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

    /// As one CSV field that a spreadsheet shows as text: a leading `=`, `+`, `-` or `@` gets an apostrophe before it.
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

    /// In double quotes, escaped so that JSON and TOML both read it back. `printable` leaves the result as it is.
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
    /// Whether it is a control character, a line separator or a change of the writing's direction.
    fileprivate var drivesTerminal: Bool {
        switch value {
        case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: true
        default: false
        }
    }
}
