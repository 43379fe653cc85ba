import Foundation
import Settings
import Support

/// A round length for a map's scale: 1, 2 or 5 times a power of ten.
package struct ScaleBar: Equatable, Sendable {
    package let metres: Double
    package let text: String

    /// Chooses the longest round length that is at most `limit` metres.
    package init(atMost limit: Double, units: HUDSettings.Units) {
        let (small, large) = units == .metric ? ((1.0, "m"), (1000.0, "km")) : ((0.3048, "ft"), (1609.344, "mi"))
        let (size, name) = limit >= large.0 ? large : small
        let decade = pow(10, log10(limit / size).rounded(.down))
        let count = [5, 2].map { $0 * decade }.first { $0 * size <= limit } ?? decade
        (metres, text) = (count * size, "\(count.trimmed()) \(name)")
    }
}
