import Models
import Planning
import Support

/// Draws `FramePlan`s: cars and shadows with OpenGL, flat shapes with Cairo, and trails with `fillRibbon`. The same
/// plan always produces the same bytes, regardless of what was drawn earlier. Use a renderer from one thread at a time,
/// and never from a thread that has its own OpenGL context.
package final class Renderer {
    /// What was drawn for the last frame. Parts that have not changed are reused in the next frame.
    private struct Memory {
        var framing: Framing?
        var effort: DrawingDetail?
        var cars: [(group: CarGroup, sprite: Sprite)] = []
        var shapes: [(shape: FlatShape, sprite: Sprite?)] = []
        var mask: RGBAImage?
        /// The mask at the picture's size.
        var stretchedMask: Sprite?
    }

    /// The models, keyed by driver name. A driver with no model is not drawn.
    package var models: [String: Model] = [:] {
        didSet {
            if models.mapValues(ObjectIdentifier.init) != oldValue.mapValues(ObjectIdentifier.init) { memory.cars = [] }
        }
    }

    /// OpenGL's name for the GPU or the software renderer.
    package var name: String { cars.name }
    package var isSoftware: Bool { cars.isSoftware }

    private let context: GLContext
    private let cars: CarRenderer
    private let painter: Painter
    private var memory = Memory()
    private var stamps = SpriteCache()

    package init() throws(Failure) {
        // The fonts load on a thread of their own while OpenGL starts.
        painter = Painter()
        context = try GLContext()
        cars = try context.use { CarRenderer() }
    }

    /// Draws the plan, and returns only the rectangles of the picture in which something was drawn.
    package func patches(for plan: FramePlan) throws(Failure) -> [OverlayPatch] {
        try sprites(for: plan).patches(in: plan.framing.size)
    }

    /// Draws the plan's cars and discards them. A later plan with the same models and lens then needs no compiling.
    package func compileShaders(for plan: FramePlan) throws(Failure) { _ = try spritesInScene(for: plan) }

    /// Draws the plan, and returns the whole picture with premultiplied alpha. `background` must be opaque, and must
    /// have the same size as the plan's picture.
    package func picture(of plan: FramePlan, over background: RGBAImage? = nil)
        throws(Failure) -> RGBAImage
    {
        let size = plan.framing.size
        precondition(background == nil || background?.size == size)
        guard let rect = PixelRect(covering: Rect(size), in: size) else { return RGBAImage(size: size) }
        var picture = Sprite(rect: rect, image: background)
        for sprite in try sprites(for: plan) { picture.lay(sprite) }
        return picture.image
    }

    /// Returns the fraction of the cars' pixels that are hidden, or nil if no car is in the picture. The plan must come
    /// from `Scene.plansOfSingleCars`.
    package func hiddenShare(in plan: FramePlan) throws(Failure) -> Double? {
        let seen = try spritesInScene(for: plan).reduce(0) { $0 + $1.coverage }
        let whole = memory.cars.reduce(0) { $0 + $1.sprite.coverage }
        return whole > 0 ? 1 - Double(seen) / Double(whole) : nil
    }

    private func sprites(for plan: FramePlan) throws(Failure) -> [Sprite] {
        let inScene = try spritesInScene(for: plan)
        return inScene.compactMap { $0.framed(by: plan.framing) }
            + sprites(of: plan.pointers.map(\.shape) + plan.hud, in: plan.framing.size)
    }

    /// Draws the trails and the cars in the footage's pixel coordinates, and masks out their hidden parts.
    private func spritesInScene(for plan: FramePlan) throws(Failure) -> [Sprite] {
        let size = plan.camera.size
        if memory.framing?.size != plan.framing.size || memory.framing?.footage != size || memory.mask != plan.mask {
            memory = Memory(framing: plan.framing, mask: plan.mask, stretchedMask: stretched(plan.mask, to: size))
        }
        let effort = DrawingDetail(for: plan, isSoftware: isSoftware)
        if memory.effort != effort { (memory.effort, memory.cars) = (effort, []) }

        let (matte, strength) = (stretched(plan.occlusion?.matte, to: size), plan.occlusion?.strength ?? 1)
        let earlier = exchange(&memory.cars, with: [])
        var result: [Sprite] = []
        for layer in plan.layers {
            guard let area = layer.area else { continue }
            let sprites: [Sprite]
            switch layer.content {
            case .trail(let ribbon): sprites = ribbon.sprites(in: size)
            case .cars(let group):
                let kept = earlier.first { $0.group == group }?.sprite
                let sprite = try self.sprite(of: group, effort: effort, kept: kept)
                memory.cars.append((group, sprite))
                sprites = [sprite.finished(plan.finish, streak: group.streak, in: size)]
            }
            result += sprites.map {
                $0.masked(by: memory.stretchedMask).masked(by: matte, strength: strength)
                    .masked(by: plan.occlusion?.masks[area], covering: area, strength: strength)
            }
        }
        return result
    }

    private func sprite(of group: CarGroup, effort: DrawingDetail, kept: Sprite?) throws(Failure) -> Sprite {
        if let kept { return kept }
        return try context.use { () throws(Failure) in try cars.sprite(of: group, models: models, effort: effort) }
    }

    private func stretched(_ mask: RGBAImage?, to size: PixelSize) -> Sprite? {
        guard let mask, let whole = PixelRect(covering: Rect(size), in: size) else { return nil }
        if mask.size == size { return Sprite(rect: whole, image: mask) }
        return painter.sprite(of: .image(FlatImage(key: "mask", pixels: mask), Rect(size)), in: size)
    }

    private func sprites(of shapes: [FlatShape], in size: PixelSize) -> [Sprite] {
        let earlier = memory.shapes
        memory.shapes = []
        return shapes.compactMap { shape in
            if case .stamp(let stamp, let place) = shape {
                return stamps.sprite(of: stamp, at: place, in: size, painter: painter)
            }
            let drawn =
                earlier.first { $0.shape == shape }
                ?? (shape: shape, sprite: painter.sprite(of: shape, in: size))
            memory.shapes.append(drawn)
            return drawn.sprite
        }
    }
}
