import Geometry
import Settings
import Support

/// Applies the `filter.*` settings that test one fix at a time. It is used for both logs and live feeds.
package struct FixFilter: Sendable {
    private let settings: FilterSettings
    private var lastKept: Coordinate?
    private var lastHeading: Angle?

    /// Whether a magnetic heading was used with no `filter.declination`.
    package private(set) var lackedDeclination = false

    package init(_ settings: FilterSettings) { self.settings = settings }

    package static let declinationWarning = Note.warning(
        "a magnetic heading is taken as true; set filter.declination to the local declination in degrees")

    /// Whether the fix passes `filter.accuracy`. A fix that reports no accuracy passes.
    package func isAccurate(_ fix: Fix) -> Bool { fix.accuracy.map((0...settings.accuracy).contains) ?? true }

    /// Whether the fix is at least `filter.distance` from the last fix kept. If so, it becomes the last fix kept.
    package mutating func hasMoved(_ fix: Fix) -> Bool {
        if settings.distance > 0, let lastKept, lastKept.distance(to: fix.coordinate) < settings.distance {
            return false
        }
        lastKept = fix.coordinate
        return true
    }

    /// The fix's heading from true north, after applying `filter.declination` and `filter.heading`. Nil if the heading
    /// is missing or marked as invalid.
    package mutating func trueHeading(of fix: Fix) -> Angle? {
        if let accuracy = fix.headingAccuracy, accuracy < .zero { return nil }
        guard let heading = fix.heading ?? fix.magneticHeading.map({ $0 + (settings.declination ?? .zero) }) else {
            return nil
        }
        if fix.heading == nil, settings.declination == nil { lackedDeclination = true }
        if let lastHeading, (heading - lastHeading).signed.magnitude < settings.heading { return lastHeading }
        lastHeading = heading.positive
        return lastHeading
    }
}
