import Geometry
import Support

extension RGBAImage {
    init(size: PixelSize, color: (_ x: Int, _ y: Int) -> [UInt8]) {
        self.init(size: size, bytes: (0..<size.height).flatMap { y in (0..<size.width).flatMap { color($0, y) } })
    }

    subscript(pixel: Vector2) -> [Int] {
        let start = (Int(pixel.y.rounded()) * size.width + Int(pixel.x.rounded())) * 4
        return bytes[start..<start + 4].map(Int.init)
    }

    /// The centres of the pixels whose alpha is over `alpha`.
    func pixels(over alpha: UInt8) -> [Vector2] { pixels { bytes[$0 + 3] > alpha } }

    /// The centres of the pixels in which a channel differs by more than `limit`.
    func differences(from other: RGBAImage, over limit: Int = 8) -> [Vector2] {
        guard self != other else { return [] }
        func differs(_ at: Int) -> Bool { abs(Int(bytes[at]) - Int(other.bytes[at])) > limit }
        return pixels { differs($0) || differs($0 + 1) || differs($0 + 2) || differs($0 + 3) }
    }

    /// A `while` loop, since ranges are slow without optimisation.
    private func pixels(where passes: (_ firstByte: Int) -> Bool) -> [Vector2] {
        var (found, index) = ([Vector2](), 0)
        while index < size.width * size.height {
            if passes(index * 4) { found.append(Vector2(Double(index % size.width), Double(index / size.width))) }
            index += 1
        }
        return found
    }
}
