import Geometry
import Support

/// The description that newer GoPros give of their own lens, in the mode that they film in.
struct GoProLens: Equatable, Sendable {
    private var numbers: [String: [Double]] = [:]
    /// The names of the terms of `MAPX` and `MAPY`, such as `x1y2`.
    private var terms: [String: [String]] = [:]

    /// Whether the file gives the lens's curve.
    var isDescribed: Bool { numbers["POLY"] != nil && numbers["ZMPL"] != nil }

    mutating func take(_ item: GPMFItem) {
        switch item.key {
        case "POLY", "ZMPL", "ARUW", "ARWA", "MAPX", "MAPY":
            numbers[item.key.string] = Array(item.numbers().prefix(16))
        case "MXCF", "MYCF":
            // Each name fills one sample, unless all stand in one text.
            let size = item.sampleSize > 1 ? item.sampleSize : 256
            let texts = stride(from: 0, to: min(item.payload.count, 256), by: size).map {
                item.payload.slice($0, $0 + size).string.lowercased()
            }
            terms[item.key.string] = texts.flatMap { $0.split { !$0.isLetter && !$0.isNumber }.map(String.init) }
        default: break
        }
    }

    /// For upright pictures of this size. Nil when the tags are lacking, or make no lens.
    func lens(for size: PixelSize) -> Lens? {
        guard let curve = numbers["POLY"], let zoom = numbers["ZMPL"]?.first, (0.01...100).contains(zoom) else {
            return nil
        }
        var squeeze = 1.0
        if let before = numbers["ARUW"]?.first, let after = numbers["ARWA"]?.first { squeeze = after / before }
        guard (0.3...3).contains(squeeze), let across = factors(of: "MAPX", named: "MXCF", Self.acrossTerms),
            let down = factors(of: "MAPY", named: "MYCF", Self.downTerms)
        else { return nil }
        let upright = Vector2(Double(size.width), Double(size.height))
        let isTurned = size.height > size.width && numbers["ARWA"]?.first ?? 2 > 1
        let stored = isTurned ? Vector2(upright.y, upright.x) : upright
        // The picture before its stretch is as wide as the frame, and taller.
        let whole = Vector2(stored.x, stored.y * squeeze)

        // `POLY` gives radians. Its variable is `ZMPL` at half the frame's diagonal.
        let samples: [(angle: Angle, radius: Double)] = (1...40).map { step in
            let radius = whole.length / 2 * Double(step) / 40
            let variable = zoom * radius / (stored.length / 2)
            return (.radians(curve.reversed().reduce(0) { $0 * variable + $1 }), radius)
        }
        guard samples.allSatisfy({ (0...2.1).contains($0.angle.radians) }),
            let (model, focal) = Lens.Model.fisheye(through: samples)
        else { return nil }
        let centre = (upright - Vector2(1, 1)) / 2
        guard squeeze != 1 || across.count(where: { $0 != 0 }) + down.count(where: { $0 != 0 }) > 2 else {
            return Lens(focal: Vector2(focal / across[0], focal / down[0]), centre: centre, model: model)
        }
        return Stretch(across: across, down: down, extent: whole / focal, isTurned: isTurned).map {
            Lens(
                focal: Vector2(upright.x / $0.frame.x, upright.y / $0.frame.y), centre: centre, model: model,
                stretch: $0)
        }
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
