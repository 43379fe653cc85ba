import Foundation
import Geometry
import Support
import TestSupport
import Testing
import Video

struct PictureTests {
    let scratch = Scratch()

    /// Red at the top left and lime at the top right, on blue: every turn of it differs.
    private let corners = "color=blue:s=64x32:d=0.04,drawbox=0:0:16:16:red:fill,drawbox=48:0:16:16:lime:fill"

    private func firstImage(_ path: String) throws -> RGBAImage {
        let video = try VideoSource(files: [path])
        return try video.reader().frame(at: 0).rgba(size: video.size)
    }

    /// The strongest channel at each corner, clockwise from the top left.
    private func cornerNames(_ image: RGBAImage) -> String {
        let (right, bottom) = (image.size.width - 3, image.size.height - 3)
        let colors = [(2, 2), (right, 2), (right, bottom), (2, bottom)].map(image.rgb)
        return colors.map { $0[0] > 200 ? "R" : $0[1] > 200 ? "G" : "B" }.joined()
    }

    @Test(arguments: [
        ([0, 1, -1, 0], "BRGB", 32), ([-1, 0, 0, -1], "BBRG", 64), ([0, -1, 1, 0], "GBBR", 32),
        ([-1, 0, 0, 1], "GRBB", 64), ([0, 1, 1, 0], "RBBG", 32),
    ])
    func aDisplayMatrixIsApplied(matrix: [Int32], expected: String, width: Int) throws {
        _ = try scratch.clip("a.mp4", corners)
        var file = try scratch.bytes("a.mp4")
        let start = try #require(file.firstRange(of: Array("tkhd".utf8))).upperBound + 40
        for (cell, value) in zip([0, 1, 3, 4], matrix) {
            withUnsafeBytes(of: (value << 16).bigEndian) {
                file[(start + 4 * cell)..<(start + 4 * cell + 4)] = .init($0)
            }
        }
        let image = try firstImage(scratch.write("turned.mp4", bytes: file))
        #expect(cornerNames(image) == expected)
        #expect(image.size.width == width)
    }

    @Test(arguments: zip(1...8, ["RGBB", "GRBB", "BBRG", "BBGR", "RBBG", "BRGB", "BGRB", "GBBR"]))
    func exifOrientationIsApplied(value: Int, expected: String) throws {
        var file = try RGBAImage(contentsOf: scratch.clip("a.png", corners)).jpeg()
        let tiff: [UInt8] = [
            77, 77, 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, UInt8(value), 0, 0, 0, 0, 0, 0,
        ]
        file.insert(contentsOf: [0xFF, 0xE1, 0, 34] + Array("Exif\0\0".utf8) + tiff, at: 2)
        #expect(cornerNames(try firstImage(scratch.write("a.jpg", bytes: file))) == expected)
    }

    @Test(arguments: [
        ("bt709", "tv", "yuv420p", "34x18"), ("bt709", "pc", "yuvj420p", "34x18"),
        ("smpte170m", "tv", "yuv422p", "34x18"),
        ("smpte170m", "pc", "yuvj444p", "33x17"), ("bt709", "tv", "yuv420p10le", "34x18"),
    ])
    func coloursAreReadByTheirTags(matrix: String, range: String, layout: String, size: String) throws {
        let graph = "color=0xC85A28:s=\(size):d=0.04,format=rgb24,zscale=m=\(matrix):r=\(range),format=\(layout)"
        let path = try scratch.clip("a.mp4", graph, "-qp 0 -colorspace \(matrix) -color_range \(range)")
        let frame = try VideoSource(files: [path]).reader().frame(at: 0)
        #expect(frame.size.description == size)
        #expect(largestDifference(frame.rgba(size: frame.size).rgb(32, 16), [200, 90, 40]) <= 2)
        #expect(largestDifference(frame.rgba(size: PixelSize(width: 7, height: 5)).rgb(6, 4), [200, 90, 40]) <= 2)
        #expect(largestDifference(frame.meanColor.bytes, [200, 90, 40]) <= 2)
    }

    /// BT.2408 puts an 18% grey card at 38% of the HLG and PQ signals, and sRGB puts it near 118. Its light is 26 of
    /// reference white's 203 cd/m², which is sRGB 100.
    @Test(arguments: ["arib-std-b67", "smpte2084"])
    func hdrIsToneMapped(transfer: String) throws {
        let graph = "color=s=16x16:d=0.04,format=yuv420p10le,geq=lum=64+0.38*876:cb=512:cr=512"
        let path = try scratch.clip(
            "a.mp4", graph,
            "-qp 0 -bsf:v h264_metadata=matrix_coefficients=9:transfer_characteristics=\(transfer == "smpte2084" ? 16 : 18)"
        )
        #expect(largestDifference(try firstImage(path).rgb(8, 8), [100, 100, 100]) <= 3)
    }

    @Test func widePixelsBecomeSquare() throws {
        let image = try firstImage(scratch.clip("a.mp4", corners + ",setsar=3/2"))
        #expect(image.size == PixelSize(width: 96, height: 32))
        #expect(image.rgb(20, 4)[0] > 200)
        #expect(image.rgb(28, 4)[2] > 200)
    }

    @Test func theProbeTakesEveryEighthPixel() throws {
        let graph = "color=s=64x64:d=0.04,format=yuv420p,geq=lum='if(mod(X,8)+mod(Y,8),16,235)':cb=128:cr=128"
        let video = try VideoSource(files: [scratch.clip("a.mp4", graph, "-qp 0")])
        #expect(try video.reader().frame(at: 0).meanColor == .white)
    }

    @Test func aPhotographTellsItsTimePlaceAndLens() throws {
        let path = try scratch.clip("a.jpg", "color=s=96x64:d=0.04")
        let tags = [
            "DateTimeOriginal=2024:05:01 14:00:00", "SubSecTimeOriginal=25", "GPSDateStamp=2024:05:01",
            "GPSTimeStamp=11:59:57", "GPSLatitude=33.5", "GPSLatitudeRef=S", "GPSLongitude=70.25", "GPSLongitudeRef=W",
            "GPSImgDirection=271.5", "FocalLengthIn35mmFormat=18",
        ]
        try run(["exiftool", "-overwrite_original"] + tags.map { "-" + $0 } + [path])
        let video = try VideoSource(files: [path])
        #expect(video.kind == .photograph)
        #expect(video.frameTimes == [.zero])
        #expect(video.tags.creationTime?.description == "2024-05-01T12:00:00.250Z")
        #expect(video.tags.position == Coordinate(latitude: -33.5, longitude: -70.25))
        #expect(video.tags.heading == .degrees(271.5))
        #expect(abs(try #require(video.tags.fieldOfView).degrees - 90) < 1e-6)
    }

    /// Bands of noise, of nothing and of grain are each packed in their own way. The heights leave last blocks of
    /// every length modulo three.
    @Test(arguments: [true, false], [(1, 1), (37, 41), (200, 172), (200, 173), (200, 174)])
    func aPNGHoldsExactlyItsPixels(keepsAlpha: Bool, size: (width: Int, height: Int)) throws {
        var random = SeededRandom(seed: 1)
        let bytes = (0..<size.width * size.height * 4).map { index in
            UInt8.random(in: 0...[255, 0, 6, 6][index / (size.width * 4 * 48)], using: &random)
        }
        let image = RGBAImage(size: PixelSize(width: size.width, height: size.height), bytes: bytes)
        let file = try image.png(keepsAlpha: keepsAlpha)
        #expect(size.height < 100 || file.count < bytes.count * 6 / 10)
        let path = try scratch.write("a.png", bytes: file)
        let expected = bytes.enumerated().map { keepsAlpha || $0 % 4 < 3 ? $1 : 255 }
        #expect(
            try ffmpeg("-err_detect", "crccheck+explode", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba", "-")
                == expected)
        #expect(try RGBAImage(decoding: file, name: "a.png").bytes == expected)
    }

    /// ISA-L can pack bytes otherwise at about one address in 8,000. The spacers, which are never touched, move it along.
    @Test func aPNGsBytesDoNotDependOnWhereItIsMade() throws {
        let bytes = (0..<160 * 90 * 4).map { (index: Int) -> UInt8 in
            let (row, column) = index.quotientAndRemainder(dividingBy: 640)
            guard row % 48 > 40, column < 240 else { return 90 }
            return UInt8(truncatingIfNeeded: index * index / 7)
        }
        let image = RGBAImage(size: PixelSize(width: 160, height: 90), bytes: bytes)
        var spacers: [UnsafeMutableRawPointer?] = []
        defer { spacers.forEach(free) }
        let files = try (0..<16_000).reduce(into: Set<[UInt8]>()) { files, _ in
            spacers.append(malloc(1 << 16))
            files.insert(try image.png(keepsAlpha: false))
        }
        #expect(files.count == 1)
    }

    @Test(arguments: ["yuv420p", "yuv444p10le", "gbrp"])
    func aFramesPNGIsItsPictureUnderThePatches(layout: String) throws {
        let path = try scratch.clip("a.mkv", "testsrc2=s=70x38:d=0.04,format=\(layout)", "-c:v ffv1")
        let frame = try VideoSource(files: [path]).reader().frame(at: 0)
        func patch(x: Int, y: Int, _ pixel: [UInt8]) -> OverlayPatch {
            let bytes = Array(repeatElement(pixel, count: 20 * 8).joined())
            return OverlayPatch(x: x, y: y, image: RGBAImage(size: PixelSize(width: 20, height: 8), bytes: bytes))
        }
        let patches = [patch(x: 0, y: 0, [9, 99, 199, 255]), patch(x: 50, y: 30, [50, 0, 20, 51])]
        let saved = try RGBAImage(decoding: frame.png(size: frame.size, under: patches), name: "a.png")
        let bare = frame.rgba(size: frame.size)
        #expect(saved.rgb(19, 7) == [9, 99, 199])
        #expect(saved.rgb(20, 7) == bare.rgb(20, 7))
        let blended = zip(bare.rgb(69, 37), [50.0, 0, 20]).map { Int((0.8 * Double($0) + $1).rounded()) }
        #expect(largestDifference(saved.rgb(69, 37), blended) <= 1)
        #expect(saved == frame.rgba(size: frame.size, under: patches))
    }
}
