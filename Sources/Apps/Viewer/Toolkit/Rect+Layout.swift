import CWindow
import Geometry
import Planning
import Support

/// Layout helpers, with lengths in points. A layout is made by cutting strips off the edges of a rectangle.
extension Rect {
    var corner: Vector2 { Vector2(x, y) }

    mutating func cutTop(_ amount: Double) -> Rect {
        let strip = Rect(x: x, y: y, width: width, height: amount.clamped(to: 0...height))
        (y, height) = (strip.bottom, height - strip.height)
        return strip
    }

    mutating func cutBottom(_ amount: Double) -> Rect {
        let taken = amount.clamped(to: 0...height)
        height -= taken
        return Rect(x: x, y: bottom, width: width, height: taken)
    }

    mutating func cutLeft(_ amount: Double, gap: Double = 0) -> Rect {
        let strip = Rect(x: x, y: y, width: amount.clamped(to: 0...width), height: height)
        let taken = min(strip.width + gap, width)
        (x, width) = (x + taken, width - taken)
        return strip
    }

    mutating func cutRight(_ amount: Double, gap: Double = 0) -> Rect {
        let taken = amount.clamped(to: 0...width)
        defer { width = max(width - taken - gap, 0) }
        return Rect(x: right - taken, y: y, width: taken, height: height)
    }

    func inset(_ across: Double, _ down: Double) -> Rect {
        sized(width: max(width - 2 * across, 0), height: max(height - 2 * down, 0))
    }

    /// Returns a rectangle of a new size with the same centre.
    func sized(width newWidth: Double? = nil, height newHeight: Double? = nil) -> Rect {
        let (across, down) = (newWidth ?? width, newHeight ?? height)
        return Rect(x: x + (width - across) / 2, y: y + (height - down) / 2, width: across, height: down)
    }

    /// Divides the rectangle into `count` columns of equal width.
    func columns(_ count: Int, gap: Double = 0) -> [Rect] {
        let each = max((width + gap) / Double(count) - gap, 0)
        return (0..<count).map { Rect(x: x + Double($0) * (each + gap), y: y, width: each, height: height) }
    }

    /// Returns the point at the given fractions of the width and height.
    func point(_ across: Double, _ down: Double) -> Vector2 { Vector2(x + across * width, y + down * height) }

    /// Returns a point's position as fractions of the width and height. It is the inverse of `point`.
    func shares(at point: Vector2) -> Vector2 { Vector2((point.x - x) / width, (point.y - y) / height) }

    /// Returns the part that is inside `other`. It is empty if there is none.
    func cropped(to other: Rect) -> Rect {
        let (low, high) = (other.nearest(to: corner), other.nearest(to: Vector2(right, bottom)))
        return Rect(x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y)
    }

    /// Fits a picture into the rectangle. It is as large as possible, centred, and on whole pixels so that it stays
    /// sharp.
    func letterbox(_ picture: PixelSize, density: Double) -> (area: Rect, pixels: PixelSize) {
        let zoom = min(width / Double(picture.width), height / Double(picture.height)) * density
        func side(_ length: Int) -> Int { (Double(length) * zoom).integer(in: 2...16384) & ~1 }
        let pixels = PixelSize(width: side(picture.width), height: side(picture.height))
        var area = sized(width: Double(pixels.width) / density, height: Double(pixels.height) / density)
        (area.x, area.y) = ((area.x * density).rounded() / density, (area.y * density).rounded() / density)
        return (area, pixels)
    }

    var native: CWRect { CWRect(x: x, y: y, width: width, height: height) }
}

extension Vector2 {
    init(_ point: CWPoint) { self.init(point.x, point.y) }

    var native: CWPoint { CWPoint(x: x, y: y) }
}
