import Geometry
import Support

/// A shutter that reads one scan line after another. A frame's time is that of the line through its middle.
package struct RollingShutter: Equatable, Sendable {
    /// Seconds on the logs' clock, from the top row to the bottom one, or from the left column to the right one.
    package let readout: Double
    private let scansAcross: Bool
    /// The share of the frame, along the scan, that is picture and not black bars.
    private let extent: Double

    package init(readout: Double, scansAcross: Bool = false, picture: PixelSize, in frame: PixelSize) {
        (self.readout, self.scansAcross) = (readout, scansAcross)
        extent =
            scansAcross ? Double(picture.width) / Double(frame.width) : Double(picture.height) / Double(frame.height)
    }

    /// When a pixel of a frame of this size was read: from -0.5 at the picture's top or left edge to 0.5 at the other.
    package func scan(of pixel: Vector2, in size: PixelSize) -> Double {
        let share = scansAcross ? (pixel.x + 0.5) / Double(size.width) : (pixel.y + 0.5) / Double(size.height)
        return ((share - 0.5) / extent).clamped(to: -0.5...0.5)
    }
}
