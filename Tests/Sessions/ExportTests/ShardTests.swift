import Export
import Support
import TestSupport
import Testing

struct ShardTests {
    @Test func shardedFramesAreThoseOfOneRun() throws {
        let studio = try Studio(frames: 50)
        let settings = ["hud.show=true", "hud.color=true", "hud.map=true", "arrow.show=true", "driver.red.trail=1"]
        try studio.export("whole/", settings: settings) { $0.from = .seconds(1) }
        for number in [3, 1, 2] {
            try studio.export("parts/", settings: settings) {
                ($0.from, $0.shard) = (.seconds(1), Shard("\(number)/3"))
            }
        }
        let whole = try studio.scratch.files(in: "whole")
        #expect(Set(whole.values).count == 20)
        #expect(try studio.scratch.files(in: "parts") == whole)
    }

    @Test(arguments: [("mp4", "libx264", "aac"), ("mov", "libx265", "pcm_s16le"), ("mkv", "libx264", "pcm_s16le")])
    func joinedVideoHasEveryFrameAtItsTimeAndAllTheAudio(suffix: String, codec: String, audio: String) throws {
        let studio = try Studio(frames: 32, filter: "settb=1/30000,setpts=PTS+mod(N\\,3)*300", audio: audio)
        for number in 1...3 {
            try studio.export("\(number).\(suffix)") {
                ($0.shard, $0.encoding.codec, $0.encoding.crf) = (Shard("\(number)/3"), codec, 8)
            }
        }
        let joined = "joined." + suffix
        try studio.join([2, 3, 1].map { "\($0).\(suffix)" }, to: joined)
        #expect(try studio.frames(in: joined) == Array(0..<32))
        let ticks: [Int] = (0..<32).map { (frame: Int) in 1001 * frame + frame % 3 * 300 }
        let expected = ticks.map { Double($0) / 30000 }
        let errors = try zip(frameTimes(of: studio.scratch.path(joined)), expected).map { abs($0 - $1) }
        let rounding = suffix == "mkv" ? 0.000_51 : 0.000_001
        #expect(errors.count == 32)
        #expect(errors.allSatisfy { $0 <= rounding })
        #expect(try studio.sound(of: joined) == studio.sound(of: "video.mp4"))
    }

    /// The first part ends with the audio of the others, so it can be cut short and still hold all its frames.
    @Test(arguments: ["mp4", "mkv"])
    func joinRefusesAPartThatLostItsEnd(suffix: String) throws {
        let studio = try Studio(frames: 6)
        for number in 1...2 { try studio.export("\(number).\(suffix)") { $0.shard = Shard("\(number)/2") } }
        try studio.scratch.write("1." + suffix, bytes: Array(studio.scratch.bytes("1." + suffix).dropLast(200)))
        #expect(refusal { try studio.join(["1." + suffix, "2." + suffix], to: "joined.mkv") }.contains("cut short"))
    }

    @Test(arguments: ["mp4", "mov", "mkv", "webm"], [1, 2])
    func joinNamesAPartWithOneWrongByte(suffix: String, damaged: Int) throws {
        let (studio, parts) = (try Studio(frames: 6), ["1." + suffix, "2." + suffix])
        for number in 1...2 { try studio.export(parts[number - 1]) { $0.shard = Shard("\(number)/2") } }
        #expect(
            try run(["ffmpeg", "-v", "error", "-i", studio.scratch.path(parts[1]), "-f", "null", "-"]).errors == "")
        try studio.join(parts, to: "whole.mkv")

        var bytes = try studio.scratch.bytes(parts[damaged - 1])
        bytes[bytes.count - 100] ^= 1
        try studio.scratch.write(parts[damaged - 1], bytes: bytes)
        #expect(
            refusal { try studio.join(parts, to: "joined.mkv") }.contains(parts[damaged - 1] + ": the part is damaged"))
    }

    @Test func aPartOfTheFirstReleaseIsRefusedWithTheReason() throws {
        let studio = try Studio(frames: 2)
        let label = "comment=curbside-part 1 1/1 0123456789abcdef 2 0 66733"
        try ffmpeg(
            "-i", studio.scratch.path("video.mp4"), "-c", "copy", "-metadata", label, studio.scratch.path("1.mp4"))
        #expect(refusal { try studio.join(["1.mp4"], to: "joined.mp4") }.contains("another release"))
        try studio.scratch.write(".a.mp4.resume", "curbside-frames 1 " + String(repeating: "0", count: 200))
        #expect(refusal { try studio.export("a.mp4") { $0.resumes = true } }.contains("another release"))
    }

    @Test func joinRefusesMissingRepeatedAndMismatchedParts() throws {
        let studio = try Studio(frames: 6)
        for (name, shard) in [("1.mkv", "1/2"), ("2.mkv", "2/2"), ("third.mkv", "2/3")] {
            try studio.export(name) { $0.shard = Shard(shard) }
        }
        try studio.export("blue.mkv", settings: ["driver.red.color=blue"]) { $0.shard = Shard("2/2") }
        try studio.export("later.mkv") { ($0.shard, $0.from) = (Shard("2/2"), .seconds(0.05)) }
        for (parts, words) in [
            (["1.mkv"], "2/2 is missing"), (["1.mkv", "2.mkv", "2.mkv"], "repeated"),
            (["1.mkv", "third.mkv"], "does not match"), (["1.mkv", "blue.mkv"], "does not match"),
            (["1.mkv", "later.mkv"], "does not match"),
            (["1.mkv", "video.mp4"], "not a part"),
        ] {
            #expect(refusal { try studio.join(parts, to: "joined.mkv") }.contains(words))
        }
        #expect(!studio.scratch.exists("joined.mkv"))
    }
}
