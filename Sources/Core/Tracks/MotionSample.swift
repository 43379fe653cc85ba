import Geometry
import Support

/// One reading of a device's motion sensors, along the axes of its log.
package struct MotionSample: Equatable, Sendable {
    package var time: Instant
    /// The accelerometer's reading in m/s². It includes gravity, so it points up when the device is at rest.
    package var acceleration: Vector3
    /// The gyroscope's rates in radians a second, following the right-hand rule.
    package var rotationRate: Vector3?
    /// The magnetometer's reading, in any unit. Its absolute strength is not used.
    package var magneticField: Vector3?

    package init(time: Instant, acceleration: Vector3, rotationRate: Vector3? = nil, magneticField: Vector3? = nil) {
        (self.time, self.acceleration) = (time, acceleration)
        (self.rotationRate, self.magneticField) = (rotationRate, magneticField)
    }
}
