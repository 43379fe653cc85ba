import Platform
import Support
import TestSupport
import Testing
import Video

struct WritingTests {
    let scratch = Scratch()

    /// Writes the footage under the patches, and returns the file's path.
    private func write(
        _ files: [String], to name: String, codec: String? = nil, crf: Double = 0, patches: [OverlayPatch] = [],
        from first: Int = 0
    ) throws -> String {
        let (video, path) = (try VideoSource(files: files), scratch.path(name))
        let container = try #require(Container(path: name))
        let encoding = Encoding(codec: codec, crf: crf, preset: "ultrafast")
        let encoder = try VideoEncoder(source: video, size: nil, container: container, encoding: encoding)
        let journal = try PacketJournal(
            path: path + ".j", name: name, encoder: encoder, fingerprint: "", resumes: false)
        for frame in try video.allFrames()[first...] {
            try journal.add(ComposedPicture(frame, under: patches, as: encoder.format), at: frame.time)
        }
        var assembly = Assembly(path: path, name: name, container: container)
        assembly.origin = video.frameTimes[first]
        let audio = (video, assembly.origin..<video.duration)
        try journal.finish(as: assembly, end: video.duration, audio: audio, monitor: Monitor())
        return path
    }

    private func patch(_ rgba: [UInt8], x: Int = 8, width: Int = 16) -> OverlayPatch {
        let bytes = Array(repeatElement(rgba, count: width * 16).joined())
        return OverlayPatch(x: x, y: 8, image: RGBAImage(size: PixelSize(width: width, height: 16), bytes: bytes))
    }

    private func tags(of path: String, _ names: String) throws -> String {
        try run(["ffprobe", "-v", "error", "-show_entries", "stream=" + names, "-of", "csv=p=0", path]).output
    }

    private func samples(of path: String, _ layout: String) throws -> [UInt8] {
        try ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", layout, "-")
    }

    @Test(arguments: [
        ("64x32", "yuv420p", "-colorspace bt709 -color_range tv"), ("64x32", "yuvj420p", "-colorspace smpte170m"),
        ("63x33", "yuv444p", ""), ("64x32", "yuv420p", "-aspect 3:1"),
    ])
    func untouchedPixelsAndTheirTagsAreKept(size: String, layout: String, options: String) throws {
        let source = try scratch.clip("a.mp4", "testsrc=s=\(size):d=0.2", "-pix_fmt \(layout) " + options)
        let result = try write([source], to: "b.mp4", patches: [patch([0, 0, 0, 0])])
        #expect(try samples(of: result, layout) == samples(of: source, layout))
        let names = "width,height,sample_aspect_ratio,pix_fmt,color_range,color_space"
        #expect(try tags(of: result, names) == tags(of: source, names))
    }

    @Test(arguments: [("bt709", "tv", "yuv420p"), ("smpte170m", "pc", "yuvj420p")])
    func aPatchIsBlendedInTheFootagesOwnColours(matrix: String, range: String, layout: String) throws {
        let graph = "color=0x2060C0:s=64x32:d=0.04,format=rgb24,zscale=m=\(matrix):r=\(range),format=\(layout)"
        let source = try scratch.clip("a.mp4", graph, "-qp 0 -colorspace \(matrix) -color_range \(range)")
        let result = try write([source], to: "b.mp4", patches: [patch([100, 20, 0, 128])])
        let bytes = try ffmpeg(
            "-i", result, "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        let image = RGBAImage(size: PixelSize(width: 64, height: 32), bytes: bytes)
        #expect(largestDifference(image.rgb(16, 16), [100 + 16, 20 + 48, 96]) <= 2)
        #expect(largestDifference(image.rgb(40, 16), [0x20, 0x60, 0xC0]) <= 2)
    }

    /// The expected values come from BT.709's equations. The patches take whole runs, ragged ends and odd places.
    @Test(arguments: [(x: 2, y: 2, width: 70), (x: 30, y: 4, width: 98), (x: 5, y: 3, width: 41)], ["tv", "pc"])
    func everySampleOfAPatchIsBlended(place: (x: Int, y: Int, width: Int), range: String) throws {
        let layout = range == "pc" ? "yuvj420p" : "yuv420p"
        let options = "-qp 0 -pix_fmt \(layout) -colorspace bt709 -color_range \(range)"
        let source = try scratch.clip("a.mp4", "testsrc2=s=128x16:d=0.04", options)
        var random = SeededRandom(seed: 2)
        let pixels = (0..<place.width * 8).map { index -> [UInt8] in
            let alpha: UInt8 = [0, 255, .random(in: 0...255, using: &random)][index / 5 % 3]
            return (0..<3).map { _ in .random(in: 0...alpha, using: &random) } + [alpha]
        }
        let image = RGBAImage(size: PixelSize(width: place.width, height: 8), bytes: Array(pixels.joined()))
        let result = try write([source], to: "b.mp4", patches: [OverlayPatch(x: place.x, y: place.y, image: image)])

        /// Y', Pb, Pr and alpha, each over a span of 1.
        func overlay(_ x: Int, _ y: Int) -> SIMD4<Double> {
            guard (0..<place.width).contains(x - place.x), (0..<8).contains(y - place.y) else { return .zero }
            let rgba = pixels[(y - place.y) * place.width + x - place.x].map { Double($0) / 255 }
            let luma = 0.2126 * rgba[0] + 0.7152 * rgba[1] + 0.0722 * rgba[2]
            return [luma, (rgba[2] - luma) / 1.8556, (rgba[0] - luma) / 1.5748, rgba[3]]
        }
        let (black, spans) = range == "pc" ? (0.0, [255.0, 255, 255]) : (16.0, [219.0, 224, 224])
        let (before, after) = (try samples(of: source, layout), try samples(of: result, layout))
        let errors = before.indices.map { index -> Double in
            let plane = index < 2048 ? 0 : index < 2560 ? 1 : 2
            let (x, y) = (index % 64 * 2, index % 512 / 64 * 2)
            let block = overlay(x, y) + overlay(x + 1, y) + overlay(x, y + 1) + overlay(x + 1, y + 1)
            let (over, zero) = plane == 0 ? (overlay(index % 128, index / 128), black) : (block / 4, 128)
            let expected = zero + spans[plane] * over[plane] + (1 - over[3]) * (Double(before[index]) - zero)
            return abs(Double(after[index]) - expected.clamped(to: 0...255))
        }
        #expect(try #require(errors.max()) < 0.55)
    }

    @Test func aPatchIsSqueezedOntoWidePixels() throws {
        let source = try scratch.clip("a.mp4", "color=black:s=32x32:d=0.04,setsar=2")
        let result = try write([source], to: "b.mp4", patches: [patch([255, 255, 255, 255], x: 20, width: 24)])
        let row = try samples(of: result, "yuv420p")[(16 * 32)..<(17 * 32)]
        #expect(Array(row) == (0..<32).map { (10..<22).contains($0) ? 235 : 16 })
    }

    /// BT.2408 puts reference white at 75% of the HLG signal and 58% of the PQ one.
    @Test(arguments: [("arib-std-b67", 0.75), ("smpte2084", 0.58)])
    func hdrIsKeptWithWhiteAtReferenceLevelOrElseToneMapped(transfer: String, level: Double) throws {
        // The numbers are H.273's. Tags are set in the bitstream, which FFmpeg 5 and 7 treat alike.
        let marking =
            "matrix_coefficients=9:colour_primaries=9:transfer_characteristics=\(transfer == "smpte2084" ? 16 : 18)"
        let source = try scratch.clip(
            "a.mp4", "color=black:s=32x32:d=0.04,format=yuv420p10le", "-qp 0 -bsf:v h264_metadata=" + marking)
        let kept = try write([source], to: "b.mkv", codec: "ffv1", patches: [patch([255, 255, 255, 255])])
        let sample = try samples(of: kept, "yuv420p10le")[(2 * (16 * 32 + 16))...].prefix(2).map(Double.init)
        #expect(abs((sample[0] + 256 * sample[1] - 64) / 876 - level) < 0.003)
        #expect(try tags(of: kept, "color_transfer") == transfer + "\n")
        #expect(try tags(of: write([source], to: "c.mp4"), "pix_fmt,color_transfer") == "yuv420p,bt709\n")
    }

    /// Silence, then a tone from 1 s.
    private let beep = "-f lavfi -i aevalsrc=gte(t\\,1)*cos(2000*t):s=48000:d=1.5"

    /// When sound starts after silence, in seconds of the picture's time.
    private func onsets(in path: String) throws -> [Double] {
        let filter = "aresample=48000:async=1:min_hard_comp=0.002:first_pts=0"
        let bytes = try ffmpeg("-copyts", "-i", path, "-af", filter, "-ac", "1", "-f", "u8", "-")
        let loud = bytes.indices.filter { abs(Int(bytes[$0]) - 128) > 40 }
        return zip([-9999] + loud, loud).filter { $1 - $0 > 4800 }.map { Double($1) / 48000 }
    }

    @Test(arguments: [
        ("a.mp4", "aac", "b.mp4", "aac"), ("a.mp4", "aac", "b.mkv", "aac"), ("a.mp4", "aac", "b.webm", "opus"),
        ("a.mp4", "libopus", "b.mkv", "opus"),
        ("a.mov", "pcm_s16le", "b.mp4", "aac"), ("a.mov", "pcm_s16le", "b.mov", "pcm_s16le"),
    ])
    func audioStaysInStepAcrossACutAndChapters(name: String, codec: String, output: String, expected: String) throws {
        let source = try scratch.clip(name, "color=s=32x32:r=20:d=1.5", beep + " -c:a " + codec)
        let result = try write([source, source], to: output, from: 7)
        let times = try onsets(in: result)
        try #require(times.count == 2)
        #expect(abs(times[0] - 0.65) < 0.004, "\(times)")
        #expect(abs(times[1] - 2.15) < 0.012, "\(times)")
        #expect(try tags(of: result, "codec_name").hasSuffix("\n\(expected)\n"))
    }

    @Test func audioStaysInStepWhereTheClockStartsAgain() throws {
        _ = try scratch.clip("a.ts", "color=s=32x32:r=20:d=1.5", beep + " -c:a aac")
        let glued = try scratch.write("glued.ts", bytes: scratch.bytes("a.ts") + scratch.bytes("a.ts"))
        let times = try onsets(in: write([glued], to: "b.mp4", from: 7))
        try #require(times.count == 2)
        #expect(abs(times[0] - 0.65) < 0.004, "\(times)")
        #expect(abs(times[1] - 2.15) < 0.012, "\(times)")
    }

    @Test func audioGoesOnWhereItsRateAndChannelsChange() throws {
        _ = try scratch.clip("a.ts", "color=s=32x32:r=20:d=1.5", beep + " -c:a mp2 -ar 48000 -ac 1")
        _ = try scratch.clip("b.ts", "color=s=32x32:r=20:d=1.5", beep + " -c:a mp2 -ar 32000 -ac 2")
        let bytes = try scratch.bytes("a.ts") + scratch.bytes("b.ts")
        let times = try onsets(in: write([scratch.write("glued.ts", bytes: bytes)], to: "c.webm", crf: 10))
        try #require(times.count == 2)
        #expect(abs(times[1] - times[0] - 1.5) < 0.03, "\(times)")
    }

    @Test(arguments: [
        ("mjpeg", "mov"), ("mpeg4", "mp4"), ("hevc", "mp4"), ("libvpx", "webm"),
        ("libvpx-vp9", "webm"), ("libsvtav1", "mp4"), ("prores_ks", "mov"), ("png", "mov"), ("libx264rgb", "mkv"),
    ])
    func everyFamilyOfEncodersKeepsTheFramesAndTheirColour(codec: String, suffix: String) throws {
        let source = try scratch.clip("a.mp4", "color=0xC85A28:s=64x64:r=30000/1001:d=0.1", "-qp 0")
        let result = try write([source], to: "b." + suffix, codec: codec, crf: 10)
        let bytes = try ffmpeg(
            "-i", result, "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        #expect(bytes.count == 3 * 64 * 64 * 3)
        #expect(largestDifference(bytes.suffix(3).map(Int.init), [200, 90, 40]) <= 4)
    }

    @Test func anEncoderOrValueThatDoesNotSuitIsNamed() {
        for (encoding, container, words) in [
            (Encoding(codec: "libx246"), Container.mp4, "did you mean libx26"),
            (Encoding(codec: "libx264"), .webm, ".webm"),
            (Encoding(preset: "quick"), .mp4, "veryfast"), (Encoding(crf: 60), .mp4, "0 to 51"),
        ] {
            #expect(refusal { try encoding.check(for: container) }.contains(words))
        }
    }
}
