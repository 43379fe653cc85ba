import CGraphics
import Foundation
import Geometry
import Planning
import Support

extension Sprite {
    /// Blurred and weathered as the footage is. `streak` is how far it moves while the shutter is open.
    func finished(_ finish: Finish?, streak: Vector2, in size: PixelSize) -> Sprite {
        guard let finish else { return self }
        var passes: [[BlurTap]] = []
        if finish.blur > 0.3 {
            let reach = Int((2.2 * finish.blur).rounded(.up))
            let bell = (-reach...reach).map { ($0, exp(-Double($0 * $0) / (2 * finish.blur * finish.blur))) }
            passes = [Self.taps(bell.map { ($0, 0, $1) }), Self.taps(bell.map { (0, $0, $1) })]
        }
        if streak.length > 1.5 {
            let count = streak.length.rounded(.up).integer(in: 2...24)
            let places = (0..<count).map { streak * ((Double($0) + 0.5) / Double(count) - 0.5) }
            passes.append(Self.taps(places.map { (Int($0.x.rounded()), Int($0.y.rounded()), 1) }))
        }
        let margin = passes.reduce(0) { $0 + Double($1.map { max(abs($0.x), abs($0.y)) }.max() ?? 0) }
        let area = Rect(
            x: Double(rect.left), y: Double(rect.top), width: Double(rect.size.width), height: Double(rect.size.height))
        var result = self
        if margin > 0, let padded = PixelRect(covering: area.inset(by: -margin), in: size) {
            result = Sprite(rect: padded)
            result.lay(self)
        }
        let (width, height) = (Int32(result.rect.size.width), Int32(result.rect.size.height))
        var spare = result.image
        for taps in passes {
            blurPixels(result.image.bytes, &spare.bytes, width, height, taps, taps.count)
            swap(&result.image, &spare)
        }
        let black = (0..<3).map { UInt8((finish.black[$0] * 255).integer(in: 0...255)) }
        weatherPixels(
            &result.image.bytes, width, height, Int32(result.rect.left), Int32(result.rect.top), black, finish.grain,
            finish.seed)
        return result
    }

    /// The weights are rounded along their running sum, so that they come to exactly 256.
    private static func taps(_ terms: [(x: Int, y: Int, weight: Double)]) -> [BlurTap] {
        let total = terms.reduce(0) { $0 + $1.weight }
        var (sum, given) = (0.0, Int32(0))
        return terms.map { term in
            sum += term.weight
            let weight = Int32((256 * sum / total).rounded()) - given
            given += weight
            return BlurTap(x: Int32(term.x), y: Int32(term.y), weight: weight)
        }.filter { $0.weight > 0 }
    }
}
