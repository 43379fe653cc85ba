import Geometry
import Settings
import Support
import World

extension Scene {
    /// A bracket's arms are this share of the frame's shorter side.
    private static let bracketArm = 0.28
    /// The brackets' line width, and their distance from the car, in multiples of `Layout.unit`.
    private static let bracketLine = (width: 4.0, margin: 4.0)

    /// Returns brackets at the corners of each real car that is seen and has no model drawn over it.
    func brackets(for placement: Placement, in layout: Layout) -> [FlatShape] {
        guard settings.arrow.isShown else { return [] }
        return zip(placement.drivers, markColors).flatMap { driver, color -> [FlatShape] in
            guard driver.settings.isShown, driver.settings.model == DriverSettings.noModel, driver.object != nil,
                let car = driver.car, car.visibility == .visible, let bounds = car.bounds(seenBy: placement.camera),
                let frame = Rect(
                    around: bounds.inset(by: -Self.bracketLine.margin * layout.unit).corners.map(layout.picture.nearest)
                )
            else { return [] }
            let (arm, width) = (Self.bracketArm * min(frame.width, frame.height), Self.bracketLine.width * layout.unit)
            // Each corner is a shape of its own, so that the renderer leaves the picture between them untouched.
            return frame.corners.map { corner in
                let inward = Vector2(corner.x < frame.centre.x ? arm : -arm, corner.y < frame.centre.y ? arm : -arm)
                let line = [[corner + Vector2(inward.x, 0), corner, corner + Vector2(0, inward.y)]]
                return .group([
                    .lines(line, Stroke(Layout.ink.withAlpha(0.45), width: 1.8 * width)),
                    .lines(line, Stroke(settings.arrow.color ?? color, width: width)),
                ])
            }
        }
    }
}
