import CFFmpeg
import Foundation
import Platform
import Support

// Writes version 1 of Google's Spherical Video RFC, which is a `uuid` box of XML in the video's track.
extension Sphere {
    private static let boxIdentifier: [UInt8] = [
        0xFF, 0xCC, 0x82, 0x63, 0xF8, 0x55, 0x4A, 0x93, 0x88, 0x14, 0x58, 0x7A, 0x02, 0x52, 0x1F, 0xDD,
    ]
    /// The size in bytes of a box's header, which holds its length and name.
    private static let boxHead: Int64 = 8

    /// Marks a QuickTime file's first track as equirectangular. The file's `moov` box must come after the media data,
    /// so that no sample moves when the box grows. `name` is the file name that appears in messages.
    func tag(movieAt path: String, name: String) throws(Failure) {
        let file = try FileInput(FileVersion(path))
        guard let movie = try Box(file).boxes(at: "moov").first, let track = try movie.boxes(at: "trak").first else {
            throw Failure(name, "cannot be written: it has no video track to mark as a 360° one")
        }
        func bigEndian(_ length: Int64) -> [UInt8] { [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: length >> $0) } }
        let contents = Self.boxIdentifier + xml.utf8
        let added = bigEndian(Self.boxHead + Int64(contents.count)) + Array("uuid".utf8) + contents
        let rest = try file.bytes(at: track.end, count: Int(file.size - track.end))
        let lengths = [movie, track].map { box in
            (box.start - Self.boxHead, bigEndian(Self.boxHead + box.end - box.start + Int64(added.count)))
        }

        let descriptor = open(path.systemName, O_WRONLY | O_CLOEXEC)
        guard descriptor >= 0 else { throw Files.systemFailure(name, "cannot be written") }
        defer { close(descriptor) }
        for (offset, bytes) in [(track.end, added + rest)] + lengths {
            guard lseek(descriptor, off_t(offset), SEEK_SET) >= 0, Files.writeAll(bytes, to: descriptor) else {
                throw Files.systemFailure(name, "cannot be written")
            }
        }
    }

    private var xml: String {
        // FFmpeg stores the angles in degrees, as 16.16 fixed-point numbers.
        let angles = [("Heading", fields.yaw), ("Pitch", fields.pitch), ("Roll", fields.roll)].map {
            ("InitialView\($0)Degrees", (Double($1) / 65536).fixed(0))
        }
        let tags =
            [
                ("Spherical", "true"), ("Stitched", "true"), ("StitchingSoftware", "Curbside"),
                ("ProjectionType", "equirectangular"),
            ] + angles
        return #"<?xml version="1.0"?><rdf:SphericalVideo xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" "#
            + #"xmlns:GSpherical="http://ns.google.com/videos/1.0/spherical/">"#
            + tags.map { "<GSpherical:\($0)>\($1)</GSpherical:\($0)>" }.joined() + "</rdf:SphericalVideo>"
    }
}
