import Foundation
import Support
import Testing

@testable import Alignment

/// Frames of a changing wall over a smooth road, with or without a bonnet whose edge is a curve.
struct AttachedMaskTests {
    private static func edge(_ column: Int) -> Int { 100 + (column - 96) * (column - 96) / 600 }

    private func mask(bonnet: ((UInt8) -> UInt8)?, moves: Bool = true) -> RGBAImage? {
        RGBAImage(
            attachedIn: (0..<16).map { seed in
                let wall = Wall.frame(seed: moves ? UInt64(seed) : 0, shift: moves ? Double(seed) * 3.3 : 0)
                return GreyImage(
                    size: Wall.size,
                    bytes: wall.bytes.enumerated().map { index, level in
                        let (column, row) = (index % 192, index / 192)
                        if let bonnet, row >= Self.edge(column) { return bonnet(level) }
                        return UInt8(Double(level).mixed(with: 110, Double(row).smoothStep(from: 60, to: 90)))
                    })
            })
    }

    @Test(arguments: [0, 3] as [UInt8])
    func aDullOrGlossyBonnetIsFound(gloss: UInt8) throws {
        let mask = try #require(mask { 10 + $0 / 12 * gloss })
        for column in stride(from: 4, to: 192, by: 8) {
            #expect(mask.bytes[4 * ((Self.edge(column) + 3) * 192 + column)] > 240, "column \(column)")
            #expect(mask.bytes[4 * ((Self.edge(column) - 5) * 192 + column)] < 15, "column \(column)")
        }
    }

    @Test func aSmoothRoadIsNoBonnet() { #expect(mask(bonnet: nil) == nil) }

    @Test(arguments: [40, 64, 80])
    func theLaneBetweenTwoLinesIsNoBonnet(horizon: Int) {
        let frames = (0..<16).map { seed in
            let bytes = Wall.frame(seed: UInt64(seed), shift: Double(seed) * 3.3).bytes.enumerated().map {
                index, level -> UInt8 in
                let outside = Double(abs(index % 192 - 96)) - 1.3 * Double(index / 192 - horizon)
                return index / 192 <= horizon || outside > 6 ? level : outside > 0 ? 240 : 90
            }
            return GreyImage(size: Wall.size, bytes: bytes)
        }
        #expect(RGBAImage(attachedIn: frames) == nil)
    }

    @Test func aStillPictureShowsNone() { #expect(mask(bonnet: { _ in 20 }, moves: false) == nil) }
}
