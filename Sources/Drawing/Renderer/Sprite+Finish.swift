import CGraphics
import Geometry
import Planning
import Support

extension Sprite {
    /// Returns the sprite with the footage's blur and grain. `streak` is the distance that the sprite
    /// moves while the shutter is open, in pixels.
    func finished(_ finish: Finish?, streak: Vector2, in size: PixelSize) -> Sprite {
        guard let finish else { return self }
        var result = self
        let blurred = finish.blurredRect(of: rect, streak: streak, in: size)
        if blurred != rect {
            result = Sprite(rect: blurred)
            result.lay(self)
        }
        let (width, height) = (Int32(result.rect.size.width), Int32(result.rect.size.height))
        var spare = result.image
        for kernel in finish.kernels(streak: streak) {
            let taps = kernel.map { BlurTap(x: $0.x, y: $0.y, weight: $0.weight) }
            blurPixels(result.image.bytes, &spare.bytes, width, height, taps, taps.count)
            swap(&result.image, &spare)
        }
        weatherPixels(
            &result.image.bytes, width, height, Int32(result.rect.left), Int32(result.rect.top), finish.grain,
            finish.seed)
        return result
    }
}
