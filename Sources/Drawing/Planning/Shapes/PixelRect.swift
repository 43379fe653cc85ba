import Support

/// A rectangle of whole pixels, which is never empty.
package struct PixelRect: Hashable, Sendable {
    package let columns: Range<Int>
    package let rows: Range<Int>

    package init?(left: Int, top: Int, right: Int, bottom: Int) {
        guard left < right, top < bottom else { return nil }
        (columns, rows) = (left..<right, top..<bottom)
    }

    /// Creates the smallest rectangle with even coordinates that encloses `rect`, cropped to a picture of the given
    /// size.
    package init?(covering rect: Rect, in size: PixelSize) {
        func even(_ value: Double, _ rule: FloatingPointRoundingRule, _ limit: Int) -> Int {
            ((value / 2).rounded(rule) * 2).integer(in: 0...limit)
        }
        self.init(
            left: even(rect.x, .down, size.width), top: even(rect.y, .down, size.height),
            right: even(rect.right, .up, size.width), bottom: even(rect.bottom, .up, size.height))
    }

    /// Creates the smallest rectangle of whole pixels that encloses `rect`.
    package init?(covering rect: Rect) {
        let edges = [rect.x.rounded(.down), rect.y.rounded(.down), rect.right.rounded(.up), rect.bottom.rounded(.up)]
            .map { $0.integer(in: -100_000...100_000) }
        self.init(left: edges[0], top: edges[1], right: edges[2], bottom: edges[3])
    }

    package init?(around parts: [PixelRect]) {
        guard let first = parts.first else { return nil }
        self = parts.reduce(first) { $0.union($1) }
    }

    package var left: Int { columns.lowerBound }
    package var top: Int { rows.lowerBound }
    package var right: Int { columns.upperBound }
    package var bottom: Int { rows.upperBound }
    package var size: PixelSize { PixelSize(width: columns.count, height: rows.count) }
    package var area: Int { columns.count * rows.count }

    package func intersection(_ other: PixelRect) -> PixelRect? {
        PixelRect(
            left: max(left, other.left), top: max(top, other.top), right: min(right, other.right),
            bottom: min(bottom, other.bottom))
    }

    /// Expands the rectangle so that its corners are on even pixels, and crops it to the picture.
    package func evened(in size: PixelSize) -> PixelRect? {
        PixelRect(covering: Rect(self), in: size)
    }

    package func moved(x: Int, y: Int) -> PixelRect {
        PixelRect(left: left + x, top: top + y, right: right + x, bottom: bottom + y) ?? self
    }

    package func union(_ other: PixelRect) -> PixelRect {
        PixelRect(
            left: min(left, other.left), top: min(top, other.top), right: max(right, other.right),
            bottom: max(bottom, other.bottom)) ?? self
    }

    /// Returns the rectangles that remain when all of `others` are cut out of this rectangle.
    package func subtracting(_ others: [PixelRect]) -> [PixelRect] {
        others.reduce([self]) { pieces, other in
            intersection(other) == nil ? pieces : pieces.flatMap { $0.subtracting(other) }
        }
    }

    /// Returns what is left when `other` is cut out, as at most four rectangles.
    private func subtracting(_ other: PixelRect) -> [PixelRect] {
        guard let hole = intersection(other) else { return [self] }
        return [
            PixelRect(left: left, top: top, right: right, bottom: hole.top),
            PixelRect(left: left, top: hole.top, right: hole.left, bottom: hole.bottom),
            PixelRect(left: hole.right, top: hole.top, right: right, bottom: hole.bottom),
            PixelRect(left: left, top: hole.bottom, right: right, bottom: bottom),
        ].compactMap { $0 }
    }

    /// Returns the byte offset of the top left pixel of `inner`, in an RGBA image that covers this rectangle.
    package func byteOffset(of inner: PixelRect) -> Int { ((inner.top - top) * columns.count + inner.left - left) * 4 }
}

extension Rect {
    init(_ rect: PixelRect) {
        self.init(
            x: Double(rect.left), y: Double(rect.top), width: Double(rect.size.width), height: Double(rect.size.height))
    }
}
