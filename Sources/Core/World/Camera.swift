import Geometry
import Support

/// The camera in one frame of the video. The camera is the origin of the world's axes, so a world point is given in
/// metres east, north and up from the camera.
package struct Camera: Equatable, Sendable {
    /// Where on Earth a camera is.
    package struct Position: Equatable, Sendable {
        package var coordinate: Coordinate
        /// The altitude in metres, in the vertical datum of the rider's log. Nil if it is unknown.
        package var altitude: Double?

        package init(coordinate: Coordinate, altitude: Double?) {
            (self.coordinate, self.altitude) = (coordinate, altitude)
        }
    }

    /// The source of a camera's attitude. The raw values are phrases for use in messages.
    package enum Method: String, Sendable {
        case picture = "the picture"
        case logged = "the log's heading, pitch and roll"
        case sensors = "the motion sensors"
        case compass = "the log's heading"
        case course = "the rider's course"
        case fixed = "a fixed heading"
    }

    /// The camera's position. It is nil while the rider has no fix, and then nothing can be placed in the world.
    package let position: Position?
    /// The direction in which the lens faces. It includes the rotation of the camera's mount on the rider.
    package let attitude: Attitude
    /// The lens. Its pixel values refer to a picture of the size `size`.
    package let lens: Lens
    /// The picture's size, after any rotation that makes it upright.
    package let size: PixelSize
    package let method: Method
    package let cameraFromWorld: Rotation

    package init(position: Position?, attitude: Attitude, lens: Lens, size: PixelSize, method: Method) {
        (self.position, self.attitude, self.lens, self.size, self.method) = (position, attitude, lens, size, method)
        cameraFromWorld = attitude.worldFromCamera.inverse
    }

    /// The same camera, with its picture stretched to another size.
    package func resized(to target: PixelSize) -> Camera {
        Camera(
            position: position, attitude: attitude, lens: lens.resized(from: size, to: target), size: target,
            method: method)
    }

    /// The camera for an output picture, in which this camera's picture is positioned by `framing`.
    package func framed(by framing: Framing) -> Camera {
        var lens = lens
        lens.centre += Vector2(Double(framing.left), Double(framing.top))
        return Camera(position: position, attitude: attitude, lens: lens, size: framing.size, method: method)
    }

    /// The rider's attitude, given the rotation with which the camera is mounted on the rider.
    package func riderAttitude(mounting: Attitude) -> Attitude {
        Attitude(worldFromBody: attitude.worldFromBody * mounting.parentFromBody.inverse)
    }

    /// The pixel at which a world point appears. Nil if the point is behind the camera or outside the lens's valid
    /// field.
    package func pixel(of worldPoint: Vector3) -> Vector2? { lens.project(cameraFromWorld * worldPoint) }

    /// The unit direction, in the world's axes, that projects to a pixel.
    package func ray(through pixel: Vector2) -> Vector3 { cameraFromWorld.inverse * lens.ray(through: pixel) }

    /// The factor that scales a length designed for 1080p to this picture: its shorter side divided by 1080.
    package var pixelScale: Double { Double(min(size.width, size.height)) / 1080 }
}
