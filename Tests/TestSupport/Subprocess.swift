import Foundation
import Support

/// Another program, started by a test. It is killed with this object if it still runs.
package final class Subprocess: @unchecked Sendable {
    package struct Outcome: Sendable {
        /// The exit status, or 128 plus the signal that ended it.
        package let status: Int32
        package let bytes: [UInt8]
        package let errors: String

        package var output: String { String(decoding: bytes, as: UTF8.self) }
    }

    private let scratch = Scratch()
    private var identifier: pid_t = 0
    private var status: Int32?

    /// `environment` is laid over this process's, less its display and its proxies. The cache folder is a fresh one unless given.
    package init(_ command: [String], environment: [String: String] = [:], input: String = "", folder: String? = nil)
        throws
    {
        var variables = ProcessInfo.processInfo.environment.filter {
            !$0.key.hasSuffix("DISPLAY") && !$0.key.lowercased().hasSuffix("_proxy")
        }
        variables["XDG_CACHE_HOME"] = scratch.path("cache")
        variables["MESA_SHADER_CACHE_DIR"] = Repository.path(".build/shader-cache")
        variables.merge(environment) { $1 }

        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        posix_spawn_file_actions_addopen(&actions, 0, try scratch.write("in", input), O_RDONLY, 0)
        posix_spawn_file_actions_addopen(&actions, 1, try scratch.write("out", ""), O_WRONLY, 0)
        posix_spawn_file_actions_addopen(&actions, 2, try scratch.write("err", ""), O_WRONLY, 0)

        // The test runner's threads block signals, and a child would inherit that.
        var attributes = posix_spawnattr_t()
        posix_spawnattr_init(&attributes)
        defer { posix_spawnattr_destroy(&attributes) }
        var (none, all) = (sigset_t(), sigset_t())
        sigfillset(&all)
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setsigdefault(&attributes, &all)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))

        let words = (["env", "-C", folder ?? ".", "--"] + command).map { strdup($0) }
        let pairs = variables.map { strdup("\($0)=\($1)") }
        defer { for text in words + pairs { free(text) } }
        let code = posix_spawnp(&identifier, "env", &actions, &attributes, words + [nil], pairs + [nil])
        guard code == 0 else { throw Failure("\(command) could not be started: error \(code)") }
    }

    deinit {
        guard identifier > 0, isRunning else { return }
        send(SIGKILL)
        waitpid(identifier, nil, 0)
    }

    package var isRunning: Bool {
        var raw: Int32 = 0
        if status == nil, waitpid(identifier, &raw, WNOHANG) == identifier {
            status = raw & 0x7F == 0 ? raw >> 8 & 0xFF : 128 + raw & 0x7F
        }
        return status == nil
    }

    /// What it has written so far.
    package var output: String { String(decoding: contents("out"), as: UTF8.self) }
    package var errors: String { String(decoding: contents("err"), as: UTF8.self) }

    package func send(_ signal: Int32) {
        if isRunning { kill(identifier, signal) }
    }

    package func wait(seconds: Double = 240) throws -> Outcome {
        guard eventually(seconds: seconds, { !isRunning }), let status else {
            throw Failure("the program did not end within \(seconds) s: \(errors)")
        }
        return Outcome(status: status, bytes: contents("out"), errors: errors)
    }

    private func contents(_ name: String) -> [UInt8] {
        Array(FileManager.default.contents(atPath: scratch.path(name)) ?? Data())
    }
}

/// Whether the condition comes true before a generous limit. A single pause counts as one second at most, so that a
/// machine which is suspended or starved for a while does not fail whichever tests were waiting.
package func eventually(seconds: Double = 60, _ condition: () throws -> Bool) rethrows -> Bool {
    var (left, last) = (Duration.seconds(seconds), ContinuousClock.now)
    while try !condition() {
        let now = ContinuousClock.now
        (left, last) = (left - min(now - last, .seconds(1)), now)
        guard left > .zero else { return false }
        usleep(10_000)
    }
    return true
}

/// Runs a tool that must succeed.
@discardableResult
package func run(_ command: [String], input: String = "") throws -> Subprocess.Outcome {
    let outcome = try Subprocess(command, input: input).wait()
    guard outcome.status == 0 else { throw Failure("\(command) exited \(outcome.status): \(outcome.errors)") }
    return outcome
}

/// Runs FFmpeg's own program, and returns what it wrote to standard output.
@discardableResult
package func ffmpeg(_ arguments: String...) throws -> [UInt8] {
    try run(["ffmpeg", "-v", "error", "-nostdin", "-y"] + arguments).bytes
}

/// Runs the program as a user does, whatever its status. Only for ProgramTests, which depends on it.
package func curbside(_ arguments: [String], environment: [String: String] = [:], folder: String? = nil) throws
    -> Subprocess.Outcome
{
    try Subprocess([Repository.program] + arguments, environment: environment, folder: folder).wait()
}
