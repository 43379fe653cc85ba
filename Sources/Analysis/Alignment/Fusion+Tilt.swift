import Foundation
import Geometry
import Support

extension Fusion {
    /// Metres. Flat ground is laid through the road about this far off, which is where other cars are seen.
    private static let lookAhead = 15.0
    /// How much a road's slope changes over 10 m.
    private static let roadBend = Angle.degrees(0.3)

    /// Each frame's worldFromBody, with its pitch and roll right and its heading still drifting.
    func levelled() -> [Rotation] {
        var ups = frames.map { $0.summed * ($0.expected.inverse * Vector3.unitZ) }
        let wander = frames.map { frame in
            let road = followsRoad && frame.isInLeg ? Self.roadBend.variance * frame.speed * frame.interval / 10 : 0
            return frame.wander + road
        }
        let places = travelPlaces()
        for round in 0..<3 {
            var evidence = frames.indices.map { anchorEvidence(of: frames[$0], up: ups[$0], isFirstRound: round == 0) }
            for (travel, place) in zip(travels, places) {
                let direction = frames[travel.leg.frames.upperBound].summed * travel.leg.direction
                // A receiver's altitude is far worse than its position.
                let noise =
                    Self.travelNoise.variance + (followsRoad ? 0 : (2 * Self.velocityNoise / travel.speed).squared)
                let variance = noise / travel.duration + travel.leg.deviation.variance
                let error = direction.dot(ups[place]) - travel.slope.sine
                let tolerance =
                    round == 0 ? Angle.degrees(5).radians : (variance + Angle.degrees(0.5).variance).squareRoot()
                evidence[place].add(
                    along: direction, value: travel.slope.sine, weight: (error / tolerance).robustWeight / variance)
            }
            ups = RandomWalk.smooth(evidence, wander: wander).map(\.normalized)
        }

        var levelFromPicture = Rotation.identity
        return zip(frames, ups).map { frame, up in
            let leaning = levelFromPicture * up
            levelFromPicture = Rotation(real: 1 + leaning.z, imaginary: leaning.cross(.unitZ)) * levelFromPicture
            return levelFromPicture * frame.summed
        }
    }

    /// What the anchor says of the way up, in the picture's axes. `up` is the estimate so far.
    private func anchorEvidence(of frame: Frame, up: Vector3, isFirstRound: Bool) -> RandomWalk.Evidence {
        // With no sensor, people hold the horizon level far more surely than they aim at it.
        var (pitchNoise, rollNoise) = (Angle.degrees(frame.isInLeg || foundMounting == nil ? 15 : 3), Angle.degrees(3))
        if anchor.hasTilt { (pitchNoise, rollNoise) = (.degrees(2), .degrees(1)) }
        if frame.isAdrift { (pitchNoise, rollNoise) = (.degrees(1), .degrees(1)) }

        let pictureFromWorld = frame.summed * frame.expected.inverse
        let side = Vector3((frame.expected * .unitY).xy, 0).normalized
        let right = side.length > 0 ? side : .unitX
        var evidence = RandomWalk.Evidence()
        evidence.add(along: pictureFromWorld * right, value: 0, weight: frame.interval / rollNoise.variance)
        evidence.add(
            along: pictureFromWorld * Vector3.unitZ.cross(right), value: 0, weight: frame.interval / pitchNoise.variance
        )
        // This only keeps the vector's length at 1, so it may be firm once the direction is about right.
        evidence.add(along: up, value: 1, weight: frame.interval / Angle.degrees(isFirstRound ? 10 : 2).variance)
        return evidence
    }

    /// For each leg, the frame that it levels: the one that had that piece of road in view.
    private func travelPlaces() -> [Int] {
        travels.map { travel in
            var place = travel.leg.middle
            guard followsRoad else { return place }
            let backward = travel.leg.direction.x > 0
            var remaining = Self.lookAhead * abs(travel.leg.direction.x)
            while remaining > 0 {
                let next = place + (backward ? -1 : 1)
                // Stop where the picture was lost or the rider stood, because the axes may have changed there.
                guard frames.indices.contains(next), frames[max(place, next)].step != nil,
                    frames[next].speed >= Self.leastSpeed
                else { break }
                remaining -= frames[next].speed * frames[next].interval
                place = next
            }
            return place
        }
    }
}
