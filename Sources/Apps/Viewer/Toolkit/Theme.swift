import CWindow
import Support

/// The window's colours and measures. The greys are dark and nearly neutral, so that they do not tint the footage.
enum Theme {
    static let stage = Color(hex: 0x0B0C0E)
    static let panel = Color(hex: 0x191B1F)
    static let field = Color(hex: 0x101114)
    static let raised = Color(hex: 0x282B31)
    static let hovered = Color(hex: 0x353941)
    static let line = Color(hex: 0x30333A)
    static let track = Color(hex: 0x454A54)

    static let text = Color(hex: 0xE8EAED)
    static let muted = Color(hex: 0xA9AFB9)
    static let faint = Color(hex: 0x7E8490)

    static let accent = Color(hex: 0xFFC53D)
    static let accentHovered = Color(hex: 0xFFD56E)
    static let onAccent = Color(hex: 0x1D1604)
    static let second = Color(hex: 0x5CB3FF)
    static let good = Color(hex: 0x5BD08A)
    static let trackedPoint = Color(hex: 0xFF4DF0)
    static let error = Color(hex: 0xFF8078)
    static let errorGround = Color(hex: 0x3D1B1C)

    /// The measures here are in points.
    static let margin = 16.0
    static let controlHeight = 28.0
    static let radius = 5.0
    static let statusHeight = 26.0

    static var palette: CWPalette {
        CWPalette(
            text: text.native, faint: faint.native, field: field.native, popup: panel.native, line: track.native,
            accent: accent.native)
    }
}

extension Color {
    var native: UInt32 {
        func byte(_ channel: Double) -> UInt32 { UInt32((channel * 255).integer(in: 0...255)) }
        return byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(alpha) << 24
    }
}
