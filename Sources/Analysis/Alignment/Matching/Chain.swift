import Foundation
import Geometry
import Support
import World

/// A series of segments that are taken to show one driver's car, with the odds that they really do.
///
/// The odds compare two explanations of the same boxes. In one, the car follows the driver's log, with an error of the
/// size that GPS has. In the other, the boxes show strangers, which are parked or move on their own.
final class Chain {
    /// The number by which chains are ranked. It is the logarithm of the odds, with some preferences added.
    let score: Double
    /// The number by which a sighting is accepted. It is the logarithm of the odds when the strangers may also be in
    /// convoy with the driver. It stops growing after a few seconds, because a convoy can imitate the driver for long.
    let gain: Double
    /// The greatest gain since the start of the current sighting, counted from that start.
    let peak: Double
    /// The last segment's number, and whether it starts a new sighting.
    let segment: Int
    let startsSighting: Bool
    /// The seconds of sighting that the last segment adds. For a moving driver, boxes that may be of a parked car count
    /// for little.
    let seconds: Double
    let filter: CarFilter
    /// The best explanation by strangers that ends in each of `CarFilter.Motion.allCases`. The scores are relative to
    /// the better of parked and moving.
    private let strangers: [Segment.Stranger]
    private let gainBeforeSighting: Double
    /// Whether the current sighting has paid `MatchOptions.glitchCost`.
    private let hasGlitch: Bool

    /// Adds a segment to a chain, or starts a chain if `previous` is nil.
    init(_ previous: Chain?, adding number: Int, of segments: [Segment], car: SoughtCar) {
        let (new, last) = (segments[number], previous.map { segments[$0.segment] })
        let startsSighting = last.map { (new.start - $0.end).seconds > MatchOptions.longestPause } ?? true
        // An earlier sighting that was probably of a stranger says nothing of the car's size or the log's error.
        let earlier = startsSighting && previous?.peak ?? 0 < MatchOptions.heldGain ? nil : previous?.filter
        var (filter, likelihood) = Self.follow(new, from: earlier, car: car, as: .logged)
        var glitch = 0.0
        let others: [(CarFilter.Motion, Double)] =
            [(.moving, MatchOptions.glitchCost)] + (new.isDriverStanding ? [(.parked, 0)] : [])
        for (motion, cost) in others {
            let other = Self.follow(new, from: earlier, car: car, as: motion)
            if other.likelihood - cost > likelihood {
                (filter, likelihood, glitch) = (other.filter, other.likelihood - cost, cost)
            }
        }
        if new.isMarked { likelihood += MatchOptions.markGain }

        let continues = last?.object == new.object && last?.boxes.upperBound == new.boxes.lowerBound
        let elapsed = (new.end - (continues ? last?.end ?? new.start : new.start)).seconds
        let strangers =
            previous.map { Self.extend($0.strangers, by: new, continues: continues && !new.followsWeakLink) }
            ?? new.strangers
        let best = max(strangers[0].score, strangers[1].score)
        self.strangers = strangers.map { Segment.Stranger(filter: $0.filter, score: $0.score - best) }
        let convoyLead = max(self.strangers[2].score, 0) - max(previous?.strangers[2].score ?? 0, 0)
        self.startsSighting = startsSighting
        // A stranger in convoy would seem to have the same glitches, so a sighting's first one does not count against
        // it.
        let hadGlitch = !startsSighting && previous?.hasGlitch == true
        hasGlitch = hadGlitch || glitch > 0
        gain = (previous?.gain ?? 0) + likelihood - best - convoyLead + (hadGlitch ? 0 : glitch)

        gainBeforeSighting = (startsSighting ? previous?.gain : previous?.gainBeforeSighting) ?? 0
        let earlierPeak = startsSighting ? -.infinity : previous?.peak ?? 0
        peak = max(earlierPeak, gain - gainBeforeSighting)
        seconds = elapsed * (new.isDriverMoving ? new.movingShare : 1)

        // The cost of leaving an object early is paid in advance, and is returned when its next segment is taken.
        let slips = new.exitCost + (continues ? -new.entryCost : new.entryCost)
        // A car that has been found is followed on when it stops, although its boxes then add nothing to the odds.
        let isHeld = earlierPeak > MatchOptions.heldGain && (continues || !new.isDriverMoving)
        let covered = isHeld ? max(seconds, elapsed / 2) : new.isDriverMoving ? seconds * new.viewShare : 0
        let preference = MatchOptions.coverageGain * covered - slips + (startsSighting ? MatchOptions.optimism : 0)
        (score, segment, self.filter) = ((previous?.score ?? 0) + likelihood - best + preference, number, filter)
    }

    /// Follows the driver's own car through a segment. With no earlier filter, the car starts near its logged place.
    private static func follow(
        _ segment: Segment, from earlier: CarFilter?, car: SoughtCar, as motion: CarFilter.Motion
    )
        -> (filter: CarFilter, likelihood: Double)
    {
        let first = segment.readings[0]
        let headingError = first.frame.camera.method.headingError.radians * first.fit.offset.length
        let spread = (car.logSpread(at: first.fit.time).squared + headingError.squared).squareRoot()
        var filter = earlier ?? CarFilter(at: first, move: .zero, spread: spread, motion: motion, size: car.size)
        // Only the log can tell where the car went while it was not seen.
        let likelihood =
            filter.follow([first], as: .logged) + filter.follow(Array(segment.readings.dropFirst()), as: motion)
        return (filter, likelihood)
    }

    /// Continues each explanation by strangers through a segment. Unless the segment `continues` the last one's object,
    /// it may instead show a new stranger.
    private static func extend(_ earlier: [Segment.Stranger], by segment: Segment, continues: Bool)
        -> [Segment.Stranger]
    {
        let best = earlier[earlier[0].score > earlier[1].score ? 0 : 1]
        return CarFilter.Motion.allCases.enumerated().map { index, motion in
            var (next, new) = (earlier[index], segment.strangers[index])
            if next.score < -MatchOptions.changeCost {
                (next.filter, next.score) = (best.filter, -MatchOptions.changeCost)
            }
            if motion == .logged {
                new.score += max(next.score, 0)
                next.score -= MatchOptions.convoyCost * (segment.end - next.filter.time).seconds
            }
            next.score += next.filter.follow(segment.readings, as: motion)
            return continues || next.score > new.score ? next : new
        }
    }
}
