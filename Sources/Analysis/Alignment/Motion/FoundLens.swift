import CCeres
import Foundation
import Geometry
import Platform
import Support

/// The lens that the picture shows, as a `RadialLens`.
package struct FoundLens: Equatable, BitwiseCopyable, Sendable {
    /// The focal length over the picture's width.
    let focal: Double
    /// 1 for a pinhole, and 0 for an equidistant fisheye.
    let bend: Double
    /// The standard deviation of the focal length, as a share of it.
    package let deviation: Double

    /// The nearest lens that a scene can state, in pixels of the request's size.
    func lens(for request: CameraMotion.Request) -> Lens {
        // These are the first terms of tan(θ√bend) / √bend, as series in tan θ and in θ.
        let model: Lens.Model =
            if request.sought == .focalLength {
                request.lens.model
            } else if bend == 1 {
                .pinhole
            } else if bend > 0.75 {
                .brown(k1: (bend - 1) / 3, k2: (bend - 1) * (2 * bend - 3) / 15, p1: 0, p2: 0, k3: 0)
            } else {
                .fisheye(
                    k1: bend / 3, k2: pow(bend, 2) * 2 / 15, k3: pow(bend, 3) * 17 / 315, k4: pow(bend, 4) * 62 / 2835)
            }
        return Lens(
            focal: Vector2(1, 1) * (focal * Double(request.size.width)), centre: request.lens.centre, model: model)
    }
}

extension FoundLens {
    /// With a larger deviation than this, as on a straight road, the picture has not told the lens.
    private static let worstDeviation = 0.12

    /// Adjusts the short stretches that turn most with a trial lens, and moves the lens the way that they pull together.
    /// Freeing the lens within one adjustment settles far more slowly, since it trades against every distance.
    init?(in keyframes: Keyframes, request: CameraMotion.Request, monitor: Monitor) throws(Monitor.Cancelled) {
        func slide(_ stretch: [Int]) -> Float { stretch.dropFirst().reduce(0) { $0 + abs(keyframes.roles[$1].slide) } }
        let all = keyframes.stretches(ofLength: 16, overlap: 1).filter { $0.count > 3 }
        let chosen = Array(all.sorted { slide($0) > slide($1) }.prefix((all.count / 4).clamped(to: 4...12)))
        guard let best = chosen.first, keyframes.cameraTravels || slide(best) > 20 else { return nil }

        let guess = request.lens.resized(from: request.size, to: keyframes.tracks.size)
        let isFisheye = if case .fisheye = guess.model { true } else { false }
        let isBendStated = request.sought == .focalLength && guess.model == .pinhole
        // The unknowns are the focal length's logarithm and the bend. `firmness` holds their inverse variances beforehand.
        let expected = Vector2(log(guess.focal.x), isFisheye ? 0 : 1)
        let firmness = Vector2(1 / 0.4.squared, 1 / (isBendStated ? 1e-3 : 0.3).squared)
        var (lens, byFocal, byBend) = (expected, Vector2.zero, Vector2.zero)
        for round in 0..<8 {
            let trial = RadialLens(focal: exp(lens.x), bend: lens.y, centre_x: guess.centre.x, centre_y: guess.centre.y)
            var part = monitor
            part.progress = { monitor.progress($0, (Double(round) + $1) / 8) }
            let evidence = try chosen.concurrentMap(task: "Finding the lens", monitor: part) { stretch in
                keyframes.withStretch(stretch) { weigh_lens($0, trial) }
            }
            byFocal = evidence.reduce(Vector2(firmness.x, 0)) { $0 + Vector2($1.information.0.0, $1.information.0.1) }
            byBend = evidence.reduce(Vector2(0, firmness.y)) { $0 + Vector2($1.information.1.0, $1.information.1.1) }
            let back = Vector2(firmness.x * (expected.x - lens.x), firmness.y * (expected.y - lens.y))
            let pull = evidence.reduce(back) { $0 + Vector2($1.pull.0, $1.pull.1) }
            let step = Vector2(pull.cross(byBend), byFocal.cross(pull)) / byFocal.cross(byBend)
            guard step.length.isFinite else { return nil }
            lens += step * min(1, 0.35 / abs(step.x), 0.5 / abs(step.y))
            lens.y = lens.y.clamped(to: -0.3...1.3)
            if abs(step.x) < 0.02, abs(step.y) < 0.06 { break }
        }
        var deviation = (byBend.y / byFocal.cross(byBend)).squareRoot()
        if abs(lens.y - 1) < max(0.03, 2 * (byFocal.x / byFocal.cross(byBend)).squareRoot()) {
            (lens, deviation) = (Vector2(lens.x - byFocal.y / byFocal.x * (1 - lens.y), 1), 1 / byFocal.x.squareRoot())
        }
        guard deviation < Self.worstDeviation, abs(lens.x - expected.x) < 2 else { return nil }
        // A corner's creep leaves this much, however many corners there are.
        self.init(
            focal: exp(lens.x) / Double(keyframes.tracks.size.width), bend: lens.y, deviation: hypot(deviation, 0.01))
    }
}
