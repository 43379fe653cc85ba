import Geometry
import Support

/// What a GoPro says of its lens, in the mode that it films in. Newer cameras give the lens's curve, older ones an
/// angle or the name of the mode, and the oldest nothing.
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

        /// The angle along the picture's longer side, without stabilisation, for a file that gives none.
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

        /// The stretch that cameras which describe this mode give for it.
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

    /// How the lens's picture is fitted into the frame. `across` and `down` are as `Stretch` takes them.
    private struct Warp {
        /// How many times taller than the frame the lens's picture is, at the same width.
        let squeeze: Double
        let across: [Double]
        let down: [Double]

        var bends: Bool { squeeze != 1 || (across + down).count { $0 != 0 } > 2 }
    }

    /// The share of the picture's width that stabilisation leaves.
    private static let stabilisedShare = 0.9
    /// The magnification at full digital zoom, on the cameras that do not state it.
    private static let usualFullZoom = 2.0
    private static let equidistant = Lens.Model.fisheye(k1: 0, k2: 0, k3: 0, k4: 0)

    private var mode: Mode?
    /// Between the frame's opposite corners.
    private var diagonal: Angle?
    private var numbers: [String: [Double]] = [:]
    /// The names of the terms of `MAPX` and `MAPY`, such as `x1y2`.
    private var terms: [String: [String]] = [:]

    /// Whether the file says nothing of a lens.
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
            // Each name fills one sample, unless all stand in one text.
            let size = item.sampleSize > 1 ? item.sampleSize : 256
            let texts = stride(from: 0, to: min(item.payload.count, 256), by: size).map {
                item.payload.slice($0, $0 + size).string.lowercased()
            }
            terms[item.key.string] = texts.flatMap { $0.split { !$0.isLetter && !$0.isNumber } }.map {
                // A first power may be left out, as in `yx4`.
                $0.dropFirst().first?.isLetter == true ? "\($0.prefix(1))1\($0.dropFirst())" : String($0)
            }
        default: break
        }
    }

    /// The lens for upright pictures of this size, from the most exact tags that the file has.
    func stated(for size: PixelSize, isStabilised: Bool) -> StatedLens {
        // Narrow is a crop of the fisheye on the cameras that state no angle, and rectilinear on the later ones.
        let isFisheye = mode != .linear && (mode != .narrow || (diagonal == nil && numbers["POLY"] == nil))
        if let lens = described(for: size) { return StatedLens(lens: lens, basis: .shape, isFisheye: isFisheye) }

        let lens = nominal(for: size, model: isFisheye ? Self.equidistant : .pinhole, isStabilised: isStabilised)
        let advice = "for another lens, set camera.fov and camera.lens, or camera.profile"
        // Wide is how a GoPro leaves the factory, and far likelier than a phone's lens.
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

    /// The angle that a pixel at the centre spans through this lens, for each that it spans through `other`.
    func angularScale(relativeTo other: GoProLens) -> Double? {
        func ratio(_ measure: (GoProLens) -> Double?) -> Double? {
            measure(self).flatMap { own in measure(other).map { own / $0 } }
        }
        let slope = ratio { $0.numbers["POLY"]?.dropFirst().first } ?? 1
        let scale = ratio { $0.numbers["ZMPL"]?.first }.map { $0 * slope } ?? ratio { $0.diagonal?.radians }
        return scale.flatMap { (0.2...1).contains($0) ? $0 : nil }
    }

    /// The lens that `POLY`, `ZMPL`, `MAPX` and `MAPY` describe. Nil when they are lacking, or make no lens.
    private func described(for size: PixelSize) -> Lens? {
        guard let curve = numbers["POLY"], let zoom = numbers["ZMPL"]?.first, (0.01...100).contains(zoom),
            let warp = statedWarp
        else { return nil }
        let stored = storedSize(of: size)
        // `POLY` gives radians. Its variable is `ZMPL` at half the frame's diagonal.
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

    /// The lens by the stated diagonal, or else by the mode's name. `model` is a pinhole or an equidistant fisheye.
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
        // The stated diagonal holds at the frame's corners, which the stretch has moved. Angles are in proportion to
        // radii in this model, so one correction is exact.
        if let diagonal, case let corner = stretched.ray(through: Vector2(-0.5, -0.5)) {
            length *= 2 * Angle.bearing(of: Vector2(corner.xy.length, corner.z)).radians / diagonal.radians
            stretched = lens(model, focal: length, warp: warp, size: size) ?? stretched
        }
        return stretched
    }

    /// `DZST` is the zoom in per cent of its range. A stated angle or curve already holds it.
    private var digitalZoom: Double {
        guard let setting = numbers["DZST"]?.first, (0...100).contains(setting) else { return 1 }
        let full = numbers["DZMX"]?.first.flatMap { (1...10).contains($0) ? $0 : nil } ?? Self.usualFullZoom
        return 1.0.mixed(with: full, setting / 100)
    }

    /// The width and height of the frame as the sensor has it. A camera on its side films upright pictures that are tall.
    private func storedSize(of size: PixelSize) -> Vector2 {
        let (width, height) = (Double(size.width), Double(size.height))
        return height > width && numbers["ARWA"]?.first ?? 2 > 1 ? Vector2(height, width) : Vector2(width, height)
    }

    /// `focal` is in pixels of the picture before its stretch, which is as wide as the frame.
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

    /// One for each of the `known` terms. Nil when the file has any other.
    private func factors(of key: String, named namesKey: String, _ known: [String]) -> [Double]? {
        let values = numbers[key] ?? [1]
        // HyperView's four terms are not the first four.
        let usual = key == "MAPY" && values.count == 4 ? ["y1", "y3", "y1x2", "y1x4"] : known
        let names = terms[namesKey].flatMap { $0.count == values.count ? $0 : nil } ?? usual
        guard values.count <= names.count, names.allSatisfy(known.contains) else { return nil }
        let factors = known.map { term in zip(names, values).first { $0.0 == term }?.1 ?? 0 }
        return factors.allSatisfy(\.isFinite) && (0.3...3).contains(factors[0]) ? factors : nil
    }
}
