import Foundation

/// An sRGB colour with straight alpha. Channels run from 0 to 1.
package struct Color: Hashable, Sendable {
    package var red: Double
    package var green: Double
    package var blue: Double
    package var alpha: Double

    package init(red: Double, green: Double, blue: Double, alpha: Double = 1) {
        (self.red, self.green, self.blue, self.alpha) = (red, green, blue, alpha)
    }

    /// Reads `0xRRGGBB`.
    package init(hex: UInt32, alpha: Double = 1) {
        func channel(_ shift: UInt32) -> Double { Double(hex >> shift & 0xFF) / 255 }
        self.init(red: channel(16), green: channel(8), blue: channel(0), alpha: alpha)
    }

    /// Parses `#RRGGBB`, `#RGB`, or a colour name from `names`.
    package init?(_ text: String) {
        if let named = Self.names[text.lowercased()] {
            self.init(hex: named)
            return
        }
        var digits = text.hasPrefix("#") ? String(text.dropFirst()) : text
        if digits.count == 3 { digits = digits.map { "\($0)\($0)" }.joined() }
        guard digits.count == 6, digits.allSatisfy(\.isHexDigit), let hex = UInt32(digits, radix: 16) else {
            return nil
        }
        self.init(hex: hex)
    }

    package static let white = Color(hex: 0xFFFFFF)
    package static let black = Color(hex: 0)

    /// The colours that can be chosen by name. Their shades are picked to look right as car paint.
    package static let names: [String: UInt32] = [
        "black": 0x16181C, "white": 0xF4F4F2, "silver": 0xB8BCC2, "grey": 0x6E7379, "gray": 0x6E7379, "red": 0xD01F26,
        "orange": 0xF07818, "yellow": 0xF7C416, "green": 0x23924A, "blue": 0x1F5FD0, "purple": 0x7A3FC0,
        "pink": 0xEC6AA8, "brown": 0x70482A, "cyan": 0x20B8D0,
    ]

    /// Red, green and blue, from 0 to 255.
    package var bytes: [Int] { [red, green, blue].map { ($0 * 255).integer(in: 0...255) } }

    /// The colour as `#RRGGBB`.
    package var hex: String { "#" + bytes.map { String(format: "%02X", $0) }.joined() }

    /// Red, green and blue in linear light.
    package var linear: SIMD3<Double> {
        func decode(_ value: Double) -> Double { value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4) }
        return SIMD3(decode(red), decode(green), decode(blue))
    }

    package func withAlpha(_ alpha: Double) -> Color { Color(red: red, green: green, blue: blue, alpha: alpha) }
}
