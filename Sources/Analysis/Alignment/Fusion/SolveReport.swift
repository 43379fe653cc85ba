import CSolver
import Support

/// How well the camera was solved, where the solve failed, and how uncertain each result is.
package struct SolveReport: Sendable {
    /// Why the picture was not used. The raw values follow the word "because" in messages.
    package enum Reason: String, Error, CaseIterable, Sendable {
        case tooFewCorners = "too few corners can be followed"
        case poorFit = "the corners do not move as a still scene would"
        case degenerate = "the corners are too few or too close together to show the turns"
        case noParallax = "the picture shows no travel while the log does"
        case contradictsLogs = "the picture turns otherwise than the logs do"
        case implausible = "the picture shows a path that no vehicle can take"
        case tooShort = "the picture is clear for too short a time to be checked"
    }

    /// A stretch of video in which the camera's motion comes from the logs instead of the picture.
    package struct Gap: Equatable, Sendable {
        package let seconds: ClosedRange<Double>
        package let reason: Reason
    }

    /// Unsolved frames within this many seconds of each other are reported as one gap.
    private static let gapSpacing = 1.0
    /// The focal length and the camera's height are reported as measured only if their relative standard deviations are
    /// below these limits.
    private static let worstFocalDeviation = 0.12
    private static let worstHeightDeviation = 0.1
    /// The lower limit on the focal length's relative standard deviation, because no lens model is exact.
    private static let leastFocalDeviation = 0.01

    /// The share of the frames whose motion comes from the picture.
    package let solvedShare: Double
    /// The median reprojection error of the frames that were solved from the picture, in video pixels.
    package let reprojectionError: Double
    package let gaps: [Gap]
    /// Whether the fit to the logs converged before reaching its limit on iterations.
    package let converged: Bool
    /// The relative standard deviation of the focal length, or nil if the focal length was not measured.
    package let focalDeviation: Double?
    /// The rolling shutter's readout time and its standard deviation, in seconds of video, or nil if not measured.
    package let readout: (seconds: Double, deviation: Double)?
    /// The camera's height above the road and its standard deviation, in metres, or nil if not measured.
    package let height: (metres: Double, deviation: Double)?
    /// The median distance of the road's 3D points from the fitted surface, in metres. It is nil if no road was solved,
    /// or if no point was found on the road.
    package let roadError: Double?
    /// The estimated standard deviation of the rider's slow GPS error, in metres along each axis.
    package let wander: Double
    /// The range of the focal length through the video, as multiples of the first frame's.
    package let zooms: ClosedRange<Double>
    /// Whether the solve found that a stabiliser shifts the picture from frame to frame.
    package let isShifted: Bool
    /// If the lens is fixed, this is the factor by which its focal length would have to change to fit the logs. It is 1
    /// if the solve was free to estimate the lens.
    let wantedFocalFactor: Double

    /// `verdicts` has one element for each of the video's frames. `filmed` is `LoggedPath.filmed`.
    init(
        _ motion: CameraMotion, _ fusion: FusionReport, verdicts: [Verdict], filmed: [Int], isLensOpen: Bool,
        isOnRoad: Bool, roadError: Double?
    ) {
        // Skip the first frame of the video and the first frame after each pause, because no motion from a previous
        // frame can be measured for them.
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
    /// The most frequent reason for failure among the verdicts.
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

    /// Advice for the user, as a clause to append to a message. It is empty if there is no advice.
    package var advice: String { self == .contradictsLogs ? "; check the clock with `curbside sync`" : "" }
}
