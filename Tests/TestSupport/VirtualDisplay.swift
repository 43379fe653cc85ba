import Foundation
import Support

/// An X server of a test's own, with a keyboard, a mouse and a camera pointed at it.
package final class VirtualDisplay: Sendable {
    package let size: PixelSize
    /// What a program needs in order to open its window here. It keeps the program from the machine's own sound device,
    /// and from the buses on which SDL would ask for a thread's priority.
    package let environment: [String: String]
    private let server: Subprocess

    package init(size: PixelSize = PixelSize(width: 1280, height: 720)) throws {
        let server = try Subprocess([
            "Xvfb", "-displayfd", "1", "-screen", "0", "\(size)x24", "-nolisten", "tcp", "-noreset",
        ])
        guard eventually({ server.output.hasSuffix("\n") || !server.isRunning }), server.isRunning else {
            throw Failure("Xvfb did not start: \(server.errors)")
        }
        (self.size, self.server) = (size, server)
        environment = [
            "DISPLAY": ":" + server.output.dropLast(), "SDL_AUDIODRIVER": "dummy",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        ]
    }

    deinit {
        server.send(SIGTERM)
        _ = try? server.wait(seconds: 10)
    }

    @discardableResult
    package func xdotool(_ arguments: [String]) throws -> String { try output(of: ["xdotool"] + arguments).output }

    /// Waits for the program's window, gives it the keyboard, and returns its title.
    @discardableResult
    package func focusWindow() throws -> String {
        try xdotool([
            "search", "--sync", "--onlyvisible", "--name", "curbside", "windowfocus", "--sync", "getwindowname",
        ])
    }

    package func screenshot() throws -> RGBAImage {
        let input = ["-f", "x11grab", "-draw_mouse", "0", "-probesize", "32", "-i", environment["DISPLAY"] ?? ""]
        let frame = ["-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
        return RGBAImage(
            size: size, bytes: try output(of: ["ffmpeg", "-v", "error", "-nostdin"] + input + frame).bytes)
    }

    private func output(of command: [String]) throws -> Subprocess.Outcome {
        let outcome = try Subprocess(command, environment: environment).wait(seconds: 90)
        guard outcome.status == 0 else { throw Failure("\(command) exited \(outcome.status): \(outcome.errors)") }
        return outcome
    }
}
