import Support

/// Black bars that an editor has put around a picture to fill a frame of another shape. Bars come in equal pairs on
/// opposite sides, which distinguishes them from a night sky.
package struct BlackBars: Equatable, Sendable {
    /// A pixel is treated as black up to this brightness level. Black in video is level 16, and the extra levels allow
    /// for compression noise.
    private static let brightestBlack: UInt8 = 24
    /// `narrowest` is the smallest thickness of a bar, and `tolerance` is the largest difference in thickness between
    /// opposite bars. Both are fractions of the frame's width or height.
    private static let narrowest = 0.015
    private static let tolerance = 0.01

    /// `side` is the left bar's width as a fraction of the frame's width. `top` is the top bar's height as a fraction
    /// of the frame's height.
    package let side: Double
    package let top: Double

    /// Finds the bars in equally sized frames sampled across a video. Returns nil if there are no bars, or if the
    /// frames are entirely black.
    package init?(in frames: [GreyImage]) {
        guard let lit = Self.litArea(of: frames), let size = frames.first?.size else { return nil }
        func bar(_ lit: ClosedRange<Int>, of count: Int) -> Double {
            let (first, second) = (Double(lit.lowerBound), Double(count - 1 - lit.upperBound))
            let isPair = abs(first - second) <= 1 + Self.tolerance * Double(count)
            return isPair && min(first, second) >= Self.narrowest * Double(count)
                ? (first + second) / 2 / Double(count) : 0
        }
        (side, top) = (bar(lit.columns, of: size.width), bar(lit.rows, of: size.height))
        guard side > 0 || top > 0 else { return nil }
    }

    /// A quick test of whether a frame could have bars. It rules out most footage from the first frame alone.
    package static func mayBe(in frame: GreyImage) -> Bool {
        guard let (columns, rows) = litArea(of: [frame]) else { return true }
        return columns.lowerBound > 0 && columns.upperBound < frame.size.width - 1
            || rows.lowerBound > 0 && rows.upperBound < frame.size.height - 1
    }

    /// Returns the size of the area between the bars, for a frame of the given size.
    package func picture(in size: PixelSize) -> PixelSize {
        PixelSize(
            width: size.width - 2 * Int((side * Double(size.width)).rounded()),
            height: size.height - 2 * Int((top * Double(size.height)).rounded()))
    }

    /// Returns a copy of `mask` with the bars painted white. `mask` must cover the whole frame.
    package func painted(over mask: RGBAImage) -> RGBAImage {
        let (size, picture) = (mask.size, picture(in: mask.size))
        let (left, top) = ((size.width - picture.width) / 2, (size.height - picture.height) / 2)
        var painted = RGBAImage(size: size, bytes: Array(repeating: 255, count: mask.bytes.count))
        for row in top..<top + picture.height {
            let range = 4 * (row * size.width + left)..<4 * (row * size.width + left + picture.width)
            painted.bytes[range] = mask.bytes[range]
        }
        return painted
    }

    /// The bounding box of the pixels that are not black in at least one frame, or nil if all are black.
    private static func litArea(of frames: [GreyImage]) -> (columns: ClosedRange<Int>, rows: ClosedRange<Int>)? {
        var (left, right, top, bottom) = (Int.max, -1, Int.max, -1)
        for frame in frames {
            for row in 0..<frame.size.height {
                let start = row * frame.size.width
                let line = frame.bytes[start..<start + frame.size.width]
                guard let first = line.firstIndex(where: { $0 > brightestBlack }),
                    let last = line.lastIndex(where: { $0 > brightestBlack })
                else { continue }
                (left, right) = (min(left, first - start), max(right, last - start))
                (top, bottom) = (min(top, row), max(bottom, row))
            }
        }
        return right < 0 ? nil : (left...right, top...bottom)
    }
}
