import Foundation
import Geometry
import Support

extension Fusion {
    struct Headings {
        /// For each frame, the turn to the right that sets its levelled attitude to north.
        let corrections: [Angle]
        /// How far the logs turn for each turn of the picture, and the standard deviation of that.
        let gain: Double
        let gainDeviation: Double
        /// The frames where picture and logs could not be reconciled, and the logs won.
        let overruled: [Range<Int>]
    }

    /// One reading of the heading's correction.
    private struct Sighting {
        let frame: Int
        /// Radians. Whole turns are taken off as the fit goes on.
        var value: Double
        /// As the source's kind promises, for one second's average and for this reading.
        let noise: Double
        let variance: Double
        /// Whether it compares travel in the picture with the course, rather than the camera with the anchor.
        let isTravel: Bool
        /// The picture's, in radians and seconds. A source that lags, or a clock that is off, errs in step with them.
        let turning: (rate: Double, acceleration: Double)
        var weight = 0.0
    }

    /// Seconds. Picture and logs are compared for gross disagreement in blocks of this length.
    private static let blockLength = 3.0
    /// More than a course is wrong by for seconds on end.
    private static let grossError = Angle.degrees(10)

    /// The correction is a random walk, plus a share of the picture's own turning, since a wrong focal length scales
    /// every turn alike. Each source's lag is fitted too, and left out of the result.
    func headings(for levelled: [Rotation]) -> Headings {
        var turned = [0.0]
        for index in 1..<frames.count {
            let turn = frames[index].isAdrift ? 0 : (levelled[index] * levelled[index - 1].inverse).turnToTheRight
            turned.append(turned[index - 1] + turn)
        }
        var sightings = sightings(levelled: levelled, turned: turned)
        var wander = frames.map(\.wander)
        // A short gap may be a cut, so coasting is believed only once the logs have shown no great jump there.
        let coasted = lostRuns.filter { !frames[$0.lowerBound].isAdrift }
        for run in coasted {
            for index in run { wander[index] = Self.lostTurn.variance / Double(run.count) }
        }
        var overruled: [Range<Int>] = []
        var fit = solve(sightings, turned: turned, wander: wander, gainDeviation: 0.3)
        for round in 0..<5 {
            for index in sightings.indices {
                let wholeTurns = 2 * .pi * (fit.errors[index] / (2 * .pi)).rounded()
                sightings[index].value -= wholeTurns
                fit.errors[index] -= wholeTurns
            }
            reweigh(&sightings, errors: fit.errors)
            for run in coasted where round == 1 {
                let steps = [run.lowerBound - 1, run.upperBound - 1].map { fit.corrections[$0] - fit.gain * turned[$0] }
                guard abs(steps[1] - steps[0]) < Self.grossError.radians else { continue }
                for index in run { wander[index] = frames[index].wander }
            }
            // Outliers are out of the way by now, and what still disagrees is the picture's fault.
            let disputed = round == 2 || round == 3 ? disputedBlocks(sightings, errors: fit.errors) : []
            for block in disputed {
                for index in sightings[block].indices { sightings[index].weight = 1 / sightings[index].variance }
                let from = frames[sightings[block.lowerBound].frame].time - Self.blockLength
                let to = frames[sightings[block.upperBound - 1].frame].time + Self.blockLength
                let range = frames.partitionPoint { $0.time >= from }..<frames.partitionPoint { $0.time > to }
                for index in range {
                    wander[index] = max(wander[index], Angle.degrees(5).variance * frames[index].interval)
                }
                overruled.append(range)
            }
            fit = solve(sightings, turned: turned, wander: wander, gainDeviation: 0.3)
        }
        // A lens is either about right or far out. Unless the logs show the second, they may not stretch the turns much.
        // A receiver's errors hang together for seconds, which the deviation does not know, so a stated lens gets more credit.
        let isLensStated = settings.camera.hasFocalLength || settings.camera.profile != nil
        if abs(fit.gain) < (isLensStated ? max(0.05, 5 * fit.gainDeviation) : 3 * fit.gainDeviation) {
            fit = solve(sightings, turned: turned, wander: wander, gainDeviation: 0.01)
        }
        return Headings(
            corrections: fit.corrections.map(Angle.radians), gain: 1 + fit.gain, gainDeviation: fit.gainDeviation,
            overruled: overruled)
    }

    /// In the order of their frames.
    private func sightings(levelled: [Rotation], turned: [Double]) -> [Sighting] {
        func turning(at index: Int) -> (rate: Double, acceleration: Double) {
            let time = frames[index].time
            let first = max(min(frames.partitionPoint { $0.time >= time - 0.3 }, index - 1), 0)
            let last = min(frames.partitionPoint { $0.time > time + 0.3 }, frames.count - 1)
            let span = max(frames[last].time - frames[first].time, 1e-6)
            let rate = (turned[last] - turned[first]) / span
            let (before, after) = (time - frames[first].time, frames[last].time - time)
            guard min(before, after) > 0.1 else { return (rate, 0) }
            return (
                rate, ((turned[last] - turned[index]) / after - (turned[index] - turned[first]) / before) * 2 / span
            )
        }
        var sightings: [Sighting] = []
        for travel in travels {
            let direction = levelled[travel.leg.frames.upperBound] * travel.leg.direction
            guard direction.xy.length > 0.5 else { continue }
            sightings.append(
                Sighting(
                    frame: travel.leg.middle, value: (travel.course - .bearing(of: direction.xy)).radians,
                    noise: (travel.duration / travel.weight).squareRoot(), variance: 1 / travel.weight, isTravel: true,
                    turning: turning(at: travel.leg.middle)))
        }
        for (index, frame) in frames.enumerated() {
            // With nothing else to go by, the first frame faces as the anchor says.
            guard let noise = anchorNoise(at: frame) ?? (index == 0 ? 1 : nil) else { continue }
            sightings.append(
                Sighting(
                    frame: index, value: (frame.expected * levelled[index].inverse).turnToTheRight, noise: noise,
                    variance: noise.squared / frame.interval, isTravel: false, turning: turning(at: index)))
        }
        sightings.sort { $0.frame < $1.frame }

        // Unwrap them about a slow follower, which a few readings that point backward cannot drag round.
        var (follower, time) = (sightings[0].value, 0.0)
        for index in sightings.indices {
            let frame = frames[sightings[index].frame]
            let gap = (sightings[index].value - follower).remainder(dividingBy: 2 * .pi)
            sightings[index].value = follower + gap
            sightings[index].weight = 1 / sightings[index].variance
            follower += sin(gap) * min((frame.time - time) / 2, 1)
            time = frame.time
        }
        return sightings
    }

    /// In radians. Nil where the anchor's heading says nothing, or nothing that the travel has not said better.
    private func anchorNoise(at frame: Frame) -> Double? {
        switch anchor.heading {
        case .fixed: return nil
        case .measured: return Angle.degrees(frame.step == nil ? 0.5 : 3).radians
        case .course:
            guard !frame.isInLeg, frame.speed >= Self.leastSpeed else { return nil }
            let slip = Angle.degrees(frame.isAdrift ? 1 : foundMounting == nil && !travels.isEmpty ? 30 : 3)
            return (slip.variance + (Self.velocityNoise / frame.speed).squared).squareRoot()
        }
    }

    /// Generalised least squares: the walk is smoothed out of the readings and out of each effect, and what is left
    /// of them gives the effects' sizes.
    private func solve(_ sightings: [Sighting], turned: [Double], wander: [Double], gainDeviation: Double) -> (
        corrections: [Double], errors: [Double], gain: Double, gainDeviation: Double
    ) {
        var weights = [Double](repeating: 0, count: frames.count)
        for sighting in sightings { weights[sighting.frame] += sighting.weight }
        func walk(_ values: [Double]) -> (walk: [Double], rest: [Double]) {
            var sums = [Double](repeating: 0, count: frames.count)
            for (sighting, value) in zip(sightings, values) { sums[sighting.frame] += sighting.weight * value }
            let walk = RandomWalk.smooth(weights: weights, sums: sums, wander: wander)
            return (walk, zip(sightings, values).map { $1 - walk[$0.frame] })
        }
        let effects: [(values: [Double], deviation: Double)] = [
            (sightings.map { turned[$0.frame] }, gainDeviation),
            (sightings.map { $0.isTravel ? $0.turning.rate : 0 }, 0.2),
            (sightings.map { $0.isTravel ? 0 : $0.turning.rate }, 0.5),
            (sightings.map { $0.isTravel ? 0 : $0.turning.acceleration }, 0.2),
        ]
        let readings = walk(sightings.map(\.value))
        let smoothed = effects.map { walk($0.values) }
        var equations = NormalEquations(unknowns: effects.count)
        for (row, effect) in effects.enumerated() {
            let weighted = zip(sightings, effect.values).map { $0.weight * $1 }
            func product(_ values: [Double]) -> Double { zip(weighted, values).reduce(0) { $0 + $1.0 * $1.1 } }
            equations.matrix[row] = smoothed.map { product($0.rest) }
            equations.matrix[row][row] += 1 / effect.deviation.squared
            equations.right[row] = product(readings.rest)
        }
        let sizes = equations.solution ?? effects.map { _ in 0 }

        var (corrections, errors) = readings
        for (size, effect) in zip(sizes, smoothed) {
            for index in corrections.indices { corrections[index] -= size * effect.walk[index] }
            for index in errors.indices { errors[index] -= size * effect.rest[index] }
        }
        for index in corrections.indices { corrections[index] += sizes[0] * turned[index] }
        return (corrections, errors, sizes[0], equations.deviation(of: 0))
    }

    /// Trusts each source no more than its scatter allows, and its outliers hardly at all.
    private func reweigh(_ sightings: inout [Sighting], errors: [Double]) {
        for isTravel in [false, true] {
            let indices = sightings.indices.filter { sightings[$0].isTravel == isTravel }
            let scatter = indices.map { abs(errors[$0]) / sightings[$0].noise }.median ?? 0
            let excess = max(1, 1.5 * scatter)
            for index in indices {
                let sighting = sightings[index]
                let weight = max((errors[index] / (sighting.noise * excess)).robustWeight, 1e-6)
                sightings[index].weight = weight / (sighting.variance * excess.squared)
            }
        }
    }

    /// The ranges of sightings whose errors lie far to one side for a whole block.
    private func disputedBlocks(_ sightings: [Sighting], errors: [Double]) -> [Range<Int>] {
        var disputed: [Range<Int>] = []
        var start = 0
        while start < sightings.count {
            let limit = frames[sightings[start].frame].time + Self.blockLength
            let block = start..<sightings.partitionPoint { frames[$0.frame].time > limit }
            start = block.upperBound
            // Iron nearby can turn a compass by tens of degrees, so travel is the better judge where there is any.
            let travel = block.filter { sightings[$0].isTravel }
            let judges = travel.count >= 3 ? travel : Array(block)
            let covered = judges.reduce(0) { $0 + sightings[$1].noise.squared / sightings[$1].variance }
            guard covered > Self.blockLength / 3, let error = judges.map({ errors[$0] }).median,
                let noise = judges.map({ sightings[$0].noise }).median
            else { continue }
            let floor = Self.grossError * (travel.count < 3 && anchor.heading == .measured ? 3 : 1)
            if abs(error) > max(floor.radians, 5 * noise) { disputed.append(block) }
        }
        return disputed
    }
}

extension Rotation {
    /// Of a rotation in the world: its part about the vertical, in radians clockwise.
    var turnToTheRight: Double { (-2 * atan2(imaginary.z, real)).remainder(dividingBy: 2 * .pi) }
}
