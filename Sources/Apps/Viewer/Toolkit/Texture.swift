import CWindow
import Planning
import Support

/// A picture that the window can draw. The window must be open before a texture is created.
final class Texture {
    private let handle = cw_make_texture()
    private(set) var size: PixelSize?

    deinit { cw_free_texture(handle) }

    func fill(with image: RGBAImage) {
        cw_fill_texture(handle, image.bytes, Int32(image.size.width), Int32(image.size.height))
        size = image.size
    }

    func draw(in area: Rect) {
        if size != nil { cw_image(handle, area.native) }
    }
}

extension Interface {
    /// Draws the picture in `area`, and dark bars over the rest of `stage`. No pixel is filled twice, which saves time
    /// when there is no GPU.
    func letterboxed(_ picture: Texture, at area: Rect, on stage: Rect) {
        guard picture.size != nil else { return fill(stage, Theme.stage) }
        var rest = stage
        let bars = [
            rest.cutTop(area.y - stage.y), rest.cutBottom(stage.bottom - area.bottom), rest.cutLeft(area.x - stage.x),
            rest.cutRight(stage.right - area.right),
        ]
        for bar in bars { fill(bar, Theme.stage) }
        picture.draw(in: area)
    }
}
