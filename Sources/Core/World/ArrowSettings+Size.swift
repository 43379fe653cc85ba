import Geometry
import Settings
import Support

extension ArrowSettings {
    /// The arrow shrinks with distance like an object of this height, in metres at the car's own scale.
    private static let naturalHeight = 0.7
    /// The arrow's least and greatest length on screen, in pixels of a picture of 1920x1080.
    private static let lengths = (least: 42.0, greatest: 84.0)

    /// The position of the arrow's tip, in the world's axes.
    package func tip(over stance: Stance, shape: CarShape) -> Vector3 {
        stance.ground + .unitZ * ((shape.height + height) * stance.scale)
    }

    /// The arrow's length on screen, in pixels. `scale` is the car's, `focal` is in pixels, and `unit` is the picture's
    /// size as a multiple of 1920x1080.
    package func pixels(at tip: Vector3, scale: Double, focal: Double, unit: Double) -> Double {
        let natural = focal * Self.naturalHeight * scale / max(tip.length, 0.01)
        return natural.clamped(to: Self.lengths.least * unit...Self.lengths.greatest * unit) * size
    }
}
