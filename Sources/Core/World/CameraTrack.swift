import Geometry
import Support
import Tracks

/// The camera's position, attitude and lens, as a pure function of time. All that is drawn in the world takes the
/// camera from here alone, so its position need not be the rider's fix.
package protocol CameraTrack: Sendable {
    /// The size of the upright video, which every camera's lens is given in.
    var size: PixelSize { get }
    /// How the camera was found to sit on the rider. Nil unless that was measured.
    var foundMounting: Attitude? { get }
    /// Nil for a global shutter.
    var shutter: RollingShutter? { get }
    /// The camera at an instant of the logs' clock.
    func camera(at time: Instant) -> Camera
    /// The camera of one scan line of the frame at an instant. `scan` is as `RollingShutter.scan(of:in:)` gives it.
    func camera(at time: Instant, scan: Double) -> Camera
}

extension CameraTrack {
    /// When one scan line of the frame at an instant was read.
    package func instant(_ time: Instant, scan: Double) -> Instant { time + .seconds((shutter?.readout ?? 0) * scan) }

    package func camera(at time: Instant, scan: Double) -> Camera { camera(at: instant(time, scan: scan)) }
}

/// A camera that is at the rider's fix, and turns with the rider.
package struct LoggedCameraTrack: CameraTrack {
    package var rider: any Trajectory
    /// Which way the rider faces.
    package var attitude: any AttitudeSource
    /// What `attitude` comes from.
    package var method: Camera.Method
    /// The camera's turn within the rider's own axes.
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

/// The camera of a photograph, which stays where it was when that was taken.
package struct StillCameraTrack: CameraTrack {
    private let camera: Camera

    package init(_ camera: Camera) { self.camera = camera }

    package var size: PixelSize { camera.size }
    package var shutter: RollingShutter? { nil }
    package var foundMounting: Attitude? { nil }

    package func camera(at time: Instant) -> Camera { camera }
}
