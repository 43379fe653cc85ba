import Foundation
import Models
import Planning
import Support
import TestSupport
import Testing

/// Compares a picture with Tests/Fixtures/golden/NAME.png. `CURBSIDE_RENEW_GOLDEN=1` writes that file first.
func expectGolden(
    _ name: String, _ stage: Stage, footage: Color, lighting: Lighting, over street: RGBAImage,
    sourceLocation: SourceLocation = #_sourceLocation
) throws {
    let picture = try stage.picture(of: lighting.applied(to: stage.plan(footage: footage)), over: street)
    let path = Repository.path("Tests/Fixtures/golden/\(name).png")
    if ProcessInfo.processInfo.environment["CURBSIDE_RENEW_GOLDEN"] == "1" { try picture.save(as: path) }
    let golden = try Texture.read(path)
    try #require(golden.size == picture.size, sourceLocation: sourceLocation)

    // Each release of the font spaces its letters a little otherwise, so a text is compared by its mean brightness.
    var compared = picture
    for area in stage.plan(at: 0, footage: footage).hud.flatMap(\.textAreas) {
        let (width, height) = (picture.size.width, picture.size.height)
        let columns = (Int(area.x)..<Int(area.right) + 1).clamped(to: 0..<width)
        let rows = (Int(area.y)..<Int(area.bottom) + 1).clamped(to: 0..<height)
        let places = rows.flatMap { (4 * ($0 * width + columns.lowerBound))..<(4 * ($0 * width + columns.upperBound)) }
        let drift = places.reduce(0) { $0 + Int(picture.bytes[$1]) - Int(golden.bytes[$1]) }
        if abs(drift) <= 2 * places.count { for place in places { compared.bytes[place] = golden.bytes[place] } }
    }

    // Another version of Mesa or Cairo may round otherwise, and one of meshoptimizer keep other triangles of a car.
    var (total, large) = (0, 0)
    for (a, b) in zip(golden.bytes, compared.bytes) where a != b {
        let gap = abs(Int(a) - Int(b))
        total += gap
        if gap > 32 { large += 1 }
    }
    guard total > picture.bytes.count / 8 || large > picture.bytes.count / 2500 else { return }
    let drawn = Repository.path(".build/golden-\(name).png")
    try picture.save(as: drawn)
    Issue.record(
        "\(drawn) differs from \(path): \(large) values by much, \(total) in all", sourceLocation: sourceLocation)
}

extension FlatShape {
    fileprivate var textAreas: [Rect] {
        switch self {
        case .text(let text): [text.bounds].compactMap { $0 }
        case .group(let shapes, _, _, _): shapes.flatMap(\.textAreas)
        case .stamp(let shape, let place): shape.textAreas.map { $0.moved(by: place) }
        default: []
        }
    }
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

    func save(as path: String) throws {
        let scratch = Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let raw = try scratch.write("picture", bytes: bytes)
        try ffmpeg("-f", "rawvideo", "-pix_fmt", "rgba", "-s", "\(size)", "-i", raw, "-pix_fmt", "rgb24", path)
    }
}
