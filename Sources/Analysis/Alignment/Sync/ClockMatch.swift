import Geometry
import Platform
import Support
import World

/// Finds the `video.offset` at which the motion in the picture best matches the motion in the logs.
package struct ClockMatch: Sendable {
    /// Why a match should not be relied on.
    package enum Doubt: Equatable, Sendable {
        /// No motion could be tracked in the picture, or the log covers too little of the searched time range.
        case nothingToCompare
        /// The rider neither moves nor logs a heading.
        case noDirectionLogged
        case tooLittleTurning
        case poorLikeness
        /// A second offset, given here in seconds, fits about as well as the best offset.
        case rival(Double)
        case atEdgeOfSearch
    }

    /// The averaging window is this many times as long as the interval between the log's readings, so that every window
    /// includes a reading.
    private static let intervalsPerWindow = 1.5
    /// The shortest window for a course, in seconds. A course is a difference of noisy positions, so it needs more
    /// averaging than a measured heading does.
    private static let shortestCourseWindow = 1.0
    /// The shortest window for a measured heading, in seconds. It averages out vibration.
    private static let shortestHeadingWindow = 0.3
    /// The longest window, in seconds. A longer one would blur whole bends together.
    private static let longestWindow = 4.0
    /// The log's curve has this many samples in each window, so that interpolating it adds little error.
    private static let logSamplesPerWindow = 20.0
    /// The log's curve has at most about this many samples, which limits the memory that a wide search uses.
    private static let mostLogSamples = 500_000.0
    /// Pitch and roll are compared only if the log's interval is below this many seconds. A slower log misses bumps.
    private static let longestTiltInterval = 0.3
    /// The smallest uncertainty that `verdict` reports, in seconds. A smaller value would be printed as zero.
    private static let leastStatedError = 0.01
    /// The coarse search tries this many offsets for each length of the averaging window. A peak in the match is about
    /// one window wide, so the search misses no peak.
    private static let offsetsPerWindow = 4.0
    /// This many of the highest peaks are refined, which is enough to find the best one and its closest rival.
    private static let mostPeaks = 4
    /// The lowest correlation that is accepted as a match. At a lower correlation, the picture's motion explains less
    /// than half of the variance of the log's motion.
    private static let leastCorrelation = 0.7
    /// The lowest log-likelihood ratio that is accepted as a match. Many offsets are tried, so a lower ratio can occur
    /// by chance.
    private static let leastEvidence = 10.0
    /// The best peak's log-likelihood ratio must exceed a rival's by this much, which is odds of about 150 to 1.
    private static let leastLead = 5.0
    /// The best peak's lead over a rival must also be at least this fraction of the best peak's log-likelihood ratio.
    /// On a long video all the ratios are large, so `leastLead` alone would be too easy to reach.
    private static let leastLeadShare = 0.2

    /// The best offset, in seconds. If there was nothing to compare, it is the scene's current offset.
    package private(set) var offset: Double
    /// The offset's standard deviation, in seconds.
    package private(set) var uncertainty = Double.infinity
    /// The correlation between the picture's motion and the log's motion, at the best offset.
    package private(set) var likeness = 0.0
    package private(set) var doubt: Doubt? = .nothingToCompare
    /// The offsets that were tried.
    package let searched: ClosedRange<Double>

    private let picture: TurnCurve
    private let log: TurnCurve
    /// The video's rates and pauses, on a clock that starts at `Instant.epoch`.
    private let clock: VideoClock
    /// `duration` is the video's length, and `window` is the span over which a rate of turn is averaged. Both are in
    /// seconds of log time.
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
        let shortestWindow = guide.heading == .course ? Self.shortestCourseWindow : Self.shortestHeadingWindow
        window = (Self.intervalsPerWindow * logInterval).clamped(to: shortestWindow...Self.longestWindow)
        let covered = searched.lowerBound - window...searched.upperBound + duration + window
        log = TurnCurve(
            guide, rider: inputs.rider, origin: inputs.clock.start, over: covered,
            step: max(window / Self.logSamplesPerWindow, (duration + 2 * range) / Self.mostLogSamples))
        let mounting = inputs.keys.mounting
        if guide.heading == .course {
            let travel = PictureTravel(motion, mounting: mounting, seconds: seconds)
            picture = TurnCurve(travel)
            try search(TravelMatch(picture: travel, inputs: inputs, window: window), monitor)
        } else {
            picture = TurnCurve(motion, mounting: mounting, seconds: seconds)
            let usesTilt = guide.hasTilt && logInterval < Self.longestTiltInterval
            try search(
                TurnMatch(picture: picture, log: log, duration: duration, window: window, usesTilt: usesTilt), monitor)
        }
    }

    /// Creates the failed result for a rider whose logs have neither a heading nor a course. This needs no analysis of
    /// the video.
    package init(withNoDirection guide: AttitudeGuide, inputs: SolverInputs, range: Double) throws(Monitor.Cancelled) {
        let size = PixelSize(width: 1, height: 1)
        let request = CameraMotion.Request(lens: Lens(focal: Vector2(1, 1), centre: .zero), size: size, travel: .never)
        let nothing = CameraMotion(unsolved: request, times: [], trackedSize: size)
        try self.init(motion: nothing, guide: guide, logInterval: 1, inputs: inputs, range: range)
        doubt = .noDirectionLogged
    }

    /// The picture's and the log's rates of turn at `count` times across the video, lined up by `offset`. Times are in
    /// seconds of video. Rates are in degrees a second, and positive to the right.
    package func curves(offset: Double, count: Int = 600) -> [(time: Double, picture: Double?, log: Double?)] {
        let span = max(window, duration / Double(count))
        return (0..<count).map { index in
            let time = duration * Double(index) / Double(max(count - 1, 1))
            let rates = [picture.rate(at: time, window: span), log.rate(at: time + offset, window: span)]
                .map { $0.map { Angle.radians($0.z).degrees } }
            return (clock.videoTime(at: Instant(unixSeconds: time)).seconds, rates[0], rates[1])
        }
    }

    /// A sentence that tells the user how certain the match is.
    package var verdict: String {
        let search = "from \(searched.lowerBound.trimmed(places: 1)) s to \(searched.upperBound.trimmed(places: 1)) s"
        return switch doubt {
        case nil:
            "Sure to about \(max(2 * uncertainty, Self.leastStatedError).fixed(2)) s: "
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
        let step = window / Self.offsetsPerWindow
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
        .sorted { evidence[$0] > evidence[$1] }.prefix(Self.mostPeaks).map { match.peak(near: offsets[$0]) }.sorted {
            $0.evidence > $1.evidence
        }
        if found.contains(where: { $0 != nil }) { doubt = .poorLikeness }
        if match.isFeatureless { doubt = .tooLittleTurning }
        guard let best = peaks.first else { return }
        (offset, uncertainty, likeness) = (best.offset, best.uncertainty, best.likeness)
        guard !match.isFeatureless, likeness >= Self.leastCorrelation else { return }
        if offset < searched.lowerBound + step || offset > searched.upperBound - step {
            doubt = .atEdgeOfSearch
        } else if uncertainty > match.worstUncertainty || best.evidence < Self.leastEvidence {
            doubt = .tooLittleTurning
        } else {
            let neededLead: Double = max(Self.leastLead, Self.leastLeadShare * best.evidence)
            doubt = peaks.first { abs($0.offset - offset) > window }.flatMap {
                best.evidence - $0.evidence < neededLead ? .rival($0.offset) : nil
            }
        }
    }
}
