/// One of the program's commands, declared once for the parser, the help, the manual page and shell completion.
struct Command: Sendable {
    struct Operands: Sendable {
        /// As the usage line shows them, such as `SCENE` or `PART...`.
        let name: String
        let count: ClosedRange<Int>

        static let none = Operands(name: "", count: 0...0)
        /// Flags may stand in for it.
        static let scene = Operands(name: "[SCENE]", count: 0...1)
    }

    let name: String
    /// One line, for the list of commands.
    let summary: String
    /// Paragraphs for the command's own help. They are wrapped when shown.
    var details: [String] = []
    var operands = Operands.none
    var flags: [Flag] = []
    /// Whole command lines.
    let examples: [String]
    let run: @Sendable (Arguments) throws -> Void
}

struct Flag: Hashable, Sendable {
    /// The flag's name, with its dashes.
    let name: String
    var short: String?
    /// What its value is called in the help. Nil for a switch.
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

    /// Its shortest spelling, with its value's name.
    var usage: String { [short ?? name, value].compactMap { $0 }.joined(separator: " ") }

    static let help = Flag("--help", short: "-h", help: "Show this help.")
    static let force = Flag("--force", help: "Replace an output that exists.")
    static let json = Flag("--json", help: "Print JSON.")
}

/// The command line itself is wrong. The exit status is 2.
struct UsageError: Error {
    let message: String

    init(_ message: String) { self.message = message }
}
