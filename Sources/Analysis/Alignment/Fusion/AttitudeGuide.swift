import Tracks
import World

/// The rider's attitude according to the logs. It corrects the slow drift of the attitude measured in the picture, and
/// replaces that attitude where the picture is unusable.
package struct AttitudeGuide: Sendable {
    package enum Heading: Sendable {
        /// The direction that the rider faces, from a compass, a gyroscope or a logged heading.
        case measured
        /// The direction in which the rider moves.
        case course
        /// A single heading, which applies to the first frame.
        case fixed
    }

    package let source: any AttitudeSource
    package let heading: Heading
    /// Whether the pitch and roll are measured, rather than taken as level.
    package let hasTilt: Bool
    /// The source of the attitude, such as motion sensors or the direction of travel.
    package let method: Camera.Method

    package init(
        _ source: any AttitudeSource, heading: Heading, hasTilt: Bool,
        method: Camera.Method = .course
    ) {
        (self.source, self.heading, self.hasTilt) = (source, heading, hasTilt)
        self.method = method
    }
}
