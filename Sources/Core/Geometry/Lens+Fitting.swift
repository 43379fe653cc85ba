import Foundation

extension Lens.Model {
    /// The fisheye that best follows a measured curve, by least squares. Each sample is an angle off the axis and the
    /// radius at which it lands, and `focal` is in the radii's unit. Nil for a curve that no lens has.
    package static func fisheye(through samples: [(angle: Angle, radius: Double)]) -> (model: Self, focal: Double)? {
        func dot(_ a: [Double], _ b: [Double]) -> Double { zip(a, b).reduce(0) { $0 + $1.0 * $1.1 } }
        func sum(_ a: [Double], _ b: [Double], times factor: Double) -> [Double] { zip(a, b).map { $0 + $1 * factor } }
        // Odd powers are too much alike for the normal equations, so they are first made orthogonal.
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
