import Foundation

extension Lens.Model {
    /// Fits a fisheye model to a measured lens curve by least squares. Each sample is a ray's angle from the optical
    /// axis and its distance from the image centre. The returned `focal` has the same unit as those distances. Returns
    /// nil if no fisheye model fits the samples.
    package static func fisheye(through samples: [(angle: Angle, radius: Double)]) -> (model: Self, focal: Double)? {
        func dot(_ a: [Double], _ b: [Double]) -> Double { zip(a, b).reduce(0) { $0 + $1.0 * $1.1 } }
        func sum(_ a: [Double], _ b: [Double], times factor: Double) -> [Double] { zip(a, b).map { $0 + $1 * factor } }
        // The odd powers of the angle are nearly collinear, which makes the normal equations ill-conditioned. So the
        // powers are first made orthogonal, by the Gram-Schmidt process.
        var basis: [(values: [Double], powers: [Double])] = []
        var (rest, factors) = (samples.map(\.radius), [Double](repeating: 0, count: 5))
        for index in 0..<5 {
            var values = samples.map { pow($0.angle.radians, Double(2 * index + 1)) }
            var powers: [Double] = (0..<5).map { $0 == index ? 1 : 0 }
            for earlier in basis {
                let share = dot(values, earlier.values) / dot(earlier.values, earlier.values)
                (values, powers) = (
                    sum(values, earlier.values, times: -share), sum(powers, earlier.powers, times: -share)
                )
            }
            let weight = dot(rest, values) / dot(values, values)
            (rest, factors) = (sum(rest, values, times: -weight), sum(factors, powers, times: weight))
            basis.append((values, powers))
        }
        let (focal, widest) = (factors[0], samples.map(\.radius).max() ?? 0)
        guard focal > 0, rest.allSatisfy({ abs($0) < 0.01 * widest }) else { return nil }
        let k = factors.map { $0 / focal }
        return (.fisheye(k1: k[1], k2: k[2], k3: k[3], k4: k[4]), focal)
    }
}
