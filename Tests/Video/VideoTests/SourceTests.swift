import Foundation
import Platform
import Support
import TestSupport
import Testing
import Video

struct SourceTests {
    let scratch = Scratch()
    private let busyGraph = "testsrc2=s=160x96:r=20:d=3,noise=alls=20:allf=t"

    @Test func whatIsNoVideoIsRefusedByName() throws {
        let sound = try scratch.clip("sound.m4a", "sine=d=0.1")
        _ = try scratch.clip("whole.mp4", busyGraph)
        let cut = try scratch.write("cut.mp4", bytes: Array(scratch.bytes("whole.mp4").prefix(9000)))
        let words = try scratch.write("words.txt", String(repeating: "some words\n", count: 500))
        for (path, cause) in [
            (sound, "no video"), (cut, "cut short"), (words, "not a video"), (try scratch.write("0.mp4", ""), "empty"),
            (scratch.path("none.mp4"), "no such file"),
        ] {
            let message = refusal { try VideoSource(files: [path]) }
            #expect(message.hasPrefix(path))
            #expect(message.contains(cause))
        }
    }

    @Test func noAddressIsEverOpened() throws {
        // A port of this test's own, which would queue any connection.
        let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue), 0)
        defer { close(listener) }
        var address = sockaddr_in()
        (address.sin_family, address.sin_addr.s_addr) = (sa_family_t(AF_INET), UInt32(0x7F00_0001).bigEndian)
        var length = socklen_t(MemoryLayout<sockaddr_in>.size)
        let status = withUnsafeMutablePointer(to: &address) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(listener, $0, length) + listen(listener, 4) + getsockname(listener, $0, &length)
            }
        }
        try #require(status == 0)
        let url = "http://127.0.0.1:\(UInt16(bigEndian: address.sin_port))/a.ts"
        let list = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n\(url)\n#EXT-X-ENDLIST\n"
        for path in [
            try scratch.write("a.m3u8", list), try scratch.write("a.mp4", "ffconcat version 1.0\nfile \(url)\n"),
        ] {
            #expect(refusal { try VideoSource(files: [path]) }.contains("playlist"))
        }
        #expect(refusal { try VideoSource(files: [url]) }.contains("no such file"))
        #expect(accept(listener, nil, nil) < 0)
    }

    @Test func aFileCutShortGivesItsStart() throws {
        _ = try scratch.clip("a.mp4", busyGraph, "-movflags faststart -bf 0 -g 1")
        let whole = try scratch.bytes("a.mp4")
        let video = try VideoSource(files: [scratch.write("cut.mp4", bytes: Array(whole.prefix(whole.count / 2)))])
        #expect((20...40).contains(try video.allFrames().count))
        #expect(video.notes.first?.text.contains("cut short") == true)
    }

    @Test func aDamagedStretchCostsNoFrameAndIsReportedWithItsTime() throws {
        _ = try scratch.clip("a.mp4", busyGraph, "-g 10 -qp 30")
        var file = try scratch.bytes("a.mp4")
        for place in (file.count * 45 / 100)..<(file.count * 55 / 100) { file[place] = 0 }
        let reader = try VideoSource(files: [scratch.write("hurt.mp4", bytes: file)]).reader()
        #expect(try (0..<60).map { _ in try reader.next()?.index } == Array(0..<60))
        #expect(reader.notes.count == 1)
        #expect(reader.notes[0].text.contains("damaged from 1."))
    }

    @Test(arguments: ["a.mp4", "a.mkv", "a.ts", "a.png", "a.jpg"])
    func mutatedFilesNeverTrap(name: String) throws {
        let isStill = name.hasSuffix("g")
        _ = try scratch.clip(name, "testsrc2=s=32x32:r=10:d=\(isStill ? 0.1 : 1)")
        let whole = try scratch.bytes(name)
        var random = SeededRandom(seed: 7)
        var opened = 0
        for round in 0..<40 {
            var file = whole
            // Half of the damage is to the header, since a PNG's checksum refuses nearly any other.
            let places = round.isMultiple(of: 2) ? 0..<64 : file.indices
            for _ in 0...round % 6 {
                file[.random(in: places, using: &random)] = .random(in: 0...255, using: &random)
            }
            guard let video = try? VideoSource(files: [scratch.write("m" + name, bytes: file)]) else { continue }
            opened += 1
            #expect(video.frameTimes.first == .zero)
            #expect(video.frameTimes == video.frameTimes.sorted())
            #expect(try video.allFrames().map(\.meanColor).count == video.frameTimes.count)
        }
        #expect(opened > 0)
    }

    @Test(arguments: [("a.mp4", "mov_text"), ("a.mkv", "srt")])
    func aSubtitleTrackComesBackAsSubRip(name: String, codec: String) throws {
        let text = "1\n00:00:00,000 --> 00:00:01,000\nGPS (8.1, 47.2, 19)\n\n2\n00:00:01,500 --> 00:00:02,250\na\nb\n\n"
        let path = try scratch.clip(name, countingGraph, "-i \(scratch.write("a.srt", text)) -c:s \(codec)")
        let track = try VideoSource(files: [path]).dataTrack(tagged: DataTrack.subtitlesTag)
        #expect(track?.packets.map(\.bytes) == [Array(text.utf8)])
    }

    @Test(.enabled(if: SharedData.isPresent))
    func aGoProGivesItsTelemetry() throws {
        let path = SharedData.path("gopro/hero7.mp4")
        let telemetry = try #require(try VideoSource(files: [path]).dataTrack(tagged: "gpmd"))
        #expect(
            try telemetry.packets.flatMap(\.bytes)
                == ffmpeg("-i", path, "-map", "0:3", "-c", "copy", "-f", "data", "-"))
        #expect(telemetry.packets[1].start == telemetry.packets[0].duration)
        #expect(telemetry.header.starts(with: "DEVC".utf8))
    }

    @Test(.enabled(if: SharedData.isPresent))
    func anIPhoneGivesItsTrueStart() throws {
        let video = try VideoSource(files: [SharedData.path("videos/dolbyVision-hdr.MOV")])
        #expect(video.size == PixelSize(width: 720, height: 1280))
        #expect(video.frameTimes.count == 4)
        #expect(video.tags.creationTime?.description == "2023-05-09T11:41:46.000Z")
        #expect(video.tags.clock == .start)
        #expect(video.tags.position?.longitude == -0.1255)
        #expect(video.tags.altitude == 26.756)
    }
}
