import CSolver
import Foundation
import Geometry
import Support

// Converts between a scene's `Lens`, in video pixels, and the odometry's `Intrinsics`, in tracked pixels.
extension CameraMotion.Request {
    /// The standard deviations of the first guess at the intrinsics. They limit how far the odometry can change each
    /// value.
    private enum Prior {
        /// The focal length's standard deviation, as a fraction of its value. `assumedFocal` applies to a default focal
        /// length, and `statedFocal` to a focal length from the video's metadata.
        static let assumedFocal = 0.4
        static let statedFocal = 0.1
        /// The deviation of `Intrinsics.radial`, which runs from 0 to 1.
        static let radial = 0.3
        /// The deviation of the principal point, as a share of the picture's longer side.
        static let centre = 0.015
        /// The deviation of the readout time, in seconds. Real readout times run from about 0.005 to 0.035.
        static let readout = 0.02
    }

    /// The width of the left black bar and the height of the top one, in video pixels.
    private var margin: Vector2 {
        Vector2(Double(size.width - picture.width), Double(size.height - picture.height)) / 2
    }

    var scansAcross: Bool {
        if case .sought = readout { picture.height > picture.width } else { false }
    }

    func lens(trackedAt tracked: PixelSize) -> Lens {
        var cropped = lens
        cropped.centre -= margin
        return cropped.resized(from: picture, to: tracked)
    }

    /// The value of `Intrinsics.radial` that describes the lens exactly: 1 for a pinhole, or 0 for an ideal fisheye. It
    /// is nil for any other lens, which must be given to the odometry as a `RayTable`.
    var radial: Double? {
        guard lens.stretch == nil, lens.focal.x == lens.focal.y else { return nil }
        return lens.model == .pinhole ? 1 : lens.model == .fisheye(k1: 0, k2: 0, k3: 0, k4: 0) ? 0 : nil
    }

    func prior(trackedAt tracked: PixelSize) -> (values: Intrinsics, deviations: Intrinsics) {
        let small = lens(trackedAt: tracked)
        var values = Intrinsics(
            focal: (small.focal.x + small.focal.y) / 2, radial: radial ?? 1, centre_x: small.centre.x,
            centre_y: small.centre.y, readout: 0)
        var deviations = Intrinsics()
        switch readout {
        case .stated(let seconds): values.readout = seconds
        case .sought(let expected): (values.readout, deviations.readout) = (expected, Prior.readout)
        }
        guard sought != .nothing else { return (values, deviations) }
        deviations.focal = sought.isAssumed ? Prior.assumedFocal : Prior.statedFocal
        if sought != .focalLength, radial != nil { deviations.radial = Prior.radial }
        // The principal point is estimated only if it starts at the picture's centre. Any other position came from the
        // scene or the video's metadata, so it is not changed.
        let middle = Vector2(Double(size.width - 1), Double(size.height - 1)) / 2
        let spread = Prior.centre * Double(max(tracked.width, tracked.height))
        if lens.centre == middle { (deviations.centre_x, deviations.centre_y) = (spread, spread) }
        return (values, deviations)
    }

    /// Converts the intrinsics that the odometry estimated to the closest `Lens` that a scene file can describe. The
    /// result's pixel values refer to `size`.
    func lens(for found: Intrinsics, trackedAt tracked: PixelSize) -> Lens {
        let (stated, k) = (prior(trackedAt: tracked).values, found.radial)
        // The odometry's lens model puts a ray at angle θ at the radius tan(θ√k) / √k. The coefficients below come from
        // expanding that radius as a power series: in tan θ for the Brown model, and in θ for the fisheye model. The
        // Brown model is more accurate for a lens that is close to a pinhole.
        let model: Lens.Model =
            if radial == nil || k == stated.radial {
                lens.model
            } else if k > 0.75 {
                .brown(k1: (k - 1) / 3, k2: (k - 1) * (2 * k - 3) / 15, p1: 0, p2: 0, k3: 0)
            } else {
                .fisheye(k1: k / 3, k2: pow(k, 2) * 2 / 15, k3: pow(k, 3) * 17 / 315, k4: pow(k, 4) * 62 / 2835)
            }
        let shift = Vector2(found.centre_x - stated.centre_x, found.centre_y - stated.centre_y)
        return Lens(
            focal: lens.focal * (found.focal / stated.focal),
            centre: lens.centre + shift * pixelScale(trackedAt: tracked),
            model: model, stretch: lens.stretch)
    }

    /// The number of video pixels across one pixel of the tracked picture.
    func pixelScale(trackedAt tracked: PixelSize) -> Double { Double(picture.width) / Double(tracked.width) }
}

/// A lens as a grid of rays, which the odometry can look up without knowing the lens's model.
struct RayTable {
    /// The distance between the grid's points, in pixels. At this spacing, the interpolation error is about 0.02
    /// pixels.
    private static let spacing = 8

    private var columns = 0
    private var rows = 0
    private var rays: [Triple] = []

    /// A table with no rays.
    init() {}

    init(_ lens: Lens, size: PixelSize) {
        (columns, rows) = (size.width / Self.spacing + 2, size.height / Self.spacing + 2)
        for row in 0..<rows {
            rays += (0..<columns).map {
                Triple(lens.ray(through: Vector2(Double($0), Double(row)) * Double(Self.spacing)))
            }
        }
    }

    func withGrid<Result>(_ body: (RayGrid) -> Result) -> Result {
        rays.withUnsafeBufferPointer {
            body(RayGrid(columns: Int32(columns), rows: Int32(rows), spacing: Double(Self.spacing), rays: $0.address))
        }
    }
}
