import Foundation
import Geometry
import Platform
import Support
import World

/// The `video.offset` at which the picture turns as the logs do.
package struct ClockMatch: Sendable {
    /// Why a match should not be relied on.
    package enum Doubt: Equatable, Sendable {
        /// The picture shows no motion that can be followed, or the log covers too little of the search.
        case nothingToCompare
        /// The rider neither moves nor logs a heading.
        case noDirectionLogged
        case tooLittleTurning
        case poorLikeness
        /// Another offset fits about as well.
        case rival(Double)
        case atEdgeOfSearch
    }

    /// Seconds. The scene's own when there was nothing to compare.
    package private(set) var offset: Double
    /// The offset's standard deviation, in seconds.
    package private(set) var uncertainty = Double.infinity
    /// The correlation of the two curves at that offset.
    package private(set) var likeness = 0.0
    package private(set) var doubt: Doubt? = .nothingToCompare
    /// The offsets that were tried.
    package let searched: ClosedRange<Double>

    private let picture: TurnCurve
    private let log: TurnCurve
    private let rate: Double
    /// Seconds of log time: the video's length, and the span that a rate of turn is averaged over.
    private let duration: Double
    private let window: Double
    /// Bumps show in pitch and roll, where the logs have them, even when the road hardly bends.
    private let usesTilt: Bool

    package var isConfident: Bool { doubt == nil }

    /// Whether the true offset may lie outside the search.
    package var mayLieFarther: Bool { [.nothingToCompare, .poorLikeness, .atEdgeOfSearch].contains(doubt) }

    /// Searches `range` seconds either side of the scene's offset. `logInterval` is the usual time between readings.
    package init(
        motion: CameraMotion, anchor: AttitudeGuide, logInterval: Double, inputs: SolverInputs, range: Double,
        monitor: Monitor = Monitor()
    ) throws(Monitor.Cancelled) {
        offset = inputs.clock.offset.seconds
        searched = offset - range...offset + range
        rate = inputs.clock.rate
        duration = (motion.times.last?.seconds ?? 0) * rate
        let followsTravel = anchor.heading == .course
        // A course is a difference of noisy positions, and needs longer than a measured angle does.
        window = (1.5 * logInterval).clamped(to: (followsTravel ? 1 : 0.3)...4)
        usesTilt = anchor.hasTilt && logInterval < 0.3
        picture = TurnCurve(motion, mounting: inputs.settings.camera.mounting, rate: rate, followsTravel: followsTravel)
        let covered = searched.lowerBound - window...searched.upperBound + duration + window
        log = TurnCurve(
            anchor, rider: inputs.rider, origin: inputs.clock.start, over: covered,
            step: max(window / 20, (duration + 2 * range) / 500_000))
        try search(monitor)
    }

    /// For a rider whose logs never tell a direction. It needs no analysis.
    package init(withNoDirection anchor: AttitudeGuide, inputs: SolverInputs, range: Double) throws(Monitor.Cancelled) {
        let nothing = CameraMotion(times: [], steps: [], legs: [])
        try self.init(motion: nothing, anchor: anchor, logInterval: 1, inputs: inputs, range: range)
        doubt = .noDirectionLogged
    }

    /// Both rates of turning to the right, in degrees a second, by seconds of video, as they line up at an offset.
    package func curves(offset: Double, count: Int = 600) -> [(time: Double, picture: Double?, log: Double?)] {
        let span = max(window, duration / Double(count))
        return (0..<count).map { index in
            let time = duration * Double(index) / Double(max(count - 1, 1))
            let rates = [picture.rate(at: time, window: span), log.rate(at: time + offset, window: span)]
                .map { $0.map { Angle.radians($0.z).degrees } }
            return (time / rate, rates[0], rates[1])
        }
    }

    /// How sure the match is, as a sentence.
    package var verdict: String {
        let search = "from \(searched.lowerBound.trimmed(places: 1)) s to \(searched.upperBound.trimmed(places: 1)) s"
        return switch doubt {
        case nil:
            "Sure to about \(max(2 * uncertainty, 0.01).fixed(2)) s: "
                + "the two curves have a correlation of \(likeness.fixed(3))."
        case .nothingToCompare:
            "Not sure: at no offset \(search) do both the picture and the log show how the camera turns."
        case .noDirectionLogged: "Not sure: the rider neither moves nor logs a heading, so there is nothing to match."
        case .tooLittleTurning: "Not sure: there is too little turning to match, as on a straight road."
        case .poorLikeness:
            "Not sure: at no offset \(search) does the picture turn as the log does "
                + "(the best correlation is \(likeness.fixed(2)))."
        case .rival(let other): "Not sure: \(other.fixed(1)) s fits about as well."
        case .atEdgeOfSearch: "Not sure: the best match is at the edge of the search, \(search)."
        }
    }

    private typealias Sample = (time: Double, rate: Vector3)

    private mutating func search(_ monitor: Monitor) throws(Monitor.Cancelled) {
        // Windows overlap, so several samples make one independent reading. A long video is thinned.
        let step = window / 4
        let stride = max(1, Int(duration / step / 4000))
        let samples: [(slot: Int, rate: Vector3)] = Swift.stride(from: 0, through: Int(duration / step), by: stride)
            .compactMap { slot in picture.rate(at: Double(slot) * step, window: window).map { (slot, masked($0)) } }
        let perReading = max(1, 4 / Double(stride))

        let shifts = Int((searched.upperBound - searched.lowerBound) / step) + 1
        let logged = (0...Int(duration / step) + shifts).map { slot in
            log.rate(at: searched.lowerBound + Double(slot) * step, window: window).map(masked)
        }
        var evidence: [Double] = []
        for shift in 0..<shifts {
            try monitor.checkCancelled()
            monitor.progress("Matching the turns", Double(shift) / Double(shifts))
            var pairs = Correlation()
            for sample in samples {
                if let other = logged[sample.slot + shift] { pairs.add(sample.rate, other) }
            }
            evidence.append(pairs.evidence(perReading: perReading))
        }
        let ranked = evidence.indices.filter { evidence[$0] > 0 && evidence[$0] >= evidence[max($0 - 1, 0)] }
            .filter { evidence[$0] >= evidence[min($0 + 1, shifts - 1)] }.sorted { evidence[$0] > evidence[$1] }

        var turning = Correlation()
        for sample in samples { turning.add(sample.rate, sample.rate) }
        let isStraight = turning.count > 0 && turning.spread < Correlation.noiseFloor.radians * (usesTilt ? 2 : 4)
        if isStraight { doubt = .tooLittleTurning }

        let timed = samples.map { Sample(Double($0.slot) * step, $0.rate) }
        let peaks = ranked.prefix(4).map { refined(near: searched.lowerBound + Double($0) * step, timed, perReading) }
            .sorted { $0.evidence > $1.evidence }
        guard let best = peaks.first else {
            if !isStraight, !samples.isEmpty, logged.contains(where: { $0 != nil }) { doubt = .poorLikeness }
            return
        }
        (offset, uncertainty, likeness) = (best.offset, best.uncertainty, best.likeness)
        let rival = peaks.first { abs($0.offset - offset) > window }
        if isStraight { return }
        if likeness < 0.7 {
            doubt = .poorLikeness
        } else if offset < searched.lowerBound + step || offset > searched.upperBound - step {
            doubt = .atEdgeOfSearch
        } else if uncertainty > 0.15 || best.evidence < 10 {
            doubt = .tooLittleTurning
        } else {
            doubt = rival.flatMap {
                best.evidence - $0.evidence < max(5, 0.2 * best.evidence) ? .rival($0.offset) : nil
            }
        }
    }

    /// The top of one peak. The samples are the same for each offset tried, or the ends of a log would pull it aside.
    private func refined(near rough: Double, _ all: [Sample], _ perReading: Double) -> (
        offset: Double, uncertainty: Double, likeness: Double, evidence: Double
    ) {
        let reach = window / 2
        let samples = all.filter { log.rate(at: $0.time + rough, window: window + 2 * reach) != nil }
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

        var (low, high) = (rough - reach, rough + reach)
        for _ in 0..<18 {
            let (left, right) = (low.mixed(with: high, 0.4), low.mixed(with: high, 0.6))
            if pairs(at: left, weights: weights).value < pairs(at: right, weights: weights).value {
                low = left
            } else {
                high = right
            }
        }
        let offset = (low + high) / 2

        // The sharper the peak, the surer its place.
        let nudge = window / 8
        let sides = [offset - nudge, offset + nudge].map { pairs(at: $0, weights: weights).unexplained }
        let top = pairs(at: offset, weights: weights)
        let curvature = (sides[0] + sides[1] - 2 * top.unexplained) / nudge.squared
        let variance = 2 * top.unexplained * perReading / (top.count * curvature)
        let uncertainty = variance > 0 ? variance.squareRoot() : .infinity
        return (offset, uncertainty, top.value, top.evidence(perReading: perReading))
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

    private var varianceA: Double { (squaresA - sumA.dot(sumA) / count) / count + Self.noiseFloor.variance }
    private var varianceB: Double { (squaresB - sumB.dot(sumB) / count) / count + Self.noiseFloor.variance }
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
