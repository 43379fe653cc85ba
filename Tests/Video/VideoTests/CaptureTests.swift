import Foundation
import Platform
import Support
import TestSupport
import Testing

@testable import Video

/// A running capture, and what it has reported.
private final class Watching: Sendable {
    private final class Events: Sendable {
        let all = Locked<[(event: Capture.Event, at: TimeSpan)]>([])
    }

    private let events = Events()
    private let capture: Capture

    init(_ name: String) throws {
        capture = Capture(try CaptureSource(files: [name])) { [events] event in
            events.all.withLock { $0.append((event, .uptime)) }
        }
    }

    deinit { capture.stop() }

    var frames: [(frame: VideoFrame, at: TimeSpan)] {
        events.all.withLock { $0.compactMap { if case .frame(let frame) = $0.event { (frame, $0.at) } else { nil } } }
    }

    var words: [String] {
        events.all.withLock { $0.map(\.event) }.compactMap {
            switch $0 {
            case .frame: nil
            case .lost(let reason): "lost: " + reason
            case .failed(let failure): "failed: " + failure.message
            case .note(let note): note.text
            }
        }
    }

    func comesToShow(_ channel: KeyPath<Color, Double>) -> Bool {
        eventually { frames.last.map { $0.frame.meanColor[keyPath: channel] > 0.8 } ?? false }
    }
}

struct CaptureTests {
    let scratch = Scratch()

    @Test(arguments: [
        ("udp://127.0.0.1:PORT?localaddr=127.0.0.1", "udp://127.0.0.1:PORT?pkt_size=1316"),
        ("srt://127.0.0.1:PORT?mode=listener", "srt://127.0.0.1:PORT"),
        ("TCP://127.0.0.1:PORT?listen=1", "tcp://127.0.0.1:PORT"),
    ])
    func aStreamComesGoesAndComesBackAtAnotherSize(source: String, target: String) throws {
        let port = String(try LoopbackServer.freePort())
        let watching = try Watching(source.replacing("PORT", with: port))
        func show(_ color: String, _ size: String, in channel: KeyPath<Color, Double>) throws -> Bool {
            var sender: Subprocess?
            return try eventually {
                // A sender that calls before the capture listens gives up.
                if sender?.isRunning != true {
                    sender = try sendStream(to: target.replacing("PORT", with: port), color: color, size: size)
                }
                return watching.frames.last.map { $0.frame.meanColor[keyPath: channel] > 0.8 } ?? false
            }
        }
        #expect(try show("red", "160x120", in: \.red))
        let said = watching.words.count
        #expect(eventually { watching.words.dropFirst(said).contains { $0.hasPrefix("lost: ") } })
        #expect(try show("blue", "320x180", in: \.blue))
        #expect(Set(watching.frames.map(\.frame.size)) == [PixelSize(width: 160, height: 120)])
        #expect(watching.words.contains { $0.contains("is now 320x180") })
    }

    @Test func anRTSPCameraTakesItsPasswordAndNeverShowsIt() throws {
        let camera = try RTSPCamera()
        #expect(try Watching(camera.url()).comesToShow(\.green))
        let refused = try Watching(camera.url(password: "hunter2"))
        #expect(eventually { !refused.words.isEmpty })
        #expect(refused.words[0].hasPrefix("failed: rtsp://127.0.0.1:"))
        #expect(refused.words[0].contains("password"))
        #expect(!refused.words[0].contains("hunter2"))
    }

    @Test func aWebServerThatIsNotTrustedIsRefused() throws {
        let (certificate, key) = try makeCertificate(for: "IP:127.0.0.1", in: scratch)
        let port = try LoopbackServer.freePort()
        let server = try Subprocess([
            "openssl", "s_server", "-www", "-accept", "127.0.0.1:\(port)", "-cert", certificate, "-key", key,
        ])
        let watching = try Watching("https://127.0.0.1:\(port)/road")
        #expect(eventually { watching.words.contains { $0.hasPrefix("failed") } || !server.isRunning })
        #expect(watching.words.last?.contains("certificate is not trusted") == true)
    }

    @Test func aFileLoopsAndNeverRunsAheadOfItsOwnPace() throws {
        let path = scratch.path("clip.mp4")
        try ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:r=10:d=0.5", "-pix_fmt", "yuv420p", path)
        let began = TimeSpan.uptime
        let watching = try Watching(path)
        #expect(eventually { watching.frames.count > 12 })
        let frames = watching.frames
        #expect(frames[0].frame.index == 0)
        #expect(frames.allSatisfy { $0.frame.index < 5 })
        #expect(frames.enumerated().allSatisfy { ($1.at - began).seconds >= Double($0) * 0.1 })
    }

    @Test func sourcesAreToldApart() throws {
        guard case .camera = try CaptureSource(files: ["/dev/video99"]) else { throw Failure("not a camera") }
        mkfifo(scratch.path("pipe"), 0o600)
        guard case .stream = try CaptureSource(files: [scratch.path("pipe")]) else { throw Failure("not a stream") }
        let unknown = #expect(throws: Failure.self) { try CaptureSource(files: ["ftp://me:hunter2@127.0.0.1/a"]) }
        #expect(unknown?.message.hasPrefix("ftp://127.0.0.1: ") == true)
        #expect(throws: Failure.self) { try CaptureSource(files: ["/dev/video99", "b.mp4"]) }
    }
}

struct StreamPacingTests {
    /// Packets are 0.1 s apart, and every tenth is a keyframe. Returns when each one was decoded.
    private func play(_ count: Int, isStored: Bool, arrival: (Int) -> Double, decoding: Double) -> [Int: Double] {
        var (pacing, now, decoded) = (StreamPacing(isStored: isStored), TimeSpan.zero, [Int: Double]())
        for number in 0..<count {
            let asked = now
            now = max(now, .seconds(arrival(number)))
            let time = TimeSpan.seconds(500 + Double(number) / 10)
            guard let due = pacing.due(time, isKey: number % 10 == 0, asked: asked, now: now) else { continue }
            decoded[number] = due.seconds
            now = due + .seconds(decoding)
        }
        return decoded
    }

    @Test func aLiveStreamIsNeitherHeldNorThinnedWhileTheDecoderKeepsUp() {
        // It starts with a burst, and stalls for two seconds.
        func arrival(_ number: Int) -> Double { (40..<60).contains(number) ? 6 : max(Double(number) / 10, 1) }
        let decoded = play(100, isStored: false, arrival: arrival, decoding: 0.001)
        #expect(decoded.count == 100)
        #expect(decoded.allSatisfy { $1 - arrival($0) < 0.03 })
    }

    @Test func aSlowDecoderSkipsToKeyframesAndItsDelayStaysBounded() {
        let decoded = play(1000, isStored: false, arrival: { Double($0) / 10 }, decoding: 0.2)
        #expect(decoded.count > 300)
        #expect(decoded.allSatisfy { $1 - Double($0) / 10 < 0.7 })
        #expect(decoded.keys.allSatisfy { $0 % 10 == 0 || decoded[$0 - 1] != nil })
    }

    @Test func storedVideoIsHeldToItsOwnPace() {
        let decoded = play(50, isStored: true, arrival: { _ in 0 }, decoding: 0.01)
        #expect(decoded.count == 50)
        #expect(decoded.allSatisfy { abs($1 - Double($0) / 10) < 1e-5 })
    }
}
