import Geometry
import Support

/// A gauge of the force that the driver feels. Its dot moves like a loose ball in the car: up under braking, and left
/// in a right turn.
struct GCircle {
    static let size = Vector2(220, 220)
    private static let radius = 84.0

    /// The car's recent accelerations in g, newest first and evenly spaced in time. x is to the right, and y is
    /// forward.
    let recent: [Vector2]
    /// The largest acceleration that must fit within the outer ring, in g.
    let hardest: Double

    func shapes(on face: GaugeFace) -> [FlatShape] {
        let (centre, step) = (Self.size / 2, hardest > 1.5 ? 1.0 : 0.5)
        let count = (hardest / step).rounded(.up).integer(in: 2...5)
        let rings: [FlatShape] = (1...count).map { ring in
            let radius = Self.radius * Double(ring) / Double(count)
            let color = ring == count ? GaugeFace.caption.withAlpha(0.45) : GaugeFace.groove
            return .circle(face.point(centre), radius: radius * face.unit, stroke: Stroke(color, width: 2 * face.unit))
        }
        let axes = [Vector2(Self.radius, 0), Vector2(0, Self.radius)].map { [centre - $0, centre + $0] }
        let scale = face.caption((step * Double(count)).trimmed() + " g", centre.x, 14, size: 14, .centre)
        var shapes: [FlatShape] = [.group([face.disc, face.lines(axes, GaugeFace.groove, width: 2), scale] + rings)]

        let trail: [Vector2] = recent.map { force in
            let felt = Vector2(-force.x, force.y) / (step * Double(count))
            return centre + felt * (Self.radius / max(felt.length, 1))
        }
        guard let dot = trail.first else { return shapes }
        let rim = Stroke(.white, width: 2 * face.unit)
        let ball = FlatShape.circle(.zero, radius: 9 * face.unit, fill: GaugeFace.accent, stroke: rim)
        shapes.append(face.text(recent[0].length.fixed(1), centre.x, 206, size: 18, .centre))
        shapes.append(face.lines([trail], GaugeFace.accent.withAlpha(0.45), width: 5))
        return shapes + [.stamp(ball, at: face.point(dot))]
    }
}
