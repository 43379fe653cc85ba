import Foundation
import Geometry
import Support
import TestSupport

/// The real program with its window open on a display of its own. It is driven by the keyboard and the mouse, and
/// finds its way by the window's log.
final class OpenWindow {
    struct State: Decodable {
        let frame: Int?
        let wanted: Int
        let playing: Bool
        let settled: Bool
        let revision: Int
        let message: String?
        let sounding: Bool?
        /// Why the empty window last refused a file.
        let problem: String?
        /// The numbers of the two laps that the Laps page compares, and with no video the cursor's time in the first.
        let laps: [Int]?
        let cursor: Double?
        /// Left, top, width and height.
        let controls: [String: [Double]]?
    }

    /// Windows start one at a time, because they share the X servers' numbers and Mesa's shader cache while they start.
    private static let starting = NSLock()

    let display: VirtualDisplay
    let program: Subprocess
    private let scratch = Scratch()
    private var linesRead = 0
    private(set) var state: State?
    private(set) var controls: [String: [Double]] = [:]

    init(_ arguments: [String], folder: String? = nil, environment: [String: String] = [:], isEmpty: Bool = false)
        throws
    {
        Self.starting.lock()
        defer { Self.starting.unlock() }
        display = try VirtualDisplay()
        var variables = display.environment.merging(environment) { $1 }
        variables["CURBSIDE_WINDOW_LOG"] = try scratch.write("log", "")
        program = try Subprocess([Repository.program] + arguments, environment: variables, folder: folder)
        try wait("the first picture") { $0.frame != nil || isEmpty }
        try display.focusWindow()
    }

    /// Waits until the window has drawn all that it was given, in a state that passes.
    func wait(_ what: String, until passes: (State) -> Bool) throws {
        let isReached = try eventually(seconds: 150) {
            guard program.isRunning else { throw Failure("the program ended before \(what): \(program.errors)") }
            for line in try scratch.text("log").split(separator: "\n", omittingEmptySubsequences: false).dropLast()
                .dropFirst(linesRead)
            {
                state = try JSONDecoder().decode(State.self, from: Data(line.utf8))
                (controls, linesRead) = (state?.controls ?? controls, linesRead + 1)
            }
            return state.map { $0.settled && passes($0) } ?? false
        }
        guard isReached else {
            throw Failure("gave up waiting for \(what), at \(String(describing: state)): \(program.errors)")
        }
    }

    func pause() throws {
        try press("space")
        try wait("a pause") { !$0.playing && $0.frame == $0.wanted }
    }

    func press(_ keys: String...) throws { try display.xdotool(["key"] + keys) }

    /// In one drop, as from a file manager.
    func drop(_ paths: String...) throws {
        let target = try display.xdotool(["search", "--onlyvisible", "--name", "curbside"]).filter(\.isNumber)
        let command = [Repository.python, Repository.path("Tests/Peers/drop_files.py"), target] + paths
        let outcome = try Subprocess(command, environment: display.environment).wait()
        guard outcome.status == 0 else { throw Failure("the drop failed: \(outcome.errors)") }
    }

    /// A spot on a control, at a share of its width, once the control is there.
    func place(of name: String, across: Double = 0.5) throws -> Vector2 {
        try wait(name) { _ in controls[name] != nil }
        let box = controls[name] ?? []
        return Vector2(box[0] + across * box[2], box[1] + box[3] / 2)
    }

    func click(_ name: String, across: Double = 0.5) throws {
        try drag(from: place(of: name, across: across), by: .zero)
    }

    func drag(from place: Vector2, by step: Vector2) throws {
        let start = Vector2(place.x.rounded(), place.y.rounded())
        func move(_ to: Vector2) -> [String] { ["mousemove", to.x.fixed(0), to.y.fixed(0)] }
        try display.xdotool(
            move(start) + ["mousedown", "1"] + move(start + step / 2) + move(start + step) + ["mouseup", "1"])
    }

    /// The picture's part of a screenshot.
    func picture() throws -> RGBAImage {
        _ = try place(of: "picture")
        let (shot, area) = (try display.screenshot(), (controls["picture"] ?? []).map(Int.init))
        var bytes: [UInt8] = []
        for y in area[1]..<area[1] + area[3] {
            bytes += shot.bytes[((y * shot.size.width + area[0]) * 4)...].prefix(area[2] * 4)
        }
        return RGBAImage(size: PixelSize(width: area[2], height: area[3]), bytes: bytes)
    }

    /// The box around the picture's red pixels. A car in plain grey footage is pale, as it would be in fog.
    func redBox() throws -> Box? {
        let shown = try picture()
        var red: [Vector3] = []
        for y in stride(from: 0, to: shown.size.height, by: 2) {
            for x in stride(from: 0, to: shown.size.width, by: 2) {
                let at = (y * shown.size.width + x) * 4
                if Int(shown.bytes[at]) > Int(shown.bytes[at + 1]) + 15 { red.append(Vector3(Double(x), Double(y), 0)) }
            }
        }
        return Box(around: red)
    }
}
