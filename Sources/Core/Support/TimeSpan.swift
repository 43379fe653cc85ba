/// A length of time, or a time within a video. It is stored in whole microseconds, so that rounding cannot make a frame
/// and a fix at the same time compare as unequal.
package struct TimeSpan: Hashable, Comparable, AdditiveArithmetic, Sendable {
    /// The largest span in microseconds, about 30,000 years. Conversions clamp to it, so that adding a few spans cannot
    /// overflow.
    private static let limit = 1e18

    package let microseconds: Int64

    package init(microseconds: Int64) { self.microseconds = microseconds }

    /// Converts from seconds without ever trapping. A huge value is clamped, and NaN becomes zero.
    package static func seconds(_ seconds: Double) -> TimeSpan {
        TimeSpan(microseconds: seconds.isNaN ? 0 : Int64((seconds * 1e6).rounded().clamped(to: -limit...limit)))
    }

    package static let zero = TimeSpan(microseconds: 0)

    package var seconds: Double { Double(microseconds) / 1e6 }

    package static func < (a: TimeSpan, b: TimeSpan) -> Bool { a.microseconds < b.microseconds }
    package static func + (a: TimeSpan, b: TimeSpan) -> TimeSpan {
        .init(microseconds: a.microseconds + b.microseconds)
    }
    package static func - (a: TimeSpan, b: TimeSpan) -> TimeSpan {
        .init(microseconds: a.microseconds - b.microseconds)
    }
    package static func * (span: TimeSpan, factor: Double) -> TimeSpan { .seconds(span.seconds * factor) }

    /// The span as text for a message, such as `12.3 s`, `4 min 05 s`, `2 h 00 min` or `3 days`.
    package var spoken: String {
        let total = abs(seconds)
        let whole = Int(total.rounded())
        let sign = microseconds < 0 ? "-" : ""
        if total < 59.95 { return sign + total.trimmed(places: total < 1 ? 3 : 1) + " s" }
        if whole < 3600 { return sign + "\(whole / 60) min \((whole % 60).padded(to: 2)) s" }
        if whole < 2 * 86400 { return sign + "\((whole + 30) / 3600) h \(((whole + 30) / 60 % 60).padded(to: 2)) min" }
        return sign + "\((whole + 43200) / 86400) days"
    }
}
