import CFFmpeg
import CPictures
import Platform
import Support

/// A decoded picture file, with its EXIF tags.
struct StillPicture {
    static let sizeLimit = 512 << 20

    let picture: RawFrame
    let exif: PixExif

    var orientation: Orientation { Orientation(exif: Int(exif.orientation)) }

    init(path: String) throws(Failure) { try self.init(bytes: Files.read(path, limit: Self.sizeLimit), name: path) }

    init(bytes: [UInt8], name: String) throws(Failure) {
        guard let codec = Self.codec(of: bytes), bytes.count <= Self.sizeLimit else {
            throw Failure(name, "this is not a PNG, JPEG, WebP, TIFF or BMP picture; convert it to one")
        }
        let decoder = try Decoder(codec: codec, name: name, pace: .latency)
        let packet = Packet()
        try FFmpeg.check(av_new_packet(packet.pointer, Int32(bytes.count)), name, "cannot be decoded")
        packet.pointer.pointee.data.update(from: bytes, count: bytes.count)
        decoder.send(packet)
        guard let picture = decoder.receive() else {
            let cause = FFmpeg.loggedError().map { " (\($0))" } ?? ""
            let limit = "\(PictureLimits.pixels / 1_000_000) megapixels"
            throw Failure(name, "the picture is damaged, or is over the limit of \(limit)\(cause); save it again")
        }
        try PictureLimits.require(picture.size, of: name)
        (self.picture, exif) = (picture, Self.exif(in: bytes))
    }

    /// Whether the file is a still picture, judged by its first bytes. A raw Motion JPEG video begins with the same
    /// bytes as a JPEG picture, so files with a Motion JPEG extension are excluded.
    static func isPicture(_ path: String) throws(Failure) -> Bool {
        let start = try FileInput(FileVersion(path)).bytes(at: 0, count: 16)
        if ["heic", "heix", "mif1"].contains(String(decoding: start.dropFirst(8).prefix(4), as: UTF8.self)) {
            throw Failure(path, "HEIC pictures cannot be read; convert it to JPEG, as `heif-convert` does")
        }
        return codec(of: start) != nil && !["mjpg", "mjpeg"].contains(Paths.suffix(of: path))
    }

    private static func codec(of bytes: [UInt8]) -> AVCodecID? {
        if bytes.starts(with: [0xFF, 0xD8, 0xFF]) { return AV_CODEC_ID_MJPEG }
        if bytes.starts(with: [0x89] + "PNG".utf8) { return AV_CODEC_ID_PNG }
        if bytes.starts(with: "RIFF".utf8), bytes.dropFirst(8).starts(with: "WEBP".utf8) { return AV_CODEC_ID_WEBP }
        if bytes.starts(with: "II*\0".utf8) || bytes.starts(with: "MM\0*".utf8) { return AV_CODEC_ID_TIFF }
        if bytes.starts(with: "BM".utf8), bytes.dropFirst(6).starts(with: [0, 0, 0, 0]) { return AV_CODEC_ID_BMP }
        return nil
    }

    /// Reads the EXIF tags from a picture file's bytes. The bytes may be just the start of the file.
    static func exif(in bytes: [UInt8]) -> PixExif {
        let block: ArraySlice<UInt8>
        switch codec(of: bytes) {
        case AV_CODEC_ID_PNG: block = chunk("eXIf", in: bytes, isRIFF: false)
        case AV_CODEC_ID_WEBP: block = chunk("EXIF", in: bytes, isRIFF: true)
        case AV_CODEC_ID_TIFF: block = bytes.prefix(0xFFF0)
        default: return pix_read_exif(bytes, bytes.count)
        }
        let marker = Array("Exif\0\0".utf8)
        let marked = (block.starts(with: marker) ? [] : marker) + block
        return pix_read_exif(marked, marked.count)
    }

    /// Finds a chunk's data by its name. A PNG chunk is a big-endian length, a name, data and a checksum. A RIFF chunk
    /// is a name, a little-endian length and padded data.
    private static func chunk(_ name: String, in bytes: [UInt8], isRIFF: Bool) -> ArraySlice<UInt8> {
        var rest = bytes.dropFirst(isRIFF ? 12 : 8)
        while rest.count >= 8 {
            let (first, second) = (Array(rest.prefix(4)), Array(rest.dropFirst(4).prefix(4)))
            let length = Int(bigEndian: isRIFF ? second.reversed() : first)
            if (isRIFF ? first : second).elementsEqual(name.utf8) { return rest.dropFirst(8).prefix(length) }
            rest = rest.dropFirst(8 + length + (isRIFF ? length & 1 : 4))
        }
        return []
    }
}

extension Int {
    init(bigEndian bytes: [UInt8]) { self = bytes.reduce(0) { $0 << 8 | Int($1) } }
}
