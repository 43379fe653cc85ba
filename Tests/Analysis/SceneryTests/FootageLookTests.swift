import Foundation
import Scenery
import Support
import TestSupport
import Testing

struct FootageLookTests {
    @Test(arguments: [(0.4, 0.0), (1.5, 0), (0.4, 5)])
    func blurAndGrainAreMeasured(blur: Double, grain: Double) {
        // Bars 40 px wide, whose edges are a Gaussian's integral.
        var random = SeededRandom(seed: 2)
        let bytes = (0..<320 * 100).map { index in
            let fromEdge = abs(Double(index % 80) - 40.3) - 20
            return UInt8(
                (128 + 70 * erf(fromEdge / blur / 2.0.squareRoot()) + (grain > 0 ? random.normal(grain) : 0)).rounded())
        }
        let look = FootageLook(luma: GreyImage(size: PixelSize(width: 320, height: 100), bytes: bytes))
        #expect(abs(look.blur - (blur > 1 ? blur : 0)) < 0.2)
        #expect(abs(look.grain - grain) < 0.4)
    }
}
