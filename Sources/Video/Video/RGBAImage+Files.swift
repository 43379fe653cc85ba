import CPictures
import Foundation
import Geometry
import Platform
import Support

extension RGBAImage {
    /// Decodes a PNG, JPEG, WebP, TIFF or BMP file's bytes to an upright picture with straight alpha. `name` is used in
    /// error messages.
    package init(decoding bytes: [UInt8], name: String) throws(Failure) {
        let still = try StillPicture(bytes: bytes, name: name)
        let size = still.orientation.applied(to: still.picture.size)
        self = VideoFrame(index: 0, time: .zero, size: size, picture: still.picture, orientation: still.orientation)
            .rgba(size: size)
    }

    package init(contentsOf path: String) throws(Failure) {
        try self.init(decoding: Files.read(path, limit: StillPicture.sizeLimit), name: path)
    }

    /// Encodes the picture as a PNG file. Its alpha must be straight, not premultiplied.
    package func png(keepsAlpha: Bool = true) throws(Failure) -> [UInt8] {
        try Self.png(size: size) { pix_encode_png(bytes, Int32(size.width), Int32(size.height), keepsAlpha, $0) }
    }

    /// Allocates a buffer for a PNG file and passes it to `encode`, which returns the file's length, or 0 on failure.
    static func png(size: PixelSize, encode: (UnsafeMutablePointer<UInt8>?) -> Int) throws(Failure) -> [UInt8] {
        let room = pix_png_bound(Int32(size.width), Int32(size.height))
        let file = [UInt8](unsafeUninitializedCapacity: room) { buffer, filled in filled = encode(buffer.baseAddress) }
        guard !file.isEmpty else { throw Failure("a picture of \(size) cannot be encoded as PNG") }
        return file
    }

    /// Encodes a JPEG file, with the time, position and heading from `tags` in its EXIF. `quality` is at most 100.
    package func jpeg(quality: Int = 92, tags: VideoTags? = nil) throws(Failure) -> [UInt8] {
        var (exifLength, length) = (0, 0)
        let exif = tags.flatMap { withUnsafePointer(to: PixExif($0)) { pix_write_exif($0, &exifLength) } }
        defer { free(exif) }
        let file = pix_encode_jpeg(
            bytes, Int32(size.width), Int32(size.height), Int32(quality), exif, exifLength, &length)
        guard let file else { throw Failure("a picture of \(size) cannot be encoded as JPEG") }
        defer { free(file) }
        return Array(UnsafeBufferPointer(start: file, count: length))
    }
}

extension PixExif {
    fileprivate init(_ tags: VideoTags) {
        self.init()
        (latitude, longitude) = (tags.position?.latitude ?? .nan, tags.position?.longitude ?? .nan)
        direction = tags.heading?.positive.degrees ?? .nan
        guard let iso = tags.creationTime?.description else { return }
        let date = iso.prefix(10).replacingOccurrences(of: "-", with: ":")
        Self.store(date + " " + iso.dropFirst(11).prefix(8), in: &time)
        Self.store(String(iso.dropFirst(20).dropLast()), in: &subseconds)
        Self.store("+00:00", in: &zone)
    }

    private static func store<Characters>(_ text: String, in characters: inout Characters) {
        withUnsafeMutableBytes(of: &characters) { $0.copyBytes(from: text.utf8.prefix($0.count - 1)) }
    }
}
