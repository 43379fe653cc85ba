import Foundation
import Geometry
import LogFormats
import Platform
import Support
import TestSupport
import Testing

/// The tags take a pixel to its ray. The lens must take that ray back to the pixel.
struct GoProLensTests {
    private static let curve = [0, 1.83, 0.05, -0.42, 0.31, -0.05, 0]
    private static let zoom = 0.66

    private func lens(_ tags: [[UInt8]], width: Int = 1920, height: Int = 1080) -> Lens? {
        let header = GPMF.list("DEVC", [GPMF.floats("POLY", Self.curve), GPMF.floats("ZMPL", [Self.zoom])] + tags)
        let track = DataTrack(tag: "gpmd", packets: [], header: header)
        let stated = Telemetry(track, name: "clip")?.camera?.lens(for: PixelSize(width: width, height: height))
        return stated?.basis == .shape ? stated?.lens : nil
    }

    private func stretch(from aspect: Double, across: [Double], down: [Double]) -> [[UInt8]] {
        [
            GPMF.floats("ARUW", [aspect]), GPMF.floats("ARWA", [16.0 / 9]), GPMF.floats("MAPX", across),
            GPMF.floats("MAPY", down),
        ]
    }

    /// The worst miss in pixels, either way. `source` takes the frame's x and y, from -0.5 to 0.5, to the lens's.
    private func miss(of lens: Lens?, aspect: Double, isTurned: Bool = false, source: (Double, Double) -> Vector2)
        throws -> Double
    {
        let lens = try #require(lens)
        var worst = 0.0
        for index in 0..<144 {
            let (x, y) = (Double(index % 12) / 11 - 0.5, Double(index / 12) / 11 - 0.5)
            var place = Vector2(source(x, y).x * 1920, source(x, y).y * 1920 / aspect)
            var pixel = Vector2(959.5 + 1920 * x, 539.5 + 1080 * y)
            if isTurned { (place, pixel) = (Vector2(place.y, place.x), Vector2(pixel.y, pixel.x)) }
            let radius = Self.zoom * place.length / hypot(960, 540)
            let angle = Self.curve.enumerated().map { $1 * pow(radius, Double($0)) }.reduce(0, +)
            let ray = Vector3(place.normalized * sin(angle), cos(angle))
            let drawn = try #require(lens.project(ray))
            worst = max(worst, (drawn - pixel).length, (lens.ray(through: pixel) - ray).length * lens.focal.x)
        }
        return worst
    }

    @Test func wideFollowsItsCurve() throws {
        let lens = lens(stretch(from: 16.0 / 9, across: [1], down: [1]))
        #expect(lens?.stretch == nil)
        #expect(try miss(of: lens, aspect: 16.0 / 9, source: Vector2.init) < 0.5)
    }

    @Test(arguments: [false, true]) func superViewIsStretched(isTurned: Bool) throws {
        let tags = stretch(from: 4.0 / 3, across: [1.21, -1.28, 1.78], down: [0.94, 0.45, -0.77, -0.36, 1.16, 0.35])
        let lens = isTurned ? lens(tags, width: 1080, height: 1920) : lens(tags)
        let miss = try miss(of: lens, aspect: 4.0 / 3, isTurned: isTurned) { x, y in
            let across: [Double] = [1.21 * x, -1.28 * pow(x, 3), 1.78 * pow(x, 5)]
            let own: [Double] = [0.94 * y, 0.45 * pow(y, 3), -0.77 * pow(y, 5)]
            let crossed: [Double] = [-0.36 * y * pow(x, 2), 1.16 * pow(y, 3) * pow(x, 2), 0.35 * y * pow(x, 4)]
            return Vector2(across.reduce(0, +), (own + crossed).reduce(0, +))
        }
        #expect(miss < 0.7)
    }

    @Test(arguments: [false, true]) func hyperViewHasOtherTerms(areNamed: Bool) throws {
        let across = [1.5805, -8.1669, 74.52, -451.5, 1551.29, -2735.54, 1923.16, -0.1086]
        let names = GPMF.item("MYCF", "c", size: 4, Array("y1\0\0y3\0\0y1x2y1x4".utf8))
        let lens = lens(
            stretch(from: 8.0 / 7, across: across, down: [1.02, -0.1, -0.26, 0.3]) + (areNamed ? [names] : []))
        let miss = try miss(of: lens, aspect: 8.0 / 7) { x, y in
            let odd: [Double] = (0..<7).map { across[$0] * pow(x, Double(2 * $0 + 1)) }
            let down: [Double] = [1.02 * y, -0.1 * pow(y, 3), -0.26 * y * pow(x, 2), 0.3 * y * pow(x, 4)]
            return Vector2(odd.reduce(across[7] * x * y * y, +), down.reduce(0, +))
        }
        #expect(miss < 1)
    }

    @Test(arguments: [[1.2, -9], [.nan], [0], [1.2, 1e30]]) func aStretchThatFoldsIsNoLens(across: [Double]) {
        #expect(lens(stretch(from: 4.0 / 3, across: across, down: [1])) == nil)
    }
}
