import Alignment
import Foundation
import Platform
import Support

@main
enum Program {
    static func main() {
        // With these signals ignored, a closed pipe or a file size limit makes the write fail instead of killing the
        // program.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        Tracker.stopThreadPoolOfProcess()
        let words = (0..<Int(CommandLine.argc)).compactMap { CommandLine.unsafeArgv[$0] }
        let status = status(of: words.dropFirst().map { String(systemName: $0) })
        Terminal.endProgress()
        // `_exit` skips the libraries' exit handlers, because a thread that could not be stopped may still be running
        // library code.
        fflush(nil)
        _exit(status)
    }

    private static func status(of words: [String]) -> Int32 {
        do {
            try run(words)
            return 0
        } catch is Terminal.OutputClosed {
            return 0
        } catch let error as UsageError {
            Terminal.showError(error.message)
            let command = Command.all.first { $0.name == words.first }
            Terminal.say("See `curbside \(command.map { $0.name + " " } ?? "")--help`.")
            return 2
        } catch is Monitor.Cancelled {
            Terminal.showError("interrupted")
            return 1
        } catch {
            Terminal.showError("\(error)")
            return 1
        }
    }

    private static func run(_ words: [String]) throws {
        guard let first = words.first else {
            Help.overview.forEach(Terminal.say)
            throw UsageError("name a command")
        }
        switch first {
        case "--help", "-h": try run([Command.help.name] + words.dropFirst())
        case "--version":
            if words.count > 1 { throw UsageError("--version does not expect \(words[1].withoutSecrets.quoted)") }
            try Terminal.output("curbside \(curbsideVersion)")
        default:
            let command = try Command.named(first)
            let arguments = try Arguments(Array(words.dropFirst()), for: command)
            guard !arguments.has(.help) else { return try Terminal.output(Help.page(for: command)) }
            try command.run(arguments)
            for flag in arguments.ignoredFlags {
                let advice = "see `curbside \(command.name) --help`"
                Terminal.show(
                    .warning("\(flag.name) is ignored, because it does nothing with these arguments; \(advice)"))
            }
            Terminal.show(arguments.overruledNotes)
        }
    }
}

extension Command {
    static func named(_ name: String) throws(UsageError) -> Command {
        if let command = all.first(where: { $0.name == name }) { return command }
        let advice = name.nearest(in: all.map(\.name)).map { "; did you mean \($0)?" }
        throw UsageError("there is no command \(name.quoted)\(advice ?? "")")
    }
}
