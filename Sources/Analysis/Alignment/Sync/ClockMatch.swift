import Geometry
import Platform
import Support
import World

/// The `video.offset` at which the picture moves as the logs do.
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
    /// The video's own pace, from `Instant.epoch`.
    private let clock: VideoClock
    /// Seconds of log time: the video's length, and the span that a rate of turn is averaged over.
    private let duration: Double
    private let window: Double

    package var isConfident: Bool { doubt == nil }

    /// Whether the true offset may lie outside the search.
    package var mayLieFarther: Bool { [.nothingToCompare, .poorLikeness, .atEdgeOfSearch].contains(doubt) }

    /// Searches `range` seconds either side of the scene's offset. `logInterval` is the usual time between readings.
    package init(
        motion: CameraMotion, guide: AttitudeGuide, logInterval: Double, inputs: SolverInputs, range: Double,
        monitor: Monitor = Monitor()
    ) throws(Monitor.Cancelled) {
        offset = inputs.clock.offset.seconds
        searched = offset - range...offset + range
        clock = VideoClock(pacedAs: inputs.clock)
        let seconds = motion.times.map { inputs.clock.elapsed(at: $0).seconds }
        duration = seconds.last ?? 0
        // A course is a difference of noisy positions, and needs longer than a measured angle does.
        window = (1.5 * logInterval).clamped(to: (guide.heading == .course ? 1 : 0.3)...4)
        let covered = searched.lowerBound - window...searched.upperBound + duration + window
        log = TurnCurve(
            guide, rider: inputs.rider, origin: inputs.clock.start, over: covered,
            step: max(window / 20, (duration + 2 * range) / 500_000))
        let mounting = inputs.keys.mounting
        if guide.heading == .course {
            let travel = PictureTravel(motion, mounting: mounting, seconds: seconds)
            picture = TurnCurve(travel)
            try search(TravelMatch(picture: travel, inputs: inputs, window: window), monitor)
        } else {
            picture = TurnCurve(motion, mounting: mounting, seconds: seconds)
            let usesTilt = guide.hasTilt && logInterval < 0.3
            try search(
                TurnMatch(picture: picture, log: log, duration: duration, window: window, usesTilt: usesTilt), monitor)
        }
    }

    /// For a rider whose logs never tell a direction. It needs no analysis.
    package init(withNoDirection guide: AttitudeGuide, inputs: SolverInputs, range: Double) throws(Monitor.Cancelled) {
        let size = PixelSize(width: 1, height: 1)
        let request = CameraMotion.Request(lens: Lens(focal: Vector2(1, 1), centre: .zero), size: size, travel: .never)
        let nothing = CameraMotion(unsolved: request, times: [], trackedSize: size)
        try self.init(motion: nothing, guide: guide, logInterval: 1, inputs: inputs, range: range)
        doubt = .noDirectionLogged
    }

    /// Both rates of turning to the right, in degrees a second, by seconds of video, as they line up at an offset.
    package func curves(offset: Double, count: Int = 600) -> [(time: Double, picture: Double?, log: Double?)] {
        let span = max(window, duration / Double(count))
        return (0..<count).map { index in
            let time = duration * Double(index) / Double(max(count - 1, 1))
            let rates = [picture.rate(at: time, window: span), log.rate(at: time + offset, window: span)]
                .map { $0.map { Angle.radians($0.z).degrees } }
            return (clock.videoTime(at: Instant(unixSeconds: time)).seconds, rates[0], rates[1])
        }
    }

    /// How sure the match is, as a sentence.
    package var verdict: String {
        let search = "from \(searched.lowerBound.trimmed(places: 1)) s to \(searched.upperBound.trimmed(places: 1)) s"
        return switch doubt {
        case nil:
            "Sure to about \(max(2 * uncertainty, 0.01).fixed(2)) s: "
                + "the two motions have a correlation of \(likeness.fixed(3))."
        case .nothingToCompare:
            "Not sure: at no offset \(search) do both the picture and the log show how the camera moves."
        case .noDirectionLogged: "Not sure: the rider neither moves nor logs a heading, so there is nothing to match."
        case .tooLittleTurning: "Not sure: there is too little turning or change of speed to match."
        case .poorLikeness:
            "Not sure: at no offset \(search) does the picture move as the log does "
                + "(the best correlation is \(likeness.fixed(2)))."
        case .rival(let other): "Not sure: \(other.fixed(1)) s fits about as well."
        case .atEdgeOfSearch: "Not sure: the best match is at the edge of the search, \(search)."
        }
    }

    private mutating func search(_ match: some MotionMatch, _ monitor: Monitor) throws(Monitor.Cancelled) {
        guard !match.isEmpty else { return }
        let step = window / 4
        let offsets = Array(stride(from: searched.lowerBound, through: searched.upperBound, by: step))
        var found: [Double?] = []
        for offset in offsets {
            try monitor.checkCancelled()
            monitor.progress("Matching the motion", Double(found.count) / Double(offsets.count))
            found.append(match.evidence(at: offset))
        }
        let evidence = found.map { $0 ?? 0 }
        let peaks = evidence.indices.filter {
            evidence[$0] > 0 && evidence[max($0 - 1, 0)...].prefix($0 == 0 ? 2 : 3).max() == evidence[$0]
        }
        .sorted { evidence[$0] > evidence[$1] }.prefix(4).map { match.peak(near: offsets[$0]) }.sorted {
            $0.evidence > $1.evidence
        }
        if found.contains(where: { $0 != nil }) { doubt = .poorLikeness }
        if match.isFeatureless { doubt = .tooLittleTurning }
        guard let best = peaks.first else { return }
        (offset, uncertainty, likeness) = (best.offset, best.uncertainty, best.likeness)
        guard !match.isFeatureless, likeness >= 0.7 else { return }
        if offset < searched.lowerBound + step || offset > searched.upperBound - step {
            doubt = .atEdgeOfSearch
        } else if uncertainty > match.worstUncertainty || best.evidence < 10 {
            doubt = .tooLittleTurning
        } else {
            doubt = peaks.first { abs($0.offset - offset) > window }.flatMap {
                best.evidence - $0.evidence < max(5, 0.2 * best.evidence) ? .rival($0.offset) : nil
            }
        }
    }
}
