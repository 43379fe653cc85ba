import Foundation
import Geometry
import Support
import World

/// A series of segments that are taken to show one driver's car, with the odds that they really do.
///
/// The odds compare two explanations of the same boxes. In one, the car follows the driver's log, with an error of the
/// size that GPS has. In the other, the boxes show strangers: parked, moving on their own, or in convoy with the
/// driver.
final class Chain {
    /// The logarithm of the odds.
    let gain: Double
    /// The terms that help to choose between chains, but do not say whether the best one is acceptable: its coverage,
    /// its slips, and `MatchOptions.optimism`.
    private let preference: Double
    /// The last segment's number.
    let segment: Int
    /// Whether the last segment starts a new sighting.
    let startsSighting: Bool
    let filter: CarFilter
    /// The best explanation by strangers that ends in each motion. The scores are relative to the best of them.
    private let strangers: [Segment.Stranger]
    /// The seconds of sighting that the last segment adds. For a moving driver, boxes that may be of a parked car count
    /// for little.
    let seconds: Double

    /// The number by which chains are ranked.
    var score: Double { gain + preference }

    /// Adds a segment to a chain, or starts a chain if `previous` is nil.
    init(_ previous: Chain?, adding number: Int, of segments: [Segment], car: SoughtCar) {
        let (new, last) = (segments[number], previous.map { segments[$0.segment] })
        let first = new.readings[0]
        let headingError = first.frame.camera.method.headingError.radians * first.fit.offset.length
        let spread = (PositionError.ofTwoPhones.squared + headingError.squared).squareRoot()
        var filter =
            previous?.filter ?? CarFilter(at: first, move: .zero, spread: spread, motion: .logged, size: car.size)
        var gain = (previous?.gain ?? 0) + filter.follow(new.readings, as: .logged)

        let continues = last?.object == new.object && last?.boxes.upperBound == new.boxes.lowerBound
        let elapsed = (new.end - (last?.end ?? new.start)).seconds
        var strangers = new.strangers
        if let earlier = previous?.strangers, let best = earlier.max(by: { $0.score < $1.score }) {
            for (index, motion) in CarFilter.Motion.allCases.enumerated() {
                var next = earlier[index]
                if next.score < -MatchOptions.changeCost {
                    (next.filter, next.score) = (best.filter, -MatchOptions.changeCost)
                }
                next.score += next.filter.follow(new.readings, as: motion) - (continues ? 0 : MatchOptions.rejoinCost)
                if motion == .logged { next.score -= MatchOptions.convoyCost * elapsed }
                if continues || next.score > strangers[index].score { strangers[index] = next }
            }
        }
        let best = strangers.map(\.score).max() ?? 0
        gain -= best
        self.strangers = strangers.map { Segment.Stranger(filter: $0.filter, score: $0.score - best) }

        startsSighting = last.map { (new.start - $0.end).seconds > MatchOptions.longestPause } ?? true
        seconds = (continues ? elapsed : (new.end - new.start).seconds) * (new.isDriverMoving ? new.movingShare : 1)
        if new.isMarked { gain += MatchOptions.markGain }

        // The cost of leaving an object early is paid in advance, and is returned when its next segment is taken.
        let slips = new.exitCost + (continues ? -new.entryCost : new.entryCost)
        let coverage = new.isDriverMoving ? MatchOptions.coverageGain * seconds * new.viewShare : 0
        preference = (previous?.preference ?? 0) + coverage - slips + (startsSighting ? MatchOptions.optimism : 0)
        (self.gain, segment, self.filter) = (gain, number, filter)
    }
}
