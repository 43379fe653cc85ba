import Foundation
import Models
import Support
import TestSupport
import Testing

/// Compares a picture with Tests/Fixtures/golden/NAME.png. `CURBSIDE_RENEW_GOLDEN=1` writes that file first.
func expectGolden(_ name: String, _ picture: RGBAImage, sourceLocation: SourceLocation = #_sourceLocation) throws {
    let path = Repository.path("Tests/Fixtures/golden/\(name).png")
    if ProcessInfo.processInfo.environment["CURBSIDE_RENEW_GOLDEN"] == "1" { try picture.save(as: path) }
    let golden = try Texture.read(path)
    try #require(golden.size == picture.size, sourceLocation: sourceLocation)

    // Another version of Mesa or Cairo may round otherwise, and move an edge by a sample.
    var (total, large) = (0, 0)
    for (a, b) in zip(golden.bytes, picture.bytes) where a != b {
        let gap = abs(Int(a) - Int(b))
        total += gap
        if gap > 32 { large += 1 }
    }
    guard total > picture.bytes.count / 16 || large > picture.bytes.count / 5000 else { return }
    let drawn = Repository.path(".build/golden-\(name).png")
    try picture.save(as: drawn)
    Issue.record(
        "\(drawn) differs from \(path): \(large) values by much, \(total) in all", sourceLocation: sourceLocation)
}

extension RGBAImage {
    /// A sky that pales towards the horizon, over a plain road.
    static func street(_ size: PixelSize, sky: Color, haze: Color, road: Color) -> RGBAImage {
        let rows = (0..<size.height).map { row -> [UInt8] in
            let down = 2 * Double(row) / Double(size.height)
            let color = zip(sky.bytes, haze.bytes).map { Int(Double($0).mixed(with: Double($1), down)) }
            return (down < 1 ? color : road.bytes).map(UInt8.init) + [255]
        }
        var bytes: [UInt8] = []
        for var row in rows {
            while row.count < size.width * 4 { row += row }
            bytes += row.prefix(size.width * 4)
        }
        return RGBAImage(size: size, bytes: bytes)
    }

    fileprivate func save(as path: String) throws {
        let scratch = Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let raw = try scratch.write("picture", bytes: bytes)
        try ffmpeg("-f", "rawvideo", "-pix_fmt", "rgba", "-s", "\(size)", "-i", raw, "-pix_fmt", "rgb24", path)
    }
}
