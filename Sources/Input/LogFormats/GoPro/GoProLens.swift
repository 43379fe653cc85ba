import Geometry
import Support

/// A GoPro's description of its lens in the current filming mode. Newer cameras record the distortion curve, older
/// cameras record a field of view or the name of the mode, and the oldest record nothing.
struct GoProLens: Equatable, Sendable {
    private enum Mode: String {
        case wide = "W"
        case medium = "M"
        case narrow = "N"
        case linear = "L"
        case superView = "S"
        case hyperView = "H"
        case maxSuperView = "X"

        var name: String {
            switch self {
            case .wide: "Wide"
            case .medium: "Medium"
            case .narrow: "Narrow"
            case .linear: "Linear"
            case .superView: "SuperView"
            case .hyperView: "HyperView"
            case .maxSuperView: "Max SuperView"
            }
        }

        /// The field of view along the picture's longer side, without stabilisation. It is used if the file gives no
        /// angle.
        var nominalAngle: Angle {
            switch self {
            case .wide: .degrees(118)
            case .medium: .degrees(94)
            case .narrow: .degrees(64)
            case .linear: .degrees(86)
            case .superView, .hyperView: .degrees(122)
            case .maxSuperView: .degrees(148)
            }
        }

        /// The stretch to assume for this mode if the file does not record one. The values come from cameras that do
        /// record it. It is nil for a mode with no known stretch.
        var usualWarp: Warp? {
            switch self {
            case .superView:
                Warp(
                    squeeze: 4.0 / 3, across: [1.2100393, -1.2758402, 1.7751845, 0, 0, 0, 0, 0],
                    down: [0.9364, 0.4465, -0.7683, -0.3574, 1.1584, 0.3529])
            case .hyperView:
                Warp(
                    squeeze: 14.0 / 9,
                    across: [1.580514, -8.166883, 74.51987, -451.5002, 1551.292, -2735.542, 1923.157, -0.1086027],
                    down: [1.0238225, -0.1025671, 0, -0.263993, 0, 0.2979266])
            default: nil
            }
        }
    }

    /// How the image from the lens is stretched to fill the frame. `across` and `down` are polynomial coefficients,
    /// which are passed to `Stretch`.
    private struct Warp {
        /// The height of the unstretched image divided by the height of the frame, when both have the same width.
        let squeeze: Double
        let across: [Double]
        let down: [Double]

        var bends: Bool { squeeze != 1 || (across + down).count { $0 != 0 } > 2 }
    }

    /// The fraction of the picture's width that remains after stabilisation crops it.
    private static let stabilisedShare = 0.9
    /// The magnification at full digital zoom, which is assumed if the camera does not record its own value.
    private static let usualFullZoom = 2.0
    private static let equidistant = Lens.Model.fisheye(k1: 0, k2: 0, k3: 0, k4: 0)

    private var mode: Mode?
    /// The field of view between opposite corners of the frame.
    private var diagonal: Angle?
    private var numbers: [String: [Double]] = [:]
    /// The names of the terms of `MAPX` and `MAPY`, such as `x1y2`.
    private var terms: [String: [String]] = [:]

    /// Whether the file contains no information about the lens.
    var isBlank: Bool { self == GoProLens() }

    var summary: [String?] {
        [mode.map { $0.name + " lens" }, diagonal.map { $0.degrees.trimmed(places: 1) + "° across the diagonal" }]
    }

    mutating func take(_ item: GPMFItem) {
        switch item.key {
        case "VFOV": mode = Mode(rawValue: item.text)
        case "ZFOV": diagonal = item.numbers().first.flatMap { $0 > 10 && $0 < 200 ? .degrees($0) : nil }
        case "POLY", "ZMPL", "ARUW", "ARWA", "MAPX", "MAPY", "DZST", "DZMX":
            numbers[item.key.string] = Array(item.numbers().prefix(16))
        case "MXCF", "MYCF":
            // Normally each term's name is one sample. If the sample size is 1, all the names are in a single string.
            let size = item.sampleSize > 1 ? item.sampleSize : 256
            let texts = stride(from: 0, to: min(item.payload.count, 256), by: size).map {
                item.payload.slice($0, $0 + size).string.lowercased()
            }
            terms[item.key.string] = texts.flatMap { $0.split { !$0.isLetter && !$0.isNumber } }.map {
                // An exponent of 1 may be omitted, so `yx4` becomes `y1x4`.
                $0.dropFirst().first?.isLetter == true ? "\($0.prefix(1))1\($0.dropFirst())" : String($0)
            }
        default: break
        }
    }

    /// Returns the lens for upright pictures of this size, using the most precise tags that the file has.
    func stated(for size: PixelSize, isStabilised: Bool) -> StatedLens {
        // The Narrow mode is a cropped fisheye on older cameras, which record no angle. On later cameras it is
        // rectilinear.
        let isFisheye = mode != .linear && (mode != .narrow || (diagonal == nil && numbers["POLY"] == nil))
        if let lens = described(for: size) { return StatedLens(lens: lens, basis: .shape, isFisheye: isFisheye) }

        let lens = nominal(for: size, model: isFisheye ? Self.equidistant : .pinhole, isStabilised: isStabilised)
        let advice = "for another lens, set camera.fov and camera.lens, or camera.profile"
        // If the file has no mode and no angle, assume Wide. Wide is a GoPro's factory setting, so it is far more
        // likely than a rectilinear lens such as a phone's.
        guard mode != nil || diagonal != nil else {
            let angle = lens.fieldOfView(width: size.width).degrees.fixed(0)
            return StatedLens(
                lens: lens, basis: .assumption, isFisheye: true,
                warning: "this GoPro names no lens mode, so Wide is assumed, a fisheye of \(angle)°; \(advice)")
        }
        var stated = StatedLens(lens: lens, basis: lens.stretch == nil ? .angle : .shape, isFisheye: isFisheye)
        if numbers["POLY"] != nil {
            stated.warning =
                "this GoPro's description of its lens is damaged, so its mode's usual lens is taken; \(advice)"
        } else if mode == .maxSuperView {
            stated.warning =
                "this GoPro does not describe the stretch of Max SuperView, so cars are drawn too far from the "
                + "picture's centre; film in Wide"
        }
        return stated
    }

    /// Returns the angle that the centre pixel covers with this lens, divided by the angle that it covers with `other`.
    func angularScale(relativeTo other: GoProLens) -> Double? {
        func ratio(_ measure: (GoProLens) -> Double?) -> Double? {
            measure(self).flatMap { own in measure(other).map { own / $0 } }
        }
        let slope = ratio { $0.numbers["POLY"]?.dropFirst().first } ?? 1
        let scale = ratio { $0.numbers["ZMPL"]?.first }.map { $0 * slope } ?? ratio { $0.diagonal?.radians }
        return scale.flatMap { (0.2...1).contains($0) ? $0 : nil }
    }

    /// Returns the lens that `POLY`, `ZMPL`, `MAPX` and `MAPY` describe, or nil if the tags are missing or invalid.
    private func described(for size: PixelSize) -> Lens? {
        guard let curve = numbers["POLY"], let zoom = numbers["ZMPL"]?.first, (0.01...100).contains(zoom),
            let warp = statedWarp
        else { return nil }
        let stored = storedSize(of: size)
        // `POLY` is a polynomial that gives a ray's angle from the optical axis, in radians. Its input is the distance
        // from the centre, scaled so that half the frame's diagonal equals `ZMPL`.
        let samples: [(angle: Angle, radius: Double)] = (1...40).map { step in
            let radius = Vector2(stored.x, stored.y * warp.squeeze).length / 2 * Double(step) / 40
            let variable = zoom * radius / (stored.length / 2)
            return (.radians(curve.reversed().reduce(0) { $0 * variable + $1 }), radius)
        }
        guard samples.allSatisfy({ (0...2.1).contains($0.angle.radians) }),
            let (model, focal) = Lens.Model.fisheye(through: samples)
        else { return nil }
        return lens(model, focal: focal, warp: warp, size: size)
    }

    /// Returns a lens based on the recorded diagonal field of view. If none was recorded, the mode's nominal angle is
    /// used. `model` must be a pinhole or an equidistant fisheye.
    private func nominal(for size: PixelSize, model: Lens.Model, isStabilised: Bool) -> Lens {
        let stored = storedSize(of: size)
        func focal(spanning angle: Angle, over pixels: Double) -> Double {
            Lens(fieldOfView: angle, width: 1, height: 1, model: model).focal.x * pixels
        }
        var length: Double
        if let diagonal {
            length = focal(spanning: diagonal, over: stored.length)
        } else {
            length = focal(spanning: (mode ?? .wide).nominalAngle, over: max(stored.x, stored.y))
            length *= digitalZoom / (isStabilised ? Self.stabilisedShare : 1)
        }
        guard let warp = mode?.usualWarp, var stretched = lens(model, focal: length, warp: warp, size: size) else {
            return Lens(focal: Vector2(length, length), centre: size.centre, model: model)
        }
        // The stretch has changed the angle at the frame's corners, so the focal length is corrected to match the
        // recorded diagonal again. In this model angles are proportional to radii, so one correction is exact.
        if let diagonal, case let corner = stretched.ray(through: Vector2(-0.5, -0.5)) {
            length *= 2 * Angle.bearing(of: Vector2(corner.xy.length, corner.z)).radians / diagonal.radians
            stretched = lens(model, focal: length, warp: warp, size: size) ?? stretched
        }
        return stretched
    }

    /// The digital zoom as a factor, from the `DZST` tag, which is a percentage of the zoom range. Do not apply it to a
    /// recorded field of view or distortion curve, because those already include the zoom.
    private var digitalZoom: Double {
        guard let setting = numbers["DZST"]?.first, (0...100).contains(setting) else { return 1 }
        let full = numbers["DZMX"]?.first.flatMap { (1...10).contains($0) ? $0 : nil } ?? Self.usualFullZoom
        return 1.0.mixed(with: full, setting / 100)
    }

    /// Returns the frame's width and height in the sensor's orientation. They are swapped for a camera on its side,
    /// whose upright pictures are taller than they are wide.
    private func storedSize(of size: PixelSize) -> Vector2 {
        let (width, height) = (Double(size.width), Double(size.height))
        return height > width && numbers["ARWA"]?.first ?? 2 > 1 ? Vector2(height, width) : Vector2(width, height)
    }

    /// Returns the lens with `warp` applied. `focal` is the focal length in pixels of the unstretched image, which has
    /// the same width as the frame.
    private func lens(_ model: Lens.Model, focal: Double, warp: Warp, size: PixelSize) -> Lens? {
        guard warp.bends else {
            return Lens(focal: Vector2(focal / warp.across[0], focal / warp.down[0]), centre: size.centre, model: model)
        }
        let stored = storedSize(of: size)
        let stretch = Stretch(
            across: warp.across, down: warp.down, extent: Vector2(stored.x, stored.y * warp.squeeze) / focal,
            isTurned: stored.x != Double(size.width))
        return stretch.map {
            Lens(
                focal: Vector2(Double(size.width) / $0.frame.x, Double(size.height) / $0.frame.y), centre: size.centre,
                model: model, stretch: $0)
        }
    }

    private var statedWarp: Warp? {
        var squeeze = 1.0
        if let before = numbers["ARUW"]?.first, let after = numbers["ARWA"]?.first { squeeze = after / before }
        guard (0.3...3).contains(squeeze), let across = factors(of: "MAPX", named: "MXCF", Self.acrossTerms),
            let down = factors(of: "MAPY", named: "MYCF", Self.downTerms)
        else { return nil }
        return Warp(squeeze: squeeze, across: across, down: down)
    }

    private static let acrossTerms = ["x1", "x3", "x5", "x7", "x9", "x11", "x13", "x1y2"]
    private static let downTerms = ["y1", "y3", "y5", "y1x2", "y3x2", "y1x4"]

    /// Returns the coefficient of each of the `known` terms, or nil if the file uses any other term.
    private func factors(of key: String, named namesKey: String, _ known: [String]) -> [Double]? {
        let values = numbers[key] ?? [1]
        // HyperView's `MAPY` has only four coefficients. Their terms are listed here, because they are not the first
        // four terms in `known`.
        let usual = key == "MAPY" && values.count == 4 ? ["y1", "y3", "y1x2", "y1x4"] : known
        let names = terms[namesKey].flatMap { $0.count == values.count ? $0 : nil } ?? usual
        guard values.count <= names.count, names.allSatisfy(known.contains) else { return nil }
        let factors = known.map { term in zip(names, values).first { $0.0 == term }?.1 ?? 0 }
        return factors.allSatisfy(\.isFinite) && (0.3...3).contains(factors[0]) ? factors : nil
    }
}
