import Geometry

/// The geometry of a car's model that is needed to place the car and to cast its shadow.
package struct CarShape: Hashable, Sendable {
    /// The bounding box at true size, in metres along the body's axes (forward, right, down). The car rotates about the
    /// centre of this box.
    package var bounds: Box
    /// Points whose convex hull approximates the model. The shadow is cast from them.
    package var outline: [Vector3]

    package init(bounds: Box, outline: [Vector3]? = nil) {
        (self.bounds, self.outline) = (bounds, outline ?? bounds.corners)
    }

    package var length: Double { bounds.size.x }
    package var width: Double { bounds.size.y }
    package var height: Double { bounds.size.z }
}
