import Foundation
import Settings
import Support

/// Converts between a slider's position, from 0 to 1, and a rounded value.
struct SliderScale: Equatable {
    let range: ClosedRange<Double>
    let isLogarithmic: Bool

    /// Makes a scale that covers the setting's usual range. If `value` is outside that range, as when a clock is an
    /// hour off, the range is changed to include `value`.
    init(_ number: SettingKind.Number, holding value: Double) {
        let (low, high) = (number.usual.lowerBound, number.usual.upperBound)
        isLogarithmic = number.isLogarithmic && value > 0
        if number.usual.contains(value) {
            range = number.usual
        } else if isLogarithmic {
            range = min(low, value)...max(high, value)
        } else {
            let half = (high - low) / 2
            let middle = (value / half).rounded() * half
            range = (middle - half...middle + half).clamped(to: number.valid)
        }
    }

    /// The position at which the slider's filled part begins. That is the value zero if the range includes zero, and
    /// otherwise the left end.
    var originShare: Double { range.contains(0) ? share(of: 0) : 0 }

    func share(of value: Double) -> Double {
        let (low, high, within) = (range.lowerBound, range.upperBound, value.clamped(to: range))
        guard high > low else { return 0 }
        return isLogarithmic ? log(within / low) / log(high / low) : (within - low) / (high - low)
    }

    /// Returns the value at a position, rounded to the precision that a fine drag can achieve.
    func value(at share: Double) -> Double {
        let (low, high) = (range.lowerBound, range.upperBound)
        guard high > low else { return low }
        let exact = isLogarithmic ? low * pow(high / low, share) : low.mixed(with: high, share)
        let places = isLogarithmic ? 2 - log10(exact).rounded(.down) : 3 - log10(high - low).rounded(.down)
        let rounded = (exact * pow(10, places)).rounded() / pow(10, places)
        return (Double(rounded.trimmed(places: 9)) ?? rounded).clamped(to: range)
    }
}

/// The state of a slider during a drag.
struct SliderGrip {
    let scale: SliderScale
    var share: Double
    var pointerShare: Double
    /// Whether the pointer has moved. Pressing the knob without moving it must not round the value.
    var hasMoved: Bool

    mutating func follow(_ newPointerShare: Double, isFine: Bool) -> Double? {
        hasMoved = hasMoved || newPointerShare != pointerShare
        share += (newPointerShare - pointerShare) * (isFine ? 0.1 : 1)
        pointerShare = newPointerShare
        return hasMoved ? scale.value(at: share.clamped(to: 0...1)) : nil
    }
}
