import Foundation
import Geometry
import Support

/// Splits an accelerometer's readings into gravity and motion. A low-pass filter gives the gravity, and the remainder
/// is the motion.
package struct GravityFilter: Sendable {
    private let weight: Double
    private var last: (time: Instant, gravity: Vector3)?

    /// `weight` is the filter's weight for each new reading at 50 Hz. At other rates it is adjusted to give the same
    /// response.
    package init(weight: Double) { self.weight = weight }

    package mutating func split(_ sample: MotionSample) -> (gravity: Vector3, motion: Vector3) {
        var gravity = sample.acceleration
        if let last {
            gravity = last.gravity.mixed(with: gravity, 1 - pow(1 - weight, 50 * (sample.time - last.time).seconds))
        }
        last = (sample.time, gravity)
        return (gravity, sample.acceleration - gravity)
    }
}
