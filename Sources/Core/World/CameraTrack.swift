import Geometry
import Support
import Tracks

/// The camera's position, attitude and lens, as a pure function of time. The camera's position may differ from the
/// rider's logged position, so everything that is drawn in the world must get the camera from here.
package protocol CameraTrack: Sendable {
    /// The size of the video after it is rotated upright. The pixel values of each camera's lens refer to this size.
    var size: PixelSize { get }
    /// The measured rotation of the camera relative to the rider. Nil if it was not measured.
    var foundMounting: Attitude? { get }
    /// The timing of the rolling shutter. Nil if the camera has a global shutter.
    var shutter: RollingShutter? { get }
    /// The camera at an instant of the logs' clock.
    func camera(at time: Instant) -> Camera
    /// The camera at the moment when one scan line of the frame at `time` was read. `scan` runs from -0.5 to 0.5, as
    /// returned by `RollingShutter.scan(of:in:)`.
    func camera(at time: Instant, scan: Double) -> Camera
}

extension CameraTrack {
    /// The instant at which one scan line of the frame at `time` was read.
    package func instant(_ time: Instant, scan: Double) -> Instant { time + .seconds((shutter?.readout ?? 0) * scan) }

    package func camera(at time: Instant, scan: Double) -> Camera { camera(at: instant(time, scan: scan)) }
}

/// A camera that is at the rider's logged position, and turns with the rider.
package struct LoggedCameraTrack: CameraTrack {
    package var rider: any Trajectory
    /// Which way the rider faces.
    package var attitude: any AttitudeSource
    /// What `attitude` comes from.
    package var method: Camera.Method
    /// The camera's rotation relative to the rider's axes.
    package var mounting: Attitude
    /// The lens of the first frame.
    package var lens: Lens
    package var zoom: Zoom
    package var shutter: RollingShutter?
    package var size: PixelSize
    package var foundMounting: Attitude? { nil }

    package init(
        rider: any Trajectory, attitude: any AttitudeSource, method: Camera.Method,
        mounting: Attitude = Attitude(heading: .zero), lens: Lens, zoom: Zoom = Zoom(), shutter: RollingShutter? = nil,
        size: PixelSize
    ) {
        (self.rider, self.attitude, self.method, self.mounting) = (rider, attitude, method, mounting)
        (self.lens, self.zoom, self.shutter, self.size) = (lens, zoom, shutter, size)
    }

    package func camera(at time: Instant) -> Camera {
        let position = rider.whereabouts(at: time).pose.map {
            Camera.Position(coordinate: $0.coordinate, altitude: $0.altitude)
        }
        let worldFromBody = attitude.attitude(at: time).worldFromBody * mounting.parentFromBody
        return Camera(
            position: position, attitude: Attitude(worldFromBody: worldFromBody),
            lens: zoom.applied(to: lens, at: time), size: size, method: method
        )
    }
}

/// The camera of a photograph. It is the same at every instant.
package struct StillCameraTrack: CameraTrack {
    private let camera: Camera

    package init(_ camera: Camera) { self.camera = camera }

    package var size: PixelSize { camera.size }
    package var shutter: RollingShutter? { nil }
    package var foundMounting: Attitude? { nil }

    package func camera(at time: Instant) -> Camera { camera }
}
