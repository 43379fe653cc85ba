import Support

/// A JSON object, or a value within one, that owns a copy of its text. It is used for the messages of live feeds.
package struct JSONValue: Equatable, Sendable {
    /// The value's text, as it was written.
    package let spelling: [UInt8]

    /// Returns nil unless the text is exactly one valid JSON object.
    package init?(_ text: [UInt8]) {
        let spelling = try? text.withBytes { text in
            try JSON(text).isObject && JSON.fault(in: text.trimmed) == nil ? Array(text.trimmed.buffer) : nil
        }
        guard let spelling else { return nil }
        self.spelling = spelling
    }

    private init(_ value: JSON) { spelling = Array(value.text.buffer) }

    package subscript(key: StaticString) -> JSONValue? { read { $0[key].map(JSONValue.init) } }

    /// The content of a string, or nil for any other kind of value.
    package var text: String? { read { $0.isString ? $0.string : nil } }

    /// The value as a number, which may be written with or without quotes.
    package var number: Double? { read { $0.scalar.number } }

    /// The number of elements in an array, or nil for any other kind of value.
    package var count: Int? { read { $0.isArray ? $0.children.count { _ in true } : nil } }

    /// The object's extra members, which can be saved with a fix without changing how the fix is read back. A member is
    /// included if no log reader recognises its key, and its value is a short string, a number or a Boolean. Each value
    /// is returned as strict JSON text.
    package var spareMembers: [(key: String, value: String)] {
        read { object in
            object.members.prefix(64).compactMap { key, value in
                guard key.count <= 64, value.text.count <= 256, FieldName(key.string).meaning == nil,
                    key.index(of: .backslash) == nil
                else { return nil }
                if value.isString {
                    return value.scalar.trimmed.starts(with: "{") ? nil : (key.string, value.string.quoted)
                }
                if value.text == "true" || value.text == "false" { return (key.string, value.text.string) }
                return value.scalar.number.map {
                    (key.string, $0 == $0.rounded() && abs($0) < 1e15 ? $0.fixed(0) : String($0))
                }
            }
        }
    }

    private func read<Result>(_ body: (JSON) -> Result) -> Result {
        // A space is appended because `JSON` treats a number at the very end of its text as truncated.
        (spelling + [UInt8(ascii: " ")]).withBytes { body(JSON($0)) }
    }
}
