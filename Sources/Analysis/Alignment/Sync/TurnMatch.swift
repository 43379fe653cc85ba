import Foundation
import Geometry
import Support

/// Matches the picture's rate of turn with that of a log which measures where the rider faces.
struct TurnMatch: MotionMatch {
    private let window: Double
    let worstUncertainty = 0.15
    private let log: TurnCurve
    /// Bumps show in pitch and roll, where the logs have them, even when the road hardly bends.
    private let usesTilt: Bool
    private var samples: [(time: Double, rate: Vector3)] = []
    /// Windows overlap, so this many samples make one independent reading.
    private let perReading: Double

    /// Rates are averaged over `window` seconds. The video lasts `duration` seconds of the log's.
    init(picture: TurnCurve, log: TurnCurve, duration: Double, window: Double, usesTilt: Bool) {
        (self.log, self.window, self.usesTilt) = (log, window, usesTilt)
        // A long video is thinned.
        let step = max(window / 4, duration / 4000)
        perReading = max(1, window / step)
        samples = stride(from: 0, through: duration, by: step).compactMap { time in
            picture.rate(at: time, window: window).map { (time, masked($0)) }
        }
    }

    var isEmpty: Bool { samples.isEmpty }

    var isFeatureless: Bool {
        var turning = Correlation()
        for sample in samples { turning.add(sample.rate, sample.rate) }
        return turning.spread < Correlation.noiseFloor.radians * (usesTilt ? 2 : 4)
    }

    func evidence(at offset: Double) -> Double? {
        guard log.overlaps(offset...offset + (samples.last?.time ?? 0)) else { return nil }
        var pairs = Correlation()
        for sample in samples {
            if let other = log.rate(at: sample.time + offset, window: window) { pairs.add(sample.rate, masked(other)) }
        }
        return pairs.count > 0 ? pairs.evidence(perReading: perReading) : nil
    }

    /// The top of one peak. The samples are the same for each offset tried, or the ends of a log would pull it aside.
    func peak(near rough: Double) -> MatchPeak {
        let reach = window / 2
        let samples = samples.filter { log.rate(at: $0.time + rough, window: window + 2 * reach) != nil }
        func pairs(at offset: Double, weights: [Double]? = nil) -> Correlation {
            var pairs = Correlation()
            for (index, sample) in samples.enumerated() {
                guard let other = log.rate(at: sample.time + offset, window: window) else { continue }
                pairs.add(sample.rate, masked(other), weight: weights?[index] ?? 1)
            }
            return pairs
        }
        // A glitch in either curve would pull the peak, so it is weighed down.
        let roughFit = pairs(at: rough)
        let errors = samples.map {
            roughFit.error($0.rate, masked(log.rate(at: $0.time + rough, window: window) ?? .zero))
        }
        let scale = max(1.5 * (errors.median ?? 0), Correlation.noiseFloor.radians)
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

/// How alike two series of rates are, whatever their means and scales: a wrong lens scales the picture's turns.
private struct Correlation {
    /// In a second. Neither a picture nor a log tells a rate of turn better than this.
    static let noiseFloor = Angle.degrees(0.1)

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
    /// The share of one series' variance that the other does not account for.
    var unexplained: Double { 1 - max(value, 0).squared }

    /// How far a pair lies from the line that fits them all.
    func error(_ a: Vector3, _ b: Vector3) -> Double {
        count > 0 ? (a - sumA / count - (b - sumB / count) * (covariance / varianceB)).length : 0
    }

    /// The log of how much likelier the series are if they match than if they are unrelated. Zero when their sizes
    /// differ by more than any wrong lens explains.
    func evidence(perReading: Double) -> Double {
        let readings = count / perReading - 2
        guard readings > 0, (1.0 / 12...12).contains(varianceA / varianceB) else { return 0 }
        return -readings / 2 * Foundation.log(unexplained)
    }
}
