import Geometry

/// What placing a car and casting its shadow need to know of its model.
package struct CarShape: Hashable, Sendable {
    /// In the body's axes (forward, right, down), in metres at true size. Its centre is the pivot.
    package var bounds: Box
    /// Points whose convex hull is about the model's. They cast its shadow.
    package var outline: [Vector3]

    package init(bounds: Box, outline: [Vector3]? = nil) {
        (self.bounds, self.outline) = (bounds, outline ?? bounds.corners)
    }

    package var length: Double { bounds.size.x }
    package var width: Double { bounds.size.y }
    package var height: Double { bounds.size.z }
}
