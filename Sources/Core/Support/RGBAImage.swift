/// A picture's size in pixels.
package struct PixelSize: Hashable, Sendable, CustomStringConvertible {
    package var width: Int
    package var height: Int

    package init(width: Int, height: Int) { (self.width, self.height) = (width, height) }

    package var description: String { "\(width)x\(height)" }
}

/// 8-bit sRGB with alpha: four bytes a pixel, top row first, no padding.
package struct RGBAImage: Equatable, Sendable {
    package let size: PixelSize
    package var bytes: [UInt8]

    package init(size: PixelSize, bytes: [UInt8]) {
        precondition(bytes.count == size.width * size.height * 4)
        (self.size, self.bytes) = (size, bytes)
    }

    /// A transparent image.
    package init(size: PixelSize) {
        self.init(size: size, bytes: [UInt8](repeating: 0, count: size.width * size.height * 4))
    }
}

/// One rectangle of an overlay. The patches of a frame never overlap. Their corners lie on even pixel coordinates, so
/// that each patch covers whole chroma samples. The picture's right and bottom edges are exempt from that rule.
package struct OverlayPatch: Sendable {
    /// The position of the patch's top left pixel in the picture.
    package let x: Int
    package let y: Int
    /// The pixels, with premultiplied alpha. They are composited as `patch + (1 - alpha) * footage`, on sRGB-encoded
    /// values.
    package let image: RGBAImage

    package init(x: Int, y: Int, image: RGBAImage) { (self.x, self.y, self.image) = (x, y, image) }
}
