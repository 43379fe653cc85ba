import Foundation

extension Comparable {
    package func clamped(to range: ClosedRange<Self>) -> Self { min(max(self, range.lowerBound), range.upperBound) }
}

extension Double {
    /// Exactly `places` decimals, with a point whatever the locale, and never `-0`.
    package func fixed(_ places: Int) -> String {
        let text = String(format: "%.\(places)f", self)
        return text.hasPrefix("-") && !text.contains { $0 != "-" && $0 != "0" && $0 != "." }
            ? String(text.dropFirst()) : text
    }

    /// At most `places` decimals, with no trailing zeros.
    package func trimmed(places: Int = 6) -> String {
        var text = fixed(places)
        guard text.contains(".") else { return text }
        while text.hasSuffix("0") { text.removeLast() }
        if text.hasSuffix(".") { text.removeLast() }
        return text
    }

    /// The nearest integer within `range`. Unlike `Int(_:)` it never traps; NaN gives the lower bound.
    package func integer(in range: ClosedRange<Int>) -> Int {
        guard self > Double(range.lowerBound) else { return range.lowerBound }
        return self < Double(range.upperBound) ? Int(rounded()) : range.upperBound
    }

    /// The value `share` of the way from this one to `other`.
    package func mixed(with other: Double, _ share: Double) -> Double { self + (other - self) * share }

    /// 0 up to `low`, 1 from `high`, and an S-curve between.
    package func smoothStep(from low: Double, to high: Double) -> Double {
        let share = ((self - low) / (high - low)).clamped(to: 0...1)
        return share * share * (3 - 2 * share)
    }
}

extension Int {
    /// The digits, with leading zeros up to a width.
    package func padded(to width: Int) -> String {
        let digits = String(self)
        return String(repeating: "0", count: Swift.max(0, width - digits.count)) + digits
    }

    /// `1 fix`, `2 fixes`.
    package func counted(_ singular: String, _ plural: String? = nil) -> String {
        "\(self) \(self == 1 ? singular : plural ?? singular + "s")"
    }
}

extension Sequence where Element: Comparable {
    /// The middle element; the upper of the two when the count is even.
    package var median: Element? {
        let ordered = sorted()
        return ordered.isEmpty ? nil : ordered[ordered.count / 2]
    }
}

extension RandomAccessCollection {
    /// By bisection, the first index whose element passes, or `endIndex`. Those that pass must follow those that fail.
    @inlinable
    package func partitionPoint(where passes: (Element) -> Bool) -> Index {
        var low = startIndex
        var remaining = count
        while remaining > 0 {
            let half = remaining / 2
            let middle = index(low, offsetBy: half)
            if passes(self[middle]) {
                remaining = half
            } else {
                low = index(after: middle)
                remaining -= half + 1
            }
        }
        return low
    }
}
