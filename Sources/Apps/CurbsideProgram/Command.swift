/// One of the program's commands, declared once for the parser, the help, the manual page and shell completion.
struct Command: Sendable {
    struct Operands: Sendable {
        /// The operands as the usage line shows them, such as `SCENE` or `PART...`.
        let name: String
        let count: ClosedRange<Int>

        static let none = Operands(name: "", count: 0...0)
        /// A scene file. It is optional, because flags can describe the scene instead.
        static let scene = Operands(name: "[SCENE]", count: 0...1)
    }

    let name: String
    /// A one-line description for the list of commands.
    let summary: String
    /// Paragraphs for the command's own help. They are wrapped when shown.
    var details: [String] = []
    var operands = Operands.none
    var flags: [Flag] = []
    /// Complete command lines that the help shows as examples.
    let examples: [String]
    let run: @Sendable (Arguments) throws -> Void
}

struct Flag: Hashable, Sendable {
    /// The flag's name, with its dashes.
    let name: String
    var short: String?
    /// The name of the flag's value in the help. It is nil for a flag that takes no value.
    var value: String?
    let help: String
    var isRequired = false
    var isRepeatable = false

    init(
        _ name: String, short: String? = nil, value: String? = nil, isRequired: Bool = false,
        isRepeatable: Bool = false, help: String
    ) {
        (self.name, self.short, self.value, self.help) = (name, short, value, help)
        (self.isRequired, self.isRepeatable) = (isRequired, isRepeatable)
    }

    /// The flag's shortest spelling followed by the name of its value, such as `-o OUT`.
    var usage: String { [short ?? name, value].compactMap { $0 }.joined(separator: " ") }

    static let help = Flag("--help", short: "-h", help: "Show this help.")
    static let force = Flag("--force", help: "Replace an output that exists.")
    static let json = Flag("--json", help: "Print JSON.")
}

/// An error in the command line itself. The program exits with status 2.
struct UsageError: Error {
    let message: String

    init(_ message: String) { self.message = message }
}
