import Geometry
import Support

/// One line of text. Planning has no access to fonts, so it estimates the width. The renderer narrows a line that is
/// wider than the estimate.
package struct FlatText: Hashable, Sendable {
    package enum Alignment: Double, Sendable {
        case left = 0
        case centre = 0.5
        case right = 1
    }

    package var text: String
    /// The text's position. It is halfway up the capital letters, and at the left, middle or right according to
    /// `alignment`.
    package var anchor: Vector2
    /// The font size, in pixels.
    package var size: Double
    package var color: Color
    package var alignment: Alignment
    package var isBold: Bool
    /// An outline behind the letters, which keeps them readable on a busy background.
    package var halo: Stroke?
    /// The text's clockwise rotation about `anchor`.
    package var angle: Angle

    package init(
        _ text: String, at anchor: Vector2, size: Double, color: Color = .white, alignment: Alignment = .left,
        isBold: Bool = false, halo: Stroke? = nil, angle: Angle = .zero
    ) {
        (self.text, self.anchor, self.size, self.color) = (text, anchor, size, color)
        (self.alignment, self.isBold, self.halo, self.angle) = (alignment, isBold, halo, angle)
    }

    /// The maximum width of the line, in pixels.
    package var width: Double { Self.ems(of: text) * size * (isBold ? 1.06 : 1) }

    package var bounds: Rect? {
        let start = -width * alignment.rawValue
        let upright = Rect(x: start, y: -0.75 * size, width: width, height: 1.6 * size)
            .inset(by: -0.15 * size - (halo?.width ?? 0) / 2)
        let along = Vector2(angle.cosine, angle.sine)
        return Rect(around: upright.corners.map { anchor + along * $0.x + Vector2(-along.y, along.x) * $0.y })
    }

    /// Returns the text on one line and without control characters. Text wider than `ems` is cut and ends in an
    /// ellipsis.
    package static func shortened(_ text: String, toEms ems: Double) -> String {
        var line = ""
        for scalar in text.unicodeScalars.prefix(400) {
            let isBreak = [.control, .lineSeparator, .paragraphSeparator].contains(scalar.properties.generalCategory)
            line.unicodeScalars.append(isBreak ? " " : scalar)
        }
        guard Self.ems(of: line) > ems else { return line }
        var room = ems - Self.ems(of: "…")
        let kept = line.prefix { character in
            room -= Self.ems(of: String(character))
            return room >= 0
        }
        return kept + "…"
    }

    /// Returns the text's width in ems. It is exact for ASCII in the default font, with digits of equal width. For
    /// other scripts it uses a typical width.
    package static func ems(of text: String) -> Double {
        var hundredths = 0
        for scalar in text.unicodeScalars {
            switch scalar.value {
            case 0x20...0x7E: hundredths += asciiWidths[Int(scalar.value) - 0x20]
            case _ where [.nonspacingMark, .format].contains(scalar.properties.generalCategory): break
            case 0x590...0x6FF: hundredths += 56  // Hebrew and Arabic
            case 0xB80...0xDFF: hundredths += 85  // South Indian scripts
            case 0x1F000...0x1FAFF, 0x2600...0x27BF: hundredths += 125  // Emoji
            case 0x2010...: hundredths += 100  // Symbols, Chinese, Japanese and Korean
            default: hundredths += scalar.properties.isUppercase ? 75 : 62
            }
        }
        return Double(hundredths) / 100
    }

    /// The widths of the ASCII characters in Inter Medium, in hundredths of an em.
    private static let asciiWidths = [
        27, 30, 40, 64, 65, 83, 66, 22, 38, 38, 53, 67, 29, 47, 29, 37, 66, 66, 66, 66, 66, 66, 66, 66, 66, 66, 29, 29,
        67, 67, 67, 53, 97, 70, 66, 74, 73, 61, 59, 75, 75, 27, 56, 67, 57, 90, 75, 77, 64, 77, 65, 65, 66, 74, 70, 98,
        67, 69, 64, 38, 37, 38, 48, 46, 50, 57, 63, 57, 63, 59, 37, 62, 61, 25, 25, 56, 25, 89, 60, 61, 62, 62, 39, 54,
        38, 60, 57, 83, 56, 57, 56, 38, 35, 38, 67,
    ]
}
