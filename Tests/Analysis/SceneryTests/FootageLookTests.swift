import Foundation
import Scenery
import Support
import TestSupport
import Testing

struct FootageLookTests {
    private static func thumbnail(_ color: (_ column: Int, _ row: Int) -> [UInt8]) -> RGBAImage {
        var bytes: [UInt8] = []
        for row in 0..<96 { for column in 0..<160 { bytes += color(column, row) + [255] } }
        return RGBAImage(size: PixelSize(width: 160, height: 96), bytes: bytes)
    }

    @Test(arguments: [(0.4, 0.0), (1.5, 0), (0.4, 5)])
    func blurAndGrainAreMeasured(blur: Double, grain: Double) {
        // Bars 40 px wide, whose edges are a Gaussian's integral.
        var random = SeededRandom(seed: 2)
        let bytes = (0..<320 * 100).map { index in
            let fromEdge = abs(Double(index % 80) - 40.3) - 20
            return UInt8(
                (128 + 70 * erf(fromEdge / blur / 2.0.squareRoot()) + (grain > 0 ? random.normal(grain) : 0)).rounded())
        }
        let look = FootageLook(
            meanColor: .black, thumbnail: Self.thumbnail { _, _ in [9, 9, 9] },
            luma: GreyImage(size: PixelSize(width: 320, height: 100), bytes: bytes))
        #expect(abs(look.blur - (blur > 1 ? blur : 0)) < 0.2)
        #expect(abs(look.grain - grain) < 0.4)
        #expect(abs(look.black.y * 255 - 9) < 0.01)
    }

    @Test func aBlueSkyOrHardShadowsMeanSun() {
        func sunniness(_ color: (Int, Int) -> [UInt8]) -> Double {
            FootageLook(
                meanColor: .black, thumbnail: Self.thumbnail(color),
                luma: GreyImage(size: PixelSize(width: 1, height: 1), bytes: [0])
            ).sunniness
        }
        #expect(sunniness { _, row in row < 40 ? [220, 220, 225] : [100, 100, 100] } == 0)
        #expect(sunniness { _, row in row < 40 ? [110, 160, 230] : [100, 100, 100] } == 1)
        #expect(sunniness { column, _ in column < 80 ? [50, 50, 50] : [170, 170, 170] } == 1)
    }
}
