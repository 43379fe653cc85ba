import Foundation

extension Comparable {
    package func clamped(to range: ClosedRange<Self>) -> Self { min(max(self, range.lowerBound), range.upperBound) }
}

extension Double {
    /// Formats the number with exactly `places` decimals. It uses a decimal point in every locale, and never gives
    /// `-0`.
    package func fixed(_ places: Int) -> String {
        let text = String(format: "%.\(places)f", self)
        return text.hasPrefix("-") && !text.contains { $0 != "-" && $0 != "0" && $0 != "." }
            ? String(text.dropFirst()) : text
    }

    /// Formats the number with at most `places` decimals, and no trailing zeros.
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

    /// Linear interpolation. A `share` of 0 gives this value, and 1 gives `other`.
    package func mixed(with other: Double, _ share: Double) -> Double { self + (other - self) * share }

    /// Returns 0 at or below `low`, 1 at or above `high`, and follows a smooth S-curve in between.
    package func smoothStep(from low: Double, to high: Double) -> Double {
        let share = ((self - low) / (high - low)).clamped(to: 0...1)
        return share * share * (3 - 2 * share)
    }
}

extension Int {
    /// The number as text, padded with leading zeros to at least `width` characters.
    package func padded(to width: Int) -> String {
        let digits = String(self)
        return String(repeating: "0", count: Swift.max(0, width - digits.count)) + digits
    }

    /// The number followed by a noun in the right form, as in `1 fix` or `2 fixes`.
    package func counted(_ singular: String, _ plural: String? = nil) -> String {
        "\(self) \(self == 1 ? singular : plural ?? singular + "s")"
    }
}

extension Sequence where Element: Comparable {
    /// The middle element in sorted order. If the count is even, it is the larger of the two middle elements.
    package var median: Element? {
        let ordered = sorted()
        return ordered.isEmpty ? nil : ordered[ordered.count / 2]
    }
}

extension RandomAccessCollection {
    /// Finds by binary search the index of the first element that passes the test, or `endIndex` if none does. All the
    /// elements that fail must come before all those that pass.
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
