import Geometry
import Support

/// The camera in one frame. It is the world's origin: world points are metres east, north and up of it.
package struct Camera: Equatable, Sendable {
    /// Where on Earth a camera is.
    package struct Position: Equatable, Sendable {
        package var coordinate: Coordinate
        /// Metres, over whatever datum the rider's log uses. Nil when nothing tells.
        package var altitude: Double?

        package init(coordinate: Coordinate, altitude: Double?) {
            (self.coordinate, self.altitude) = (coordinate, altitude)
        }
    }

    /// What told which way a camera faces. The raw values complete a sentence for people.
    package enum Method: String, Sendable {
        case picture = "the picture"
        case logged = "the log's heading, pitch and roll"
        case sensors = "the motion sensors"
        case compass = "the log's heading"
        case course = "the rider's course"
        case fixed = "a fixed heading"
    }

    /// Nil while there is no fix. Then nothing can be placed in the world.
    package let position: Position?
    /// Which way the lens faces, with any turn of its mount on the rider already in it.
    package let attitude: Attitude
    /// The lens, in pixels of `size`.
    package let lens: Lens
    /// The picture's size, upright.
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

    /// The same camera for a picture that its own lies in as `framing` says.
    package func framed(by framing: Framing) -> Camera {
        var lens = lens
        lens.centre += Vector2(Double(framing.left), Double(framing.top))
        return Camera(position: position, attitude: attitude, lens: lens, size: framing.size, method: method)
    }

    /// Which way a rider faces who carries the camera at this mounting.
    package func riderAttitude(mounting: Attitude) -> Attitude {
        Attitude(worldFromBody: attitude.worldFromBody * mounting.parentFromBody.inverse)
    }

    /// Nil for a point behind the camera, or outside its lens's valid field.
    package func pixel(of worldPoint: Vector3) -> Vector2? { lens.project(cameraFromWorld * worldPoint) }

    /// The unit direction in the world that lands on a pixel.
    package func ray(through pixel: Vector2) -> Vector3 { cameraFromWorld.inverse * lens.ray(through: pixel) }

    /// Pixels of this picture for each pixel of one with 1080 rows. A portrait picture is measured by its width.
    package var pixelScale: Double { Double(min(size.width, size.height)) / 1080 }
}
