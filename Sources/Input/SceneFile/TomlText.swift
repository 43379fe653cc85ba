import CToml
import Foundation
import Settings
import Support

/// A parsed TOML document that keeps its original text, and records the position of each value in that text.
struct TomlText: Equatable, Sendable {
    /// A key and its value. `range` is the value's position in `scalars`.
    struct Entry: Equatable, Sendable {
        let key: SettingKey
        let value: SettingValue
        let range: Range<Int>
        let line: Int
    }

    /// A table that has a `[header]` or is written inline in braces. For an inline table, `range` covers the braces.
    /// Otherwise it starts at the header.
    struct Table: Equatable, Sendable {
        let path: [String]
        let range: Range<Int>
        let isInline: Bool
    }

    /// The maximum number of dots on one line. toml++ recurses once for each part of a dotted key, so a very long key
    /// could overflow the stack.
    private static let dotLimit = 500

    let scalars: [Unicode.Scalar]
    /// The keys and values, in the order of the text.
    private(set) var entries: [Entry] = []
    private(set) var tables: [Table] = []

    var text: String { String(String.UnicodeScalarView(scalars)) }

    /// Parses the text. If it is not valid, the error's message starts with the line number, as in `line 3`.
    init(_ text: String) throws(Failure) {
        scalars = Array(text.unicodeScalars)
        let lines = scalars.split(separator: "\n", omittingEmptySubsequences: false)
        if let long = lines.firstIndex(where: { $0.count { $0 == "." } > Self.dotLimit }) {
            throw Failure("line \(long + 1)", "more than \(Self.dotLimit) dots; split the line")
        }
        var nodes = Node.parse(text, lineStarts: lines.map(\.startIndex))[...]
        if let error = nodes.first, error.kind == .error {
            let cause = error.text.split(separator: ": ", maxSplits: 1).last ?? ""
            let advice =
                lines.dropFirst(max(error.line - 1, 0)).first?.contains("\\") == true
                ? "write a path with / or in 'single quotes'"
                : error.text.contains("redefine") ? "keep one of the two" : "a scene is TOML, with text in \"quotes\""
            throw Failure("line \(error.line)", "\(cause); \(advice)")
        }
        try collect(&nodes, path: nil)
        entries.sort { $0.range.lowerBound < $1.range.lowerBound }
    }

    /// Consumes the first node and its descendants, and records their entries and tables. `parent` is the path of the
    /// node's parent, or nil for the root.
    private mutating func collect(_ nodes: inout ArraySlice<Node>, path parent: [String]?) throws(Failure) {
        guard let node = nodes.first else { return }
        let path = parent.map { $0 + [node.key] } ?? []
        guard node.kind == .table || node.kind == .inlineTable else {
            let key = SettingKey(parts: path)
            entries.append(Entry(key: key, value: try value(&nodes, key: key), range: node.range, line: node.line))
            return
        }
        nodes.removeFirst()
        let opener = scalars.dropFirst(node.range.lowerBound).first
        if parent != nil, opener == "[" || opener == "{" {
            // The header `[a.b]` also creates the parent table `a`, at the same position. Only the deepest table is
            // recorded for a header.
            tables.removeAll { $0.range.lowerBound == node.range.lowerBound }
            tables.append(Table(path: path, range: node.range, isInline: opener == "{"))
        }
        for _ in 0..<node.children { try collect(&nodes, path: path) }
    }

    private func value(_ nodes: inout ArraySlice<Node>, key: SettingKey) throws(Failure) -> SettingValue {
        let node = nodes.removeFirst()
        switch node.kind {
        case .flag: return .flag(node.number != 0)
        case .number: return .number(node.number)
        case .text: return .text(node.text)
        case .moment: return Instant(iso8601: node.text).map(SettingValue.instant) ?? .text(node.text)
        case .list:
            var values: [SettingValue] = []
            for _ in 0..<node.children { values.append(try value(&nodes, key: key)) }
            return .list(values)
        case .table, .inlineTable, .error:
            throw Failure("line \(node.line)", "\(key) is a list of tables; give each a name, as in [driver.NAME]")
        }
    }
}

/// A `TomlNode` that owns its strings.
private struct Node {
    let kind: TomlKind
    let children: Int
    let key: String
    let text: String
    let number: Double
    let range: Range<Int>
    let line: Int

    private struct Collector {
        let lineStarts: [Int]
        var nodes: [Node] = []
    }

    private init(_ node: TomlNode, lineStarts: [Int]) {
        func string(_ start: UnsafePointer<CChar>?, _ count: Int) -> String {
            String(decoding: UnsafeRawBufferPointer(start: start, count: count), as: UTF8.self)
        }
        func offset(_ position: TomlPosition) -> Int {
            lineStarts[(position.line - 1).clamped(to: 0...lineStarts.count - 1)] + max(position.column - 1, 0)
        }
        (kind, children, number, line) = (node.kind, node.children, node.number, node.begin.line)
        (key, text) = (string(node.key, node.keyLength), string(node.text, node.textLength))
        range = offset(node.begin)..<max(offset(node.begin), offset(node.end))
    }

    static func parse(_ text: String, lineStarts: [Int]) -> [Node] {
        var collector = Collector(lineStarts: lineStarts)
        // A final line break is added, so that toml++ reports the end of the last value in the same way as any other.
        let ended = text + "\n"
        withUnsafeMutablePointer(to: &collector) { pointer in
            tomlParse(
                ended, ended.utf8.count,
                { context, node in
                    guard let collector = context?.assumingMemoryBound(to: Collector.self) else { return }
                    collector.pointee.nodes.append(Node(node, lineStarts: collector.pointee.lineStarts))
                }, pointer)
        }
        return collector.nodes
    }
}
