import Geometry

/// A real car's position in one frame, given as the pixel of the ground under the car's centre in the upright video.
package struct Mark: Hashable, Sendable {
    /// The frame's number, counted from 0.
    package var frame: Int
    package var driver: String
    package var pixel: Vector2

    package init(frame: Int, driver: String, pixel: Vector2) {
        (self.frame, self.driver, self.pixel) = (frame, driver, pixel)
    }
}
