import Support

/// A command line, checked against its command's flags.
///
/// This type records which flags the command reads, and the program warns about any flag that was given but never read.
/// So a command must read a flag only when it is going to use the value.
struct Arguments: Sendable {
    private(set) var operands: [String] = []
    /// The flags and their values, in command-line order. A flag that takes no value has an empty string.
    private var given: [(flag: Flag, value: String)] = []
    private let asked = Locked(Set<Flag>())

    init(_ words: [String], for command: Command) throws(UsageError) {
        let flags = command.flags + [.help]
        var rest = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                break
            }
            guard word.hasPrefix("-"), word != "-" else {
                operands.append(word)
                continue
            }
            let pieces = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
            guard let flag = flags.first(where: { $0.name == pieces[0] || $0.short == pieces[0] }) else {
                let advice = pieces[0].nearest(in: flags.map(\.name)).map { "; did you mean \($0)?" }
                throw UsageError("\(command.name) has no flag \(pieces[0])\(advice ?? "")")
            }
            try take(flag, attached: pieces.dropFirst().first, from: &rest)
        }
        if !has(.help) { try check(against: command) }
        asked.withLock { $0 = [] }
    }

    func has(_ flag: Flag) -> Bool { value(flag) != nil }
    func value(_ flag: Flag) -> String? { values(flag).last }

    func values(_ flag: Flag) -> [String] {
        asked.withLock { _ = $0.insert(flag) }
        return given.filter { $0.flag == flag }.map(\.value)
    }

    /// The flags that the user gave but the command has not read.
    var ignoredFlags: [Flag] {
        var seen = asked.withLock { $0 }
        return given.map(\.flag).filter { seen.insert($0).inserted }
    }

    func required(_ flag: Flag) throws(UsageError) -> String {
        guard let value = value(flag) else { throw UsageError("\(flag.usage) is needed") }
        return value
    }

    /// Parses a flag's value as a number in `range`. Returns nil when the flag is absent.
    func number(_ flag: Flag, in range: ClosedRange<Double>) throws(UsageError) -> Double? {
        guard let text = value(flag) else { return nil }
        guard let number = Double(text), range.contains(number) else {
            throw UsageError(
                "\(flag.name) must be a number from \(range.lowerBound.trimmed()) to \(range.upperBound.trimmed()), "
                    + "not \(text.quoted)")
        }
        return number
    }

    private mutating func take(_ flag: Flag, attached: String?, from rest: inout ArraySlice<String>) throws(UsageError)
    {
        guard let valueName = flag.value else {
            guard attached == nil else { throw UsageError("\(flag.name) takes no value") }
            given.append((flag, ""))
            return
        }
        guard flag.isRepeatable || !has(flag) else { throw UsageError("\(flag.name) is given twice") }
        guard let value = attached ?? rest.popFirst(), !value.isEmpty, attached != nil || !value.hasPrefix("--") else {
            throw UsageError("\(flag.name) needs a value: \(flag.usage)")
        }
        given.append((flag, value))
        // Some flags take a list, as in `--driver *.gpx`. The list ends at the next flag or at a scene file.
        while valueName.hasSuffix("..."), let next = rest.first, !next.hasPrefix("-"), !next.hasSuffix(".toml") {
            given.append((flag, rest.removeFirst()))
        }
    }

    private func check(against command: Command) throws(UsageError) {
        if let extra = operands.dropFirst(command.operands.count.upperBound).first {
            throw UsageError("\(command.name) does not expect \(extra.withoutSecrets.quoted)")
        }
        if operands.count < command.operands.count.lowerBound {
            throw UsageError("\(command.name) needs \(command.operands.name)")
        }
        for flag in command.flags where flag.isRequired { _ = try required(flag) }
    }
}
