import Foundation
import Support
import TestSupport
import Testing

/// SDL's `disk` driver writes to a file all that a device would play.
@Suite(.serialized) struct WindowSoundTests {
    private let scratch = Scratch()

    /// The scene, with a sound that starts 1 s after the picture. Each sample is its own time in the video, in ms.
    private func arguments() throws -> [String] {
        let scene = try KerbScene.write(in: scratch)
        try ffmpeg(
            "-i", scratch.path("video.mp4"), "-itsoffset", "1", "-f", "lavfi", "-i",
            "aevalsrc='floor(1000+n/48)/32768':c=stereo:s=48000:d=7", "-c:v", "copy", "-c:a", "pcm_s16le",
            scratch.path("sound.mov"))
        return ["play", scene, "--video", scratch.path("sound.mov")]
    }

    private var played: Data { FileManager.default.contents(atPath: scratch.path("played.raw")) ?? Data() }

    /// The times that have been played, from a moment after now, once there is enough. The moment is for the sound
    /// that the device has taken but not yet written.
    private func heard(until isEnough: ([Int]) -> Bool) throws -> [Int] {
        var (offset, times) = (played.count / 4 * 4 + 16384, [Int]())
        let isReached = eventually {
            let bytes = played
            while offset + 4 <= bytes.count {
                times.append(Int(bytes[offset]) + Int(bytes[offset + 1]) << 8)
                offset += 4 * 48
            }
            return isEnough(times)
        }
        try #require(isReached)
        return times
    }

    @Test func theSoundIsThatOfTheFramesThatPlay() throws {
        let device = ["SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": scratch.path("played.raw")]
        let window = try OpenWindow(arguments(), environment: device)
        try window.wait("the sound") { $0.sounding == true }
        try window.pause()
        try window.press("Home", "shift+Right", "i", "Right", "Right", "Right", "Right", "o")
        try window.wait("the range") { $0.frame == 54 && $0.sounding == false }
        #expect(try heard { $0.count > 100 }.allSatisfy { $0 == 0 })

        // It goes on until the loop has been heard to start again.
        try window.press("space")
        let times = try heard { all in
            let sounding = all.filter { $0 > 0 }
            return zip(sounding, sounding.dropFirst()).contains { $1 < $0 - 100 }
        }
        #expect(times.filter { $0 != 0 && !(5000..<5500).contains($0) }.isEmpty)

        // With no range to loop in, the sound stops for no other reason.
        try window.press("Home", "x")
        try window.click("Mute")
        try window.wait("the silence") { $0.sounding == false && (1..<50).contains($0.wanted) }
        #expect(try heard { $0.count > 200 }.allSatisfy { $0 == 0 })
        try window.press("m")
        _ = try heard { $0.contains { $0 > 0 } }

        window.program.send(SIGTERM)
        #expect(try window.program.wait().status == 0)
    }

    @Test func withNoDeviceItPlaysSilently() throws {
        let window = try OpenWindow(arguments(), environment: ["SDL_AUDIODRIVER": "absent"])
        _ = try window.place(of: "No sound")
        try window.wait("play") { ($0.frame ?? 0) > 2 }
        #expect(window.state?.message == nil)
        #expect(window.program.errors.split(separator: "\n").allSatisfy { $0.hasPrefix("note: ") })
    }
}
