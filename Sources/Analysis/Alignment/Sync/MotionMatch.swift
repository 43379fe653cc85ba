import Support

/// A method of measuring how well the picture's motion agrees with a log's at a given offset. An offset is the log time
/// at which the video begins, in seconds since the scene's start.
protocol MotionMatch {
    /// An offset whose standard deviation is over this many seconds is too uncertain to use.
    var worstUncertainty: Double { get }
    /// Whether no motion that could be matched was measured in the picture.
    var isEmpty: Bool { get }
    /// Whether the picture's motion is so uniform that every offset would fit equally well.
    var isFeatureless: Bool { get }

    /// Returns the log-likelihood ratio of two hypotheses: that the two motions match at this offset, and that they are
    /// unrelated. Returns nil if the motions do not overlap in time.
    func evidence(at offset: Double) -> Double?
    /// Refines an offset from the coarse search to the best one nearby.
    func peak(near rough: Double) -> MatchPeak
}

/// An offset that fits better than its neighbours.
struct MatchPeak {
    /// The number of steps in the search for a minimum. They narrow the interval to 1/10,000 of its first width.
    private static let searchSteps = 18
    /// Each step of the search compares the misfit at two points in the interval, and keeps the better 60% of the
    /// interval. This is the position of the first point, as a fraction of the interval.
    private static let lowerProbe = 0.4
    /// The position of the second point at which the misfit is compared, as a fraction of the interval.
    private static let upperProbe = 0.6
    /// The step for measuring the misfit's second derivative, as a fraction of the search's `reach`. The step is wide
    /// enough to average out noise, and narrow enough to stay within the peak.
    private static let curvatureStep = 0.25

    let offset: Double
    let variance: Double
    /// The correlation of the two motions at this offset.
    let likeness: Double
    let evidence: Double

    var uncertainty: Double { variance > 0 ? variance.squareRoot() : .infinity }

    /// Finds the offset within `reach` of `rough` at which `misfit` is smallest. `sharpness` is the second derivative
    /// there. The larger it is, the more precisely the offset is known.
    static func least(near rough: Double, reach: Double, of misfit: (Double) -> Double) -> (
        offset: Double, sharpness: Double
    ) {
        var (low, high) = (rough - reach, rough + reach)
        for _ in 0..<Self.searchSteps {
            let (left, right) = (low.mixed(with: high, Self.lowerProbe), low.mixed(with: high, Self.upperProbe))
            if misfit(left) < misfit(right) { high = right } else { low = left }
        }
        let (offset, nudge) = ((low + high) / 2, reach * Self.curvatureStep)
        return (offset, (misfit(offset - nudge) + misfit(offset + nudge) - 2 * misfit(offset)) / nudge.squared)
    }
}
