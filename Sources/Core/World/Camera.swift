import Geometry
import Support

/// The camera in one frame. It is the world's origin: world points are metres east, north and up of it.
package struct Camera: Equatable, Sendable {
    package let size: PixelSize
    /// In pixels of `size`.
    package let lens: Lens
    /// With the mounting applied.
    package let attitude: Attitude
    package let cameraFromWorld: Rotation

    package init(size: PixelSize, lens: Lens, attitude: Attitude) {
        (self.size, self.lens, self.attitude) = (size, lens, attitude)
        cameraFromWorld = attitude.worldFromCamera.inverse
    }

    /// Nil for a point behind the camera, or outside its lens's valid field.
    package func pixel(of worldPoint: Vector3) -> Vector2? { lens.project(cameraFromWorld * worldPoint) }

    /// The unit direction in the world that lands on a pixel.
    package func ray(through pixel: Vector2) -> Vector3 { cameraFromWorld.inverse * lens.ray(through: pixel) }

    /// Pixels of this picture for each pixel of one with 1080 rows. A portrait picture is measured by its width.
    package var pixelScale: Double { Double(min(size.width, size.height)) / 1080 }
}
