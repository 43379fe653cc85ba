import Support

/// The dotted name of one value in a scene, such as `driver.van.length`.
package struct SettingKey: Hashable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
    /// The placeholder for a driver's name in the table of settings.
    package static let anyName = "NAME"

    package let parts: [String]

    package init(parts: [String]) { self.parts = parts }

    /// Splits at dots outside quotes, so `driver."lap 1.5".log` has three parts.
    package init(_ dotted: String) {
        var parts = [""]
        var quote: Character?
        var isEscaped = false
        for character in dotted {
            if isEscaped {
                parts[parts.count - 1].append(character)
                isEscaped = false
            } else if character == "\\", quote == "\"" {
                isEscaped = true
            } else if character == quote {
                quote = nil
            } else if quote == nil, character == "\"" || character == "'", parts.last == "" {
                quote = character
            } else if quote == nil, character == "." {
                parts.append("")
            } else {
                parts[parts.count - 1].append(character)
            }
        }
        self.parts = parts
    }

    package init(stringLiteral dotted: String) { self.init(dotted) }

    package static func driver(_ name: String, _ field: String) -> SettingKey {
        SettingKey(parts: ["driver", name] + SettingKey(field).parts)
    }

    package var driverName: String? { parts.count > 2 && parts[0] == "driver" ? parts[1] : nil }

    /// The same key for another driver. A key that does not belong to a driver is returned unchanged.
    package func forDriver(_ name: String?) -> SettingKey {
        guard let name, driverName != nil else { return self }
        return SettingKey(parts: [parts[0], name] + parts[2...])
    }

    /// The key as TOML spells it.
    package var description: String {
        parts.map { part in
            let isBare = part.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_" || $0 == "-") }
            return isBare && !part.isEmpty ? part : part.quoted
        }.joined(separator: ".")
    }
}
