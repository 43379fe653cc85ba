import Geometry

/// Where a driver's car really is in one frame: the pixel of the ground under its middle, in the upright video.
package struct Mark: Hashable, Sendable {
    /// The frame's number, counted from 0.
    package var frame: Int
    package var driver: String
    package var pixel: Vector2

    package init(frame: Int, driver: String, pixel: Vector2) {
        (self.frame, self.driver, self.pixel) = (frame, driver, pixel)
    }
}
