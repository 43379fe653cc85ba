import Support
import TestSupport
import Testing
import Video

struct SoundTests {
    private let scratch = Scratch()

    /// Five seconds of picture, and a sound that starts `delay` seconds after it. The sound is silent but for two tones
    /// of 50 ms, which begin 0.5 s and 3 s into it.
    private func clip(_ name: String, _ options: String, rate: Int = 48000, delay: Double = 0, lasting: Int = 4) throws
        -> String
    {
        let tones = "0.5*cos(2*PI*1000*t)*(between(t,0.5,0.55)+between(t,3,3.05)+between(t,5.2,5.25))"
        let sound = "-itsoffset \(delay) -f lavfi -i aevalsrc='\(tones)':s=\(rate):d=\(lasting)"
        return try scratch.clip(name, "color=s=32x32:r=10:d=5", "\(sound) -g 10 \(options)")
    }

    /// The times at which a tone begins, in seconds, read in small steps as a player does.
    private func onsets(_ reader: SoundReader, from: Double, to: Double) throws -> [Double] {
        var (found, lastLoud) = ([Double](), Int.min / 2)
        for start in stride(from: Int(from * 48000), to: Int(to * 48000), by: 4000) {
            let samples = try reader.samples(in: start..<start + 4000)
            for pair in stride(from: 0, to: 4000, by: 5) where abs(Int(samples[2 * pair + 1])) > 3000 {
                if start + pair - lastLoud > 4800 { found.append(Double(start + pair) / 48000) }
                lastLoud = start + pair
            }
        }
        return found
    }

    private func areClose(_ found: [Double], _ wanted: [Double]) -> Bool {
        found.count == wanted.count && zip(found, wanted).allSatisfy { abs($0 - $1) < 0.004 }
    }

    @Test(arguments: [
        ("aac.mp4", "-c:a aac", 44100, 0.0), ("late.mp4", "-c:a aac -ac 6", 48000, 0.7),
        ("pcm.mov", "-c:a pcm_s24le", 8000, 0.7), ("flac.mkv", "-c:a flac -ac 2", 96000, 0.7),
        ("aac.ts", "-c:a aac", 48000, 0.7),
    ])
    func soundKeepsToThePicturesClockAfterAnySeek(name: String, options: String, rate: Int, delay: Double) throws {
        let reader = try #require(SoundReader(VideoSource(files: [clip(name, options, rate: rate, delay: delay)])))
        for (from, to, tones) in [(2.9, 4.5, [3.0]), (0, 6, [0.5, 3]), (2.5, 4, [3]), (0.3, 2, [0.5])] {
            let found = try onsets(reader, from: from + (from > 0 ? delay : 0), to: to)
            #expect(areClose(found, tones.map { $0 + delay }), "from \(from): \(found)")
        }
    }

    @Test func gluedFilesKeepTheirSoundInStep() throws {
        _ = try clip("part.ts", "-c:a aac", delay: 0.7)
        let part = try scratch.bytes("part.ts")
        let video = try VideoSource(files: [scratch.write("glued.ts", bytes: part + part + part)])
        let reader = try #require(SoundReader(video))
        for (from, to, tones) in [(6.0, 7.0, [6.2]), (11, 15, [11.2, 13.7]), (0, 10, [1.2, 3.7, 6.2, 8.7])] {
            let found = try onsets(reader, from: from, to: to)
            #expect(areClose(found, tones), "from \(from): \(found)")
        }
    }

    @Test func eachClipsSoundStartsAndEndsWithItsPicture() throws {
        let silent = try scratch.clip("silent.mp4", "color=s=32x32:r=10:d=1")
        let files = [
            silent, try clip("long.mp4", "-c:a aac", lasting: 6), try clip("other.mkv", "-c:a flac", rate: 32000),
        ]
        let reader = try #require(SoundReader(VideoSource(files: files)))
        let found = try onsets(reader, from: 0, to: 12)
        #expect(areClose(found, [1.5, 4, 6.5, 9]), "\(found)")
        #expect(try SoundReader(VideoSource(files: [silent])) == nil)
    }
}
