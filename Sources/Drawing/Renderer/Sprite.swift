import CGraphics
import Planning
import Support

/// A drawn image with premultiplied alpha, and its rectangle in the picture.
struct Sprite {
    let rect: PixelRect
    var image: RGBAImage

    init(rect: PixelRect, image: RGBAImage? = nil) {
        (self.rect, self.image) = (rect, image ?? RGBAImage(size: rect.size))
    }

    mutating func lay(_ other: Sprite) {
        guard let shared = rect.intersection(other.rect) else { return }
        let (start, width) = (rect.byteOffset(of: shared), Int32(rect.size.width))
        other.image.bytes[other.rect.byteOffset(of: shared)...].withUnsafeBufferPointer { source in
            image.bytes.withUnsafeMutableBufferPointer { target in
                layPixelsOver(
                    source.baseAddress, Int32(other.rect.size.width), target.baseAddress?.advanced(by: start), width,
                    Int32(shared.size.width), Int32(shared.size.height))
            }
        }
    }

    /// The sum of the alpha values of all pixels.
    var coverage: Int { stride(from: 3, to: image.bytes.count, by: 4).reduce(0) { $0 + Int(image.bytes[$1]) } }

    /// Converts a sprite from the footage's coordinates to the output picture's, and crops it to that picture. Returns
    /// nil if it is entirely outside.
    func framed(by framing: Framing) -> Sprite? {
        guard !framing.isWhole else { return self }
        let moved = Sprite(rect: rect.moved(x: framing.left, y: framing.top), image: image)
        let picture = PixelRect(left: 0, top: 0, right: framing.size.width, bottom: framing.size.height)
        guard var cut = picture?.intersection(moved.rect).map({ Sprite(rect: $0) }) else { return nil }
        cut.lay(moved)
        return cut
    }

    /// Hides the sprite where `mask` is white. The mask covers the whole picture. `strength` is the fraction of the
    /// opacity that is removed.
    func masked(by mask: Sprite?, strength: Double = 1) -> Sprite {
        guard let mask else { return self }
        return masked(
            by: mask.image.bytes[(mask.rect.byteOffset(of: rect) + 1)...], stride: mask.rect.size.width, step: 4,
            strength: strength)
    }

    /// Hides the sprite where `mask` is white. The mask covers `area`, which must contain the sprite.
    func masked(by mask: GreyImage?, covering area: PixelRect, strength: Double) -> Sprite {
        guard let mask else { return self }
        return masked(
            by: mask.bytes[(area.byteOffset(of: rect) / 4)...], stride: area.size.width, step: 1, strength: strength)
    }

    private func masked(by values: ArraySlice<UInt8>, stride: Int, step: Int32, strength: Double) -> Sprite {
        var result = self
        values.withUnsafeBufferPointer {
            maskPixels(
                &result.image.bytes, $0.baseAddress, Int32(stride), step, Int32(strength * 255), Int32(rect.size.width),
                Int32(rect.size.height))
        }
        return result
    }
}

extension [Sprite] {
    /// Composites the sprites in order, and returns the result as patches that do not overlap. The patches cover only
    /// the sprites' rectangles.
    func patches(in size: PixelSize) -> [OverlayPatch] {
        // Take the largest rectangles first, so that they stay whole. Each smaller rectangle adds only the parts that
        // are not yet covered.
        var rects: [PixelRect] = []
        for whole in compactMap({ $0.rect.evened(in: size) }).sorted(by: { $0.area > $1.area }) {
            rects += whole.subtracting(rects)
        }
        return rects.map { rect in
            var layers = filter { $0.rect.intersection(rect) != nil }[...]
            var patch = layers.first?.rect == rect ? layers.removeFirst() : Sprite(rect: rect)
            for layer in layers { patch.lay(layer) }
            return OverlayPatch(x: rect.left, y: rect.top, image: patch.image)
        }
    }
}

extension [[OverlayPatch]] {
    /// Combines the patches of several pictures of equal size into the patches of one picture that shows them side by
    /// side.
    package func sideBySide(each size: PixelSize) -> [OverlayPatch] {
        guard count != 1 else { return self[0] }
        let sprites = enumerated().flatMap { place, patches in
            patches.compactMap { patch -> Sprite? in
                let (left, extent) = (patch.x + place * size.width, patch.image.size)
                let rect = PixelRect(
                    left: left, top: patch.y, right: left + extent.width, bottom: patch.y + extent.height)
                return rect.map { Sprite(rect: $0, image: patch.image) }
            }
        }
        return sprites.patches(in: PixelSize(width: size.width * count, height: size.height))
    }
}
