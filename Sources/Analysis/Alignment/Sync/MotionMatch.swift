import Support

/// One way to tell how well the picture's motion agrees with a log's. An offset is the log's seconds since the scene's
/// start at which the video begins.
protocol MotionMatch {
    /// The largest standard deviation, in seconds, of an offset that is worth writing down.
    var worstUncertainty: Double { get }
    /// Whether the picture shows nothing to match, and whether what it shows is the same throughout.
    var isEmpty: Bool { get }
    var isFeatureless: Bool { get }

    /// The logarithm of how much likelier the two motions are if they match than if they are unrelated. Nil where they
    /// share no time.
    func evidence(at offset: Double) -> Double?
    func peak(near rough: Double) -> MatchPeak
}

/// An offset that fits better than those beside it.
struct MatchPeak {
    let offset: Double
    let variance: Double
    /// The correlation of the two motions there.
    let likeness: Double
    let evidence: Double

    var uncertainty: Double { variance > 0 ? variance.squareRoot() : .infinity }

    /// Where a misfit is least, and its second derivative there: the sharper the dip, the surer its place.
    static func least(near rough: Double, reach: Double, of misfit: (Double) -> Double) -> (
        offset: Double, sharpness: Double
    ) {
        var (low, high) = (rough - reach, rough + reach)
        for _ in 0..<18 {
            let (left, right) = (low.mixed(with: high, 0.4), low.mixed(with: high, 0.6))
            if misfit(left) < misfit(right) { high = right } else { low = left }
        }
        let (offset, nudge) = ((low + high) / 2, reach / 4)
        return (offset, (misfit(offset - nudge) + misfit(offset + nudge) - 2 * misfit(offset)) / nudge.squared)
    }
}
