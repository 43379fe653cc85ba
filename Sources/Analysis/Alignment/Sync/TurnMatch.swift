import Foundation
import Geometry
import Support

/// Matches the rate of turn measured in the picture with the rate of turn in a log that records the rider's heading.
struct TurnMatch: MotionMatch {
    /// The picture's rate of turn is sampled this many times in each averaging window. The averaged rate changes little
    /// from one sample to the next.
    private static let samplesPerWindow = 4.0
    /// A long video is thinned to about this many samples, which limits the time needed to test each offset.
    private static let mostSamples = 4000.0
    /// When only yaw is compared, the yaw rate's standard deviation must be at least this many times the noise floor.
    /// Otherwise there is too little turning to match.
    private static let leastSpreadOfYaw = 4.0
    /// Replaces `leastSpreadOfYaw` when pitch and roll are compared too. The limit is lower, because three axes provide
    /// more information than one.
    private static let leastSpreadWithTilt = 2.0
    /// A peak is refined within this fraction of the window on each side, which is two steps of the coarse search.
    private static let refinementReach = 0.5
    /// The standard deviation of normal noise is about this multiple of its median absolute value.
    private static let deviationPerMedianError = 1.5

    private let window: Double
    /// The largest uncertainty of the offset that is accepted, in seconds. It is lower than the limit in `TravelMatch`,
    /// because a measured heading is more precise than GPS positions.
    let worstUncertainty = 0.15
    private let log: TurnCurve
    /// Whether pitch and roll are compared as well as yaw. Bumps change the pitch and roll, so a match is then possible
    /// even on a nearly straight road.
    private let usesTilt: Bool
    private var samples: [(time: Double, rate: Vector3)] = []
    /// How many samples together carry the information of one independent reading. The number is over 1 when the
    /// samples' averaging windows overlap.
    private let perReading: Double

    /// Rates are averaged over `window` seconds. `duration` is the video's length in seconds of log time.
    init(picture: TurnCurve, log: TurnCurve, duration: Double, window: Double, usesTilt: Bool) {
        (self.log, self.window, self.usesTilt) = (log, window, usesTilt)
        let step = max(window / Self.samplesPerWindow, duration / Self.mostSamples)
        perReading = max(1, window / step)
        samples = stride(from: 0, through: duration, by: step).compactMap { time in
            picture.rate(at: time, window: window).map { (time, masked($0)) }
        }
    }

    var isEmpty: Bool { samples.isEmpty }

    var isFeatureless: Bool {
        var turning = Correlation()
        for sample in samples { turning.add(sample.rate, sample.rate) }
        return turning.spread < Correlation.noiseFloor.radians
            * (usesTilt ? Self.leastSpreadWithTilt : Self.leastSpreadOfYaw)
    }

    func evidence(at offset: Double) -> Double? {
        guard log.overlaps(offset...offset + (samples.last?.time ?? 0)) else { return nil }
        var pairs = Correlation()
        for sample in samples {
            if let other = log.rate(at: sample.time + offset, window: window) { pairs.add(sample.rate, masked(other)) }
        }
        return pairs.count > 0 ? pairs.evidence(perReading: perReading) : nil
    }

    /// Refines a rough offset. The same samples are used for every offset tried. Otherwise samples would enter and
    /// leave at the log's ends, and bias the result.
    func peak(near rough: Double) -> MatchPeak {
        let reach = window * Self.refinementReach
        let samples = samples.filter { log.rate(at: $0.time + rough, window: window + 2 * reach) != nil }
        func pairs(at offset: Double, weights: [Double]? = nil) -> Correlation {
            var pairs = Correlation()
            for (index, sample) in samples.enumerated() {
                guard let other = log.rate(at: sample.time + offset, window: window) else { continue }
                pairs.add(sample.rate, masked(other), weight: weights?[index] ?? 1)
            }
            return pairs
        }
        // A glitch in either curve would bias the result, so samples with large errors get less weight.
        let roughFit = pairs(at: rough)
        let errors = samples.map {
            roughFit.error($0.rate, masked(log.rate(at: $0.time + rough, window: window) ?? .zero))
        }
        let scale = max(Self.deviationPerMedianError * (errors.median ?? 0), Correlation.noiseFloor.radians)
        let weights = errors.map { ($0 / scale).robustWeight.squareRoot() }

        let (offset, sharpness) = MatchPeak.least(near: rough, reach: reach) {
            pairs(at: $0, weights: weights).unexplained
        }
        let top = pairs(at: offset, weights: weights)
        return MatchPeak(
            offset: offset, variance: 2 * top.unexplained * perReading / (top.count * sharpness), likeness: top.value,
            evidence: top.evidence(perReading: perReading))
    }

    private func masked(_ rate: Vector3) -> Vector3 { usesTilt ? rate : Vector3(0, 0, rate.z) }
}

/// The correlation of two series of rates. It ignores their means and scales, because a wrong focal length scales the
/// rotation measured in the picture.
private struct Correlation {
    /// The noise in a rate of turn, expressed as the angle turned in one second. Neither the picture nor a log measures
    /// the rate more precisely.
    static let noiseFloor = Angle.degrees(0.1)
    /// The plausible range for the ratio of the two series' variances. The range allows for a focal length that is
    /// wrong by a factor of 3.5.
    private static let varianceRatios: ClosedRange<Double> = (1.0 / 12.0)...12.0

    private(set) var count = 0.0
    private var (sumA, sumB) = (Vector3.zero, Vector3.zero)
    private var (squaresA, squaresB, products) = (0.0, 0.0, 0.0)

    mutating func add(_ a: Vector3, _ b: Vector3, weight: Double = 1) {
        count += weight
        sumA += a * weight
        sumB += b * weight
        squaresA += weight * a.dot(a)
        squaresB += weight * b.dot(b)
        products += weight * a.dot(b)
    }

    private var varianceA: Double { (squaresA - sumA.dot(sumA) / count) / count + Self.noiseFloor.radians.squared }
    private var varianceB: Double { (squaresB - sumB.dot(sumB) / count) / count + Self.noiseFloor.radians.squared }
    private var covariance: Double { (products - sumA.dot(sumB) / count) / count }

    /// The first series' standard deviation.
    var spread: Double { varianceA.squareRoot() }
    var value: Double { count > 0 ? covariance / (varianceA * varianceB).squareRoot() : 0 }
    /// The fraction of one series' variance that the other series does not explain: 1 minus the squared correlation.
    var unexplained: Double { 1 - max(value, 0).squared }

    /// Returns the residual of one pair of rates from the regression line through all the pairs.
    func error(_ a: Vector3, _ b: Vector3) -> Double {
        count > 0 ? (a - sumA / count - (b - sumB / count) * (covariance / varianceB)).length : 0
    }

    /// Returns the log-likelihood ratio of two hypotheses: that the series match, and that they are unrelated. Returns
    /// zero if the series differ in scale by more than a wrong focal length could explain.
    func evidence(perReading: Double) -> Double {
        let readings = count / perReading - 2
        guard readings > 0, Self.varianceRatios.contains(varianceA / varianceB) else { return 0 }
        return -readings / 2 * Foundation.log(unexplained)
    }
}
