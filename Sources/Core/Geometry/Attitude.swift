import Foundation

/// An orientation, as three angles that are applied in the order heading, pitch, roll.
///
/// Curbside has three sets of axes, all right-handed:
/// - world: east, north, up;
/// - body: forward, right, down;
/// - camera: right, down, forward, as in OpenCV.
package struct Attitude: Hashable, Sendable {
    /// The heading is measured clockwise from true north.
    package var heading: Angle
    /// The pitch is positive when the nose is up.
    package var pitch: Angle
    /// The roll is positive when the right side is down.
    package var roll: Angle

    package init(heading: Angle, pitch: Angle = .zero, roll: Angle = .zero) {
        (self.heading, self.pitch, self.roll) = (heading, pitch, roll)
    }

    package init(worldFromBody: Rotation) {
        let (forward, right, down) = (worldFromBody * .unitX, worldFromBody * .unitY, worldFromBody * .unitZ)
        pitch = .radians(atan2(forward.z, forward.xy.length))
        if forward.xy.length > 1e-7 {
            heading = .bearing(of: forward.xy)
            roll = .radians(atan2(-right.z, -down.z))
        } else {
            // When the body points straight up or down, heading and roll turn about the same axis (gimbal lock). The
            // whole turn is then counted as heading.
            heading = (Angle.bearing(of: right.xy) - .degrees(90)).positive
            roll = .zero
        }
    }

    /// Recovers the three angles from a `parentFromBody` rotation. The heading is from -180° to 180°.
    package init(parentFromBody: Rotation) {
        self.init(worldFromBody: Self.worldFromLevelNorth * parentFromBody)
        heading = heading.signed
    }

    /// The three angles as a rotation relative to a parent body's axes, such as that of a camera on its vehicle.
    package var parentFromBody: Rotation {
        Rotation(heading, about: .unitZ) * Rotation(pitch, about: .unitY) * Rotation(roll, about: .unitX)
    }

    package var worldFromBody: Rotation { Self.worldFromLevelNorth * parentFromBody }
    package var worldFromCamera: Rotation { worldFromBody * Self.bodyFromCamera }

    package static let bodyFromCamera = Rotation(x: .unitY, y: .unitZ, z: .unitX)
    private static let worldFromLevelNorth = Rotation(x: .unitY, y: .unitX, z: -.unitZ)
}
