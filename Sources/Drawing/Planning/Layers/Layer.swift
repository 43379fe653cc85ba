import Geometry
import Support

/// A part of the scene that is drawn and masked as one piece. Its rectangle depends only on the plan, so its occlusion
/// can be computed before it is drawn.
package struct Layer {
    package enum Content {
        case trail(Ribbon)
        case cars(CarGroup)
    }

    package let content: Content
    /// The rectangle of the footage that encloses the layer, including its blur. It is nil if the layer is entirely
    /// outside the picture.
    package let area: PixelRect?
    /// Whether the layer needs an occlusion mask.
    var isOccluded = true
}

extension FramePlan {
    /// The rings, the trails and then the groups of cars, in the order in which they are drawn.
    package var layers: [Layer] {
        let size = camera.size
        let trailLayers = (rings + trails).enumerated().map { index, ribbon in
            Layer(
                content: .trail(ribbon), area: PixelRect(around: ribbon.segmentRects(in: size).compactMap { $0 }),
                isOccluded: index >= rings.count)
        }
        let carLayers = CarGroup.all(in: self).map { group in
            Layer(
                content: .cars(group),
                area: finish?.blurredRect(of: group.rect, streak: group.streak, in: size) ?? group.rect)
        }
        return trailLayers + carLayers
    }
}

extension Ribbon {
    /// Returns the bounding rectangle of each segment between two ribs, or nil for a segment that is outside the
    /// picture.
    package func segmentRects(in size: PixelSize) -> [PixelRect?] {
        zip(ribs, ribs.dropFirst()).map { a, b in
            Rect(around: [a.left, a.right, b.left, b.right]).flatMap { PixelRect(covering: $0, in: size) }
        }
    }
}
