import Geometry
import Planning
import Renderer
import Support
import Testing

struct RibbonTests {
    private let stage = Stage(width: 60, height: 40)

    private func picture(_ ends: [(Vector2, Vector2)], opacities: [Double]? = nil) throws -> RGBAImage {
        var plan = stage.plan()
        let ribs = ends.enumerated().map { Ribbon.Rib(left: $1.0, right: $1.1, opacity: opacities?[$0] ?? 1) }
        plan.trails = [Ribbon(ribs, color: try #require(Color("#ff8000")))]
        return try stage.withRenderer { try $0.picture(of: plan) }
    }

    private func area(_ picture: RGBAImage) -> Double {
        Double(picture.pixels(over: 0).reduce(0) { $0 + picture[$1][3] }) / 255
    }

    /// The last two run off the picture, on all four sides between them.
    @Test(arguments: [Vector2(0, 0), Vector2(0.37, 0.81), Vector2(-19.5, -12.25), Vector2(22.1, 13)])
    func coversWhatCairoFillsOfItsOutline(shift: Vector2) throws {
        let left = [Vector2(8, 35), Vector2(12.3, 20.6), Vector2(25, 9.2), Vector2(50, 4)].map { $0 + shift }
        let right = [Vector2(30, 36.5), Vector2(27.7, 25), Vector2(33, 14.4), Vector2(50.5, 5.5)].map { $0 + shift }
        let drawn = try picture(Array(zip(left, right)))
        let outline = FlatShape.polygon(left + right.reversed(), fill: Color("#ff8000"))
        #expect(area(drawn) > 50)
        // Cairo samples 15 rows in a pixel, and so is itself off by up to a fifteenth.
        #expect(drawn.differences(from: FlatPainter().picture(of: [outline], size: drawn.size), over: 17).isEmpty)
    }

    @Test func piecesMeetWithoutASeam() throws {
        let ends = stride(from: 5.0, through: 35, by: 0.3).map { (Vector2(10, $0), Vector2(50, $0 + 2)) }
        let drawn = try picture(ends, opacities: ends.map { _ in 0.4 })
        #expect((8..<34).allSatisfy { y in (11..<49).allSatisfy { drawn[Vector2(Double($0), Double(y))][3] == 102 } })
    }

    @Test func aRibsOpacityHoldsAsFarAsTheNext() throws {
        let drawn = try picture([5.0, 20, 35].map { (Vector2(10, $0), Vector2(50, $0)) }, opacities: [1, 0.2, 0])
        #expect(drawn[Vector2(30, 19)] == [255, 128, 0, 255])
        #expect(drawn[Vector2(30, 20)] == [51, 26, 0, 51])
        #expect(abs(area(drawn) - 40 * 15 * 1.2) < 0.01)
    }

    @Test func aRibbonThatTurnsBackOverItselfAddsUp() throws {
        let ends = [5.0, 35, 20].map { (Vector2(10, $0), Vector2(50, $0)) }
        let drawn = try picture(ends, opacities: [0.2, 0.2, 0.2])
        #expect(drawn[Vector2(30, 10)][3] == 51)
        #expect(drawn[Vector2(30, 30)][3] == 102)
    }

    @Test func endsFarOutsideThePictureDoNoHarm() throws {
        let drawn = try picture([(Vector2(-1e12, 10), Vector2(-1e12, 20)), (Vector2(1e12, 10), Vector2(1e12, 20))])
        #expect(abs(area(drawn) - 60 * 10) < 1)
    }
}
