import Support
import TestSupport

/// Footage of a wall of blurred random squares.
enum Wall {
    static let size = PixelSize(width: 192, height: 128)

    /// The view moved left by `shift` pixels, up to 300.
    static func frame(seed: UInt64, shift: Double, gain: Double = 1) -> GreyImage {
        var random = SeededRandom(seed: seed)
        let cells = (0..<64 * 20).map { _ in Double(random.next() % 180) }
        func weights(_ place: Double) -> (Int, Double) {
            (Int(place / 8), (place / 8 - (place / 8).rounded(.down)).smoothStep(from: 0.2, to: 0.8))
        }
        let columns = (0..<size.width).map { weights(Double($0) + shift) }
        var bytes: [UInt8] = []
        for (row, down) in (0..<size.height).map({ weights(Double($0)) }) {
            let line = (0..<64).map { cells[row * 64 + $0].mixed(with: cells[row * 64 + 64 + $0], down) }
            bytes += columns.map { UInt8(gain * line[$0].mixed(with: line[$0 + 1], $1)) }
        }
        return GreyImage(size: size, bytes: bytes)
    }
}
