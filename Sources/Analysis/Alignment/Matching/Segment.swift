import Foundation
import Geometry
import Support
import Tracks
import World

/// About two seconds of one object's boxes, as a possible sighting of one driver.
struct Segment {
    /// One box. The move in its equations is counted from `SoughtCar.estimate`.
    struct Reading {
        let frame: DetectedFrame
        let fit: BoxModel.Fit
        /// Where the driver is thought to be, in metres east and north of the scene's origin.
        let place: Vector2
        /// The move from `place` that fits this box alone, in metres.
        let move: Vector2
    }

    /// An explanation of some boxes as a stranger's car. `score` is the logarithm of its likelihood.
    struct Stranger {
        var filter: CarFilter
        var score: Double
    }

    let driver: Int
    let object: Int
    /// The segment's boxes, as indices into the object's.
    let boxes: Range<Int>
    /// At least one reading.
    let readings: [Reading]
    /// The best explanation as a stranger that has not been seen before, for each of `CarFilter.Motion.allCases`.
    let strangers: [Stranger]
    /// How likely the driver's own car is to be inside the picture, from 0 to 1.
    let viewShare: Double
    /// The cost of giving the driver this segment without the object's one before it, and without the one after it.
    var entryCost = 0.0
    var exitCost = 0.0
    var isMarked = false
    let followsWeakLink: Bool

    /// This is equal for segments that are the same boxes, as seen for different drivers.
    var group: [Int] { [object, boxes.lowerBound] }
    var start: Instant { readings[0].fit.time }
    var end: Instant { readings[readings.count - 1].fit.time }

    var isDriverMoving: Bool { driven > MatchOptions.movingSpeeds.full * (end - start).seconds }
    var isDriverStanding: Bool { driven <= MatchOptions.driftSpeed * (end - start).seconds }
    /// The distance that the driver's log covers from the first box to the last, in metres.
    private var driven: Double { (readings[readings.count - 1].place - readings[0].place).length }

    /// The probability that the boxes show something that moves, judged without the driver's log.
    var movingShare: Double { 1 / (1 + exp(strangers[0].score - strangers[1].score)) }

    /// Splits an object's boxes at its weak links, and then into ranges of about equal length.
    static func ranges(of boxes: [PlacedBox]) -> [Range<Int>] {
        boxes.runs { !$1.followsWeakLink }.flatMap { run in
            let seconds = (boxes[run.upperBound - 1].frame.instant - boxes[run.lowerBound].frame.instant).seconds
            let count = (seconds / MatchOptions.segmentSeconds).integer(in: 1...max(run.count / 2, 1))
            let bounds = (0...count).map { run.lowerBound + run.count * $0 / count }
            return zip(bounds, bounds.dropFirst()).map { $0..<$1 }
        }
    }

    /// Returns nil if the boxes clearly do not show the driver's car.
    init?(_ all: [PlacedBox], in range: Range<Int>, object: Int, driver: Int, car: SoughtCar, model: BoxModel) {
        let reach = MatchOptions.reach
        let isNear = [range.lowerBound, range.upperBound - 1].map { all[$0] }.contains { box in
            car.estimate.position(at: box.frame.instant).map {
                ($0 - box.place).length < reach.metres + reach.share * box.distance
            } == true
        }
        guard isNear else { return nil }
        var readings: [Reading] = []
        for box in all[range] {
            if let last = readings.last, (box.frame.instant - last.frame.instant).seconds < MatchOptions.boxInterval {
                continue
            }
            guard var fit = model.fit(box, size: car.size.mean) else { continue }
            let known = car.estimate.move(at: fit.time)
            for side in fit.sides.indices { fit.sides[side].target -= fit.sides[side].byMove.xy.dot(known) }
            readings.append(
                Reading(frame: box.frame, fit: fit, place: box.frame.eye + fit.offset + known, move: fit.move - known))
        }
        guard let first = readings.first else { return nil }

        let (density, spread) = (MatchOptions.density, MatchOptions.strangerSpread)
        let neighbours = Double(all[range].reduce(0) { $0 + $1.neighbours }) / Double(range.count)
        let crowd = neighbours * MatchOptions.densityPerNeighbour
        let densities = [density.parked + crowd, density.moving + crowd, density.convoy]
        let motions = CarFilter.Motion.allCases.map { motion in
            var filter = CarFilter(at: first, move: first.move, spread: spread, motion: motion, size: car.size)
            let score = filter.follow(readings, as: motion)
            return Stranger(filter: filter, score: score)
        }
        guard motions.allSatisfy({ $0.score - motions[2].score < MatchOptions.hopelessMargin }) else { return nil }
        // The filters start from a wide normal distribution. This factor turns its peak into the density of strangers.
        strangers = zip(motions, densities).map {
            Stranger(filter: $0.filter, score: $0.score + log($1 * 2 * .pi * spread.squared))
        }
        (self.driver, self.object, boxes, self.readings) = (driver, object, range, readings)
        followsWeakLink = all[range.lowerBound].followsWeakLink
        let middle = readings[readings.count / 2]
        viewShare = model.viewShare(of: middle.place - middle.frame.eye, in: middle.frame.camera, at: middle.fit.time)
    }
}
