import Foundation
import Live
import LiveSession
import Support
import Video
import Viewer

extension Command {
    private static let record = Flag(
        "--record", value: "FILE",
        help:
            "Add every fix to this file as it arrives. With -o, also keep the clean footage and a scene that replays it."
    )
    private static let headless = Flag("--headless", help: "Open no window.")
    private static let duration = Flag(
        "--duration", value: "S", help: "Stop this many seconds after the first picture.")
    private static let kept = Flag(
        "--output", short: "-o", value: "OUT", help: "Keep the rendered video: .mp4, .mov, .mkv or .webm.")
    private static let cameraSize = Flag(
        "--capture", value: "WxH",
        help: "The size to ask a camera for. The default is \(CaptureSource.usualCameraSize).")
    private static let liveFit = Flag(
        "--fit", value: "HOW", help: "For a --size of another shape: pad (the default), crop or stretch.")
    private static let effort = Flag(
        "--preset", value: "NAME", help: "The encoder's effort, from ultrafast up. The default is superfast.")

    static let live = Command(
        name: "live", summary: "Draws live feeds over a camera, a stream or a looped file, and records the drive.",
        details: [
            "rider.feed and driver.NAME.feed name where fixes come from: \"pusher\", \"gpsd://HOST:PORT\", "
                + "\"nmea://HOST:PORT\", a serial device, or \"-\" for JSON Lines on standard input. A Pusher app's "
                + "secret comes from the environment variable \(PusherAccount.secretVariable).",
            "Cameras, streams and receivers may come and go. Ctrl+C finishes every file.",
        ],
        operands: .scene,
        flags: [record, headless, duration, kept] + Flag.scene + [
            cameraSize, size, liveFit, codec, crf, effort, .force,
        ],
        examples: [
            "curbside live pickup.toml",
            "curbside live pickup.toml --headless --record drive.jsonl -o out.mp4",
            "curbside live --video /dev/video0 --set rider.feed=gpsd://localhost --set driver.van.feed=/dev/ttyUSB0",
        ]
    ) { arguments in
        let (options, document) = (try liveOptions(from: arguments), try arguments.sceneDocument())
        let isWatched = !arguments.has(headless)
        if isWatched { try LiveWindow.requireDisplay() }
        let monitor = Terminal.monitor
        let session = try Session(document, options: options, isWatched: isWatched, monitor: monitor)
        let shown = Result {
            if isWatched { try LiveWindow.show(session, of: document, monitor: monitor) } else { session.wait() }
        }
        try session.finish(report: Terminal.say)
        try shown.get()
    }

    private static func liveOptions(from arguments: Arguments) throws -> LiveOptions {
        var options = LiveOptions()
        (options.recording, options.output) = (arguments.value(record), arguments.value(kept))
        options.duration = try arguments.number(duration, in: 0.1...1e8).map(TimeSpan.seconds)
        (options.size, options.cameraSize) = (try arguments.size(size), try arguments.size(cameraSize))
        options.encoding = Encoding(
            codec: arguments.value(codec), crf: try arguments.number(crf, in: 0...63), preset: arguments.value(effort))
        options.fit = try arguments.fit(liveFit, from: [.pad, .crop, .stretch]) ?? options.fit
        options.replaces = options.output != nil && arguments.has(.force)
        options.secret = ProcessInfo.processInfo.environment[PusherAccount.secretVariable]
        if options.output == nil, let flag = [size, liveFit, codec, crf, effort].first(where: arguments.has) {
            throw UsageError("\(flag.name) applies to the video that -o keeps; add -o OUT, or leave it out")
        }
        if options.size == nil, arguments.has(liveFit) {
            throw UsageError("--fit needs a size to fit the picture to, such as --size 1080x1920")
        }
        if let output = options.output, Container(path: output) == nil {
            throw UsageError("-o takes a name that ends with .mp4, .mov, .mkv or .webm, not \(output.quoted)")
        }
        return options
    }
}
