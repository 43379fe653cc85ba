import Foundation
import Support
import TestSupport

/// `curbside live` with no window, running in a folder of its own.
///
/// The camera is 1.5 m up at 49° N, 8° E and faces north, with a focal length of 200 pixels. `fix` is 20 m north and
/// 4 m east of it, so in a picture of 320x180 the ground under a red car there is at (199.5, 104.5).
final class LiveRun {
    static let fix = (latitude: "49.000179840", longitude: "8.000054666")
    static let line = "{\"latitude\": \(fix.latitude), \"longitude\": \(fix.longitude), \"heading\": 90}\n"

    let scratch = Scratch()
    private var process: Subprocess?

    /// The picture is a second of plain grey, and the driver's feed is standard input.
    init() throws {
        try ffmpeg(
            "-f", "lavfi", "-i", "color=gray:s=320x180:r=10:d=1", "-pix_fmt", "yuv420p", scratch.path("grey.mp4"))
        try scratch.write(
            "live.toml",
            """
            video.file = "grey.mp4"
            camera = { fx = 200, heading = 0 }
            rider.position = [49, 8]
            driver.car = { feed = "-", color = "red" }
            scale.rule = "life"
            arrow.show = false
            hud.show = false
            filter.gap = 600

            """)
    }

    var errors: String { process?.errors ?? "" }

    func start(_ arguments: [String], environment: [String: String] = [:], input: String = line) throws {
        process = try Subprocess(
            [Repository.program, "live", "live.toml", "--headless"] + arguments, environment: environment, input: input,
            folder: scratch.folder)
    }

    func wait(for what: String, until isReached: () throws -> Bool) throws {
        guard try eventually(seconds: 120, { try isReached() || process?.isRunning != true }), try isReached() else {
            throw Failure("gave up waiting for \(what): \(errors)")
        }
    }

    func wait(toHear words: String, times: Int = 1) throws {
        try wait(for: words) { errors.ranges(of: words).count >= times }
    }

    /// Waits until a video has grown by this many fragments or clusters, each of which is a second long.
    func wait(forSeconds count: Int, of name: String) throws {
        let mark = name.hasSuffix(".mp4") ? Array("moof".utf8) : [0x1F, 0x43, 0xB6, 0x75]
        func seconds() -> Int { FileManager.default.contents(atPath: scratch.path(name))?.ranges(of: mark).count ?? 0 }
        let goal = seconds() + count
        try wait(for: "more of \(name)") { seconds() >= goal }
    }

    @discardableResult
    func end(by signal: Int32? = SIGINT) throws -> Subprocess.Outcome {
        guard let process else { throw Failure("it was never started") }
        signal.map(process.send)
        return try process.wait()
    }

    /// Runs another command in the same folder.
    func command(_ arguments: String..., environment: [String: String] = [:]) throws -> Subprocess.Outcome {
        try curbside(arguments, environment: environment, folder: scratch.folder)
    }

    /// The names of the files that hold this text.
    func files(holding text: String) throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: scratch.folder).filter {
            FileManager.default.contents(atPath: scratch.path($0))?.firstRange(of: Array(text.utf8)) != nil
        }
    }

    /// A video's last frame, as FFmpeg's own program decodes it.
    func lastFrame(of name: String, size: PixelSize = PixelSize(width: 320, height: 180)) throws -> RGBAImage {
        let bytes = try ffmpeg(
            "-i", scratch.path(name), "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        guard bytes.count >= size.width * size.height * 4 else { throw Failure("\(name) has no frame") }
        return RGBAImage(size: size, bytes: bytes.suffix(size.width * size.height * 4))
    }
}

extension RGBAImage {
    /// The mean column of the strongly red pixels.
    var redColumn: Double? {
        let red = (0..<bytes.count / 4).filter { Int(bytes[$0 * 4]) > Int(bytes[$0 * 4 + 1]) + 40 }
        return red.isEmpty ? nil : Double(red.map { $0 % size.width }.reduce(0, +)) / Double(red.count)
    }
}
