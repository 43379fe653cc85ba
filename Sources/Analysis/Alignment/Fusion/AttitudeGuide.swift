import Tracks
import World

/// What the logs say of the rider's attitude. It holds the picture's slow drift, and stands in where the picture fails.
package struct AttitudeGuide: Sendable {
    package enum Heading: Sendable {
        /// A compass, a gyroscope or a logged heading: where the rider faces.
        case measured
        /// Where the rider moves.
        case course
        /// One direction, which is taken as the first frame's.
        case fixed
    }

    package let source: any AttitudeSource
    package let heading: Heading
    /// Whether the pitch and roll are measured, rather than taken as level.
    package let hasTilt: Bool
    /// What the attitude comes from.
    package let method: Camera.Method

    package init(
        _ source: any AttitudeSource, heading: Heading, hasTilt: Bool,
        method: Camera.Method = .course
    ) {
        (self.source, self.heading, self.hasTilt) = (source, heading, hasTilt)
        self.method = method
    }
}
