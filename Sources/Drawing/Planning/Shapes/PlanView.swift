import Geometry
import Support
import Tracks

/// A view from above, with north at the top, in which some places fill a rectangle. Places are in metres east and
/// north.
package struct PlanView {
    /// The length in the rectangle of one metre on the ground.
    package let scale: Double
    private let frame: Rect
    private let centre: Vector2

    /// Returns nil if there are no places.
    package init?(of places: [Vector2], in frame: Rect) {
        guard let extent = Rect(around: places) else { return nil }
        scale = min(frame.width / max(extent.width, 1), frame.height / max(extent.height, 1))
        (self.frame, centre) = (frame, extent.centre)
    }

    package func point(of place: Vector2) -> Vector2 {
        frame.centre + Vector2(place.x - centre.x, centre.y - place.y) * scale
    }

    /// The point of a circuit at `distance` metres from its line, and the unit vectors ahead and to the driver's right.
    package func pose(on circuit: Circuit, at distance: Double) -> (point: Vector2, ahead: Vector2, right: Vector2) {
        let (place, direction) = circuit.pose(atDistance: distance)
        return (point(of: place), Vector2(direction.x, -direction.y), Vector2(direction.y, direction.x))
    }

    /// The point that is `offset` from a corner's apex towards the inside of the bend, which suits its number.
    package func point(inside corner: Circuit.Corner, of circuit: Circuit, by offset: Double) -> Vector2 {
        let (apex, _, right) = pose(on: circuit, at: corner.apex)
        return apex + right * (corner.turn > .zero ? offset : -offset)
    }
}
