import Models
import Planning
import Scenery
import Support

/// Draws `FramePlan`s: cars and shadows with OpenGL, flat shapes with Cairo, and trails with `fillRibbon`. The same
/// plan gives the same bytes, whatever was drawn before. Any thread may use it, one at a time, unless that thread has a
/// GL context of its own.
package final class Renderer {
    package enum Quality: Sendable {
        case full
        /// Fewer samples a pixel on a software renderer.
        case playback
    }

    private struct Drawn<Source> {
        let source: Source
        let sprite: Sprite?
    }

    /// What the last frame drew, to be used again where this one is the same.
    private struct Memory {
        var framing: Framing?
        var effort: DrawingDetail?
        var cars: [Drawn<CarGroup>] = []
        var shapes: [Drawn<FlatShape>] = []
        var mask: RGBAImage?
        /// The mask at the picture's size.
        var stretchedMask: Sprite?
    }

    /// By the driver's name. A driver with no model casts only a shadow.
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

    /// The rectangles that something is drawn in.
    package func patches(for plan: FramePlan, quality: Quality = .full) throws(Failure) -> [OverlayPatch] {
        try sprites(for: plan, quality: quality).patches(in: plan.framing.size)
    }

    /// The whole picture, premultiplied. `background` must be opaque and of the plan's size.
    package func picture(of plan: FramePlan, over background: RGBAImage? = nil, quality: Quality = .full)
        throws(Failure) -> RGBAImage
    {
        let size = plan.framing.size
        precondition(background == nil || background?.size == size)
        guard let rect = PixelRect(covering: Rect(size), in: size) else { return RGBAImage(size: size) }
        var picture = Sprite(rect: rect, image: background)
        for sprite in try sprites(for: plan, quality: quality) { picture.lay(sprite) }
        return picture.image
    }

    /// By the driver's name, the share of each car's pixels in the picture that the footage stands before.
    package func hiddenShares(in plan: FramePlan) throws(Failure) -> [String: Double] {
        var shares: [String: Double] = [:]
        for car in plan.cars {
            var alone = plan
            (alone.cars, alone.trails, alone.finish) = ([car], [], nil)
            (alone.cars[0].shadows, alone.cars[0].opacity) = ([], 1)
            let seen = try spritesInScene(for: alone, quality: .full, strength: 1).reduce(0) { $0 + $1.coverage }
            let whole = memory.cars.reduce(0) { $0 + ($1.sprite?.coverage ?? 0) }
            if whole > 0 { shares[car.name] = 1 - Double(seen) / Double(whole) }
        }
        return shares
    }

    private func sprites(for plan: FramePlan, quality: Quality) throws(Failure) -> [Sprite] {
        let inScene = try spritesInScene(for: plan, quality: quality, strength: plan.occlusion?.strength ?? 1)
        return inScene.compactMap { $0.framed(by: plan.framing) }
            + sprites(of: plan.pointers.map(\.shape) + plan.hud, in: plan.framing.size)
    }

    /// The trails and the cars, in the footage's pixels. `strength` is the share of a hidden part that is taken away.
    private func spritesInScene(for plan: FramePlan, quality: Quality, strength: Double) throws(Failure) -> [Sprite] {
        let size = plan.camera.size
        if memory.framing?.size != plan.framing.size || memory.framing?.footage != size || memory.mask != plan.mask {
            memory = Memory(framing: plan.framing, mask: plan.mask, stretchedMask: stretched(plan.mask, to: size))
        }
        let effort = DrawingDetail(for: plan, quality: quality, isSoftware: isSoftware)
        if memory.effort != effort { (memory.effort, memory.cars) = (effort, []) }

        memory.cars = try CarGroup.all(in: plan).map { group throws(Failure) in
            if let same = memory.cars.first(where: { $0.source == group }) { return same }
            let sprite = try context.use { () throws(Failure) in
                try cars.sprite(of: group, models: models, effort: effort)
            }
            return Drawn(source: group, sprite: sprite)
        }
        // A trail's bands are judged as one, so that no seam shows between them.
        let layers =
            plan.trails.map { $0.sprites(in: size) }
            + memory.cars.compactMap { drawn in
                drawn.sprite.map { [$0.finished(plan.finish, streak: drawn.source.streak, in: size)] }
            }
        let cells = max((quality == .full ? 24_000 : 6000) / max(layers.count / 3, 1), 1500)
        let matte = stretched(plan.occlusion?.matte, to: size)
        return layers.flatMap { layer -> [Sprite] in
            let sprites = layer.map {
                $0.masked(by: memory.stretchedMask).masked(by: matte, strength: strength)
            }
            guard let occlusion = plan.occlusion, !occlusion.occluders.isEmpty,
                let area = PixelRect(around: layer.map(\.rect))
            else { return sprites }
            let hidden = occlusion.occluders.mask(columns: area.columns, rows: area.rows, effort: cells)
            return sprites.map { $0.masked(by: hidden, covering: area, strength: strength) }
        }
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
                earlier.first { $0.source == shape }
                ?? Drawn(source: shape, sprite: painter.sprite(of: shape, in: size))
            memory.shapes.append(drawn)
            return drawn.sprite
        }
    }
}
