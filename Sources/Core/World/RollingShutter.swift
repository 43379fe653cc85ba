import Geometry
import Support

/// A shutter that reads one scan line after another. A frame's time is the time at which its middle line is read.
package struct RollingShutter: Equatable, Sendable {
    /// The time to read from the top row to the bottom one, or from the left column to the right one. It is in seconds
    /// of the logs' clock.
    package let readout: Double
    private let scansAcross: Bool
    /// The fraction of the frame, in the direction of the scan, that is picture rather than black bars.
    private let extent: Double

    package init(readout: Double, scansAcross: Bool = false, picture: PixelSize, in frame: PixelSize) {
        (self.readout, self.scansAcross) = (readout, scansAcross)
        extent =
            scansAcross ? Double(picture.width) / Double(frame.width) : Double(picture.height) / Double(frame.height)
    }

    /// When a pixel is read, as a fraction of the readout time. It runs from -0.5 at the picture's top or left edge to
    /// 0.5 at the opposite edge.
    package func scan(of pixel: Vector2, in size: PixelSize) -> Double {
        let share = scansAcross ? (pixel.x + 0.5) / Double(size.width) : (pixel.y + 0.5) / Double(size.height)
        return ((share - 0.5) / extent).clamped(to: -0.5...0.5)
    }
}
