import CSolver
import Support

/// How well the camera was solved, where it was not, and how sure each finding is.
package struct SolveReport: Sendable {
    /// Why the picture was not used. The raw values complete a sentence for people.
    package enum Reason: String, Error, CaseIterable, Sendable {
        case tooFewCorners = "too few corners can be followed"
        case poorFit = "the corners do not move as a still scene would"
        case degenerate = "the corners are too few or too close together to show the turns"
        case noParallax = "the picture shows no travel while the log does"
        case contradictsLogs = "the picture turns otherwise than the logs do"
        case implausible = "the picture shows a path that no vehicle can take"
        case tooShort = "the picture is clear for too short a time to be checked"
    }

    /// A stretch of video in which the logs stand in for the picture.
    package struct Gap: Equatable, Sendable {
        package let seconds: ClosedRange<Double>
        package let reason: Reason
    }

    /// Unsolved frames within this many seconds of each other are reported as one gap.
    private static let gapSpacing = 1.0
    /// The focal length and the height count as found when their deviations are a smaller share than these.
    private static let worstFocalDeviation = 0.12
    private static let worstHeightDeviation = 0.1
    /// However well the logs fit, no lens model is exact to a smaller share than this.
    private static let leastFocalDeviation = 0.01

    /// The share of the frames whose motion comes from the picture.
    package let solvedShare: Double
    /// The median reprojection error in those frames, in the video's pixels.
    package let reprojectionError: Double
    package let gaps: [Gap]
    /// Whether the fit to the logs reached a minimum within its iterations.
    package let converged: Bool
    /// The standard deviation of the focal length, as a share of it. Nil unless it was found.
    package let focalDeviation: Double?
    /// The seconds of video that the shutter takes over a frame, and their standard deviation. Nil unless they were found.
    package let readout: (seconds: Double, deviation: Double)?
    /// The camera's metres over the road, and their standard deviation. Nil unless the picture shows them.
    package let height: (metres: Double, deviation: Double)?
    /// The median distance of the road's points from its surface, in metres. Nil with no road or no points on it.
    package let roadError: Double?
    /// The metres by which the rider's receiver was found to wander, along each axis.
    package let wander: Double
    /// The least and the greatest factor on the first frame's focal length.
    package let zooms: ClosedRange<Double>
    /// Whether a stabiliser was found to slide the picture about.
    package let isShifted: Bool
    /// For a stated lens: the factor by which the logs would have its focal length changed.
    let wantedFocalFactor: Double

    /// `verdicts` has one for each of the video's frames, and `filmed` is as in `LoggedPath`.
    init(
        _ motion: CameraMotion, _ fusion: FusionReport, verdicts: [Verdict], filmed: [Int], isLensOpen: Bool,
        isOnRoad: Bool, roadError: Double?
    ) {
        // The first frame, and the first after a pause, have no step to solve.
        let frames = verdicts.indices.dropFirst().filter { filmed[$0] == filmed[$0 - 1] + 1 }
        let errors = frames.filter { verdicts[$0] == .solved }.map { motion.steps[$0].error }
        solvedShare = Double(errors.count) / Double(max(frames.count, 1))
        reprojectionError = (errors.median ?? 0) * motion.request.pixelScale(trackedAt: motion.trackedSize)
        let lost = frames.filter { verdicts[$0] != .solved }
        let seconds = lost.map { motion.times[$0].seconds }
        gaps = seconds.runs { $1 < $0 + Self.gapSpacing }.map { (run: Range<Int>) in
            Gap(
                seconds: seconds[run.lowerBound]...seconds[run.upperBound - 1],
                reason: .commonest(in: lost[run].map { verdicts[$0] }))
        }
        (converged, wander, self.roadError) = (fusion.converged, fusion.wander, roadError)
        let isFound = isLensOpen && fusion.focal_deviation < Self.worstFocalDeviation
        focalDeviation = isFound ? max(fusion.focal_deviation, Self.leastFocalDeviation) : nil
        wantedFocalFactor = isLensOpen ? 1 : fusion.focal_factor
        let calibration = motion.calibration
        readout = motion.showsReadout ? (calibration.intrinsics.readout, calibration.deviations.readout) : nil
        let showsHeight = isOnRoad && fusion.height_deviation < Self.worstHeightDeviation
        height = showsHeight ? (fusion.height, fusion.height * fusion.height_deviation) : nil
        let factors = motion.steps.map(\.zoom)
        zooms = (factors.min() ?? 1)...(factors.max() ?? 1)
        isShifted = motion.steps.contains { $0.shift_x != 0 }
    }
}

extension SolveReport.Reason {
    /// The reason that most of some verdicts give.
    static func commonest(in verdicts: some Sequence<Verdict>) -> Self {
        let counts = Dictionary(verdicts.compactMap(Self.init).map { ($0, 1) }, uniquingKeysWith: +)
        return allCases.max { counts[$0, default: 0] < counts[$1, default: 0] } ?? .tooFewCorners
    }

    private init?(_ verdict: Verdict) {
        switch verdict {
        case .solved: return nil
        case .tooFewCorners: self = .tooFewCorners
        case .poorFit: self = .poorFit
        case .degenerate: self = .degenerate
        case .noParallax: self = .noParallax
        case .contradictsLogs: self = .contradictsLogs
        case .implausible: self = .implausible
        case .tooShort: self = .tooShort
        }
    }

    /// What the user can do about it, as a clause to add to a message. It is empty if there is nothing.
    package var advice: String { self == .contradictsLogs ? "; check the clock with `curbside sync`" : "" }
}
