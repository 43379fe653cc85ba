import Geometry
import Support

/// The most likely true motion of a vehicle, estimated from a sequence of fixes with no gaps.
struct SmoothedStretch {
    /// For each fix: Earth-centred position, velocity and acceleration.
    private(set) var states: [Smoother.State]
    /// The typical random error of a fix's position, in metres.
    let jitter: Double
    let outliers: Int

    /// The typical noise of a phone in a car. `value` is the position's noise in metres, and `rate` is the velocity's
    /// in metres a second. `jerk` is the change in acceleration over one second, in m/s².
    private static let typical = Smoother.Noise(value: 0.5, rate: 0.4, jerk: 0.7)
    /// If a fix's logged speed is below this, in metres a second, the car is treated as stationary.
    private static let standingSpeed = 0.25

    init(_ fixes: [Fix]) {
        let origin = fixes[0].coordinate.earthCentred
        var smoother = Smoother(readings: Self.readings(of: fixes, from: origin), dimensions: 2)
        // When fixes are far apart in time, a hard turn looks like an outlier. So the allowed distance from the curve
        // grows with the time between fixes.
        outliers = smoother.rejectOutliers(stiff: .init(value: 2, rate: 1, jerk: 1)) { 8 + 2 * $0 * $0 }
        let noise = smoother.likeliestNoise(around: Self.typical)
        jitter = noise.value

        for stop in Self.stops(in: fixes, readings: smoother.readings, jitter: noise.value) {
            for index in stop.indices {
                smoother.readings[index].value = stop.point
                smoother.readings[index].isPinned = true
            }
        }
        states = zip(smoother.smoothed(noise), smoother.readings).map { state, reading in
            reading.isPinned ? .init(reading.value + origin, .zero, .zero) : .init(state.x + origin, state.y, state.z)
        }
    }

    private static func readings(of fixes: [Fix], from origin: Vector3) -> [Smoother.Reading] {
        let usualAccuracy = max(fixes.compactMap(\.accuracy).median ?? 1, 0.01)
        let points = fixes.map { $0.coordinate.earthCentred - origin }
        return fixes.indices.map { index in
            let fix = fixes[index]
            var reading = Smoother.Reading(time: (fix.time - fixes[0].time).seconds, value: points[index])
            if let accuracy = fix.accuracy, accuracy > 0 { reading.spread = max(accuracy / usualAccuracy, 0.1) }
            guard let speed = fix.speed, (0..<1000).contains(speed) else { return reading }
            let chord = points[min(index + 1, points.count - 1)] - points[max(index - 1, 0)]
            if speed < standingSpeed {
                reading.rate = .zero
            } else if let course = fix.course {
                reading.rate = LocalFrame(origin: fix.coordinate).earthCentred(course.direction) * speed
            } else if chord.length > 10 {
                reading.rate = chord.normalized * speed
            }
            if index > 0, points[index] == points[index - 1], speed > 2 {
                // A logger that writes more often than its receiver updates repeats the last position. Ignore the
                // repeat.
                reading.spread = .infinity
            }
            return reading
        }
    }

    /// Finds the stops: runs of fixes during which the receiver stood still, although its position drifted. Each stop
    /// comes with its mean position.
    private static func stops(in fixes: [Fix], readings: [Smoother.Reading], jitter: Double)
        -> [(indices: Range<Int>, point: Vector3)]
    {
        let accuracy = fixes.compactMap(\.accuracy).median ?? 0
        let stands = standing(fixes, readings, slowerThan: min(0.8, max(2.5 * jitter, accuracy / 10)))
        guard stands.contains(true) else { return [] }
        // Running totals give any range's mean position in constant time. That matters because a long stop is merged
        // from many short runs.
        var totals = [(moment: Vector3.zero, weight: 0.0)]
        for reading in readings {
            let (last, weight) = (totals[totals.count - 1], Self.weight(of: reading))
            totals.append((last.moment + reading.value * weight, last.weight + weight))
        }
        func centre(_ low: Int, _ high: Int) -> Vector3 {
            (totals[high].moment - totals[low].moment) / max(totals[high].weight - totals[low].weight, 1e-12)
        }
        var stops: [(indices: Range<Int>, point: Vector3)] = []
        for run in stands.runs(joinedWhere: ==) where stands[run.lowerBound] {
            var (low, high) = (max(run.lowerBound, stops.last?.indices.upperBound ?? 0), run.upperBound)
            // Noise can make a few fixes within a stop look like movement. So two stops close in time and place are
            // merged.
            if let last = stops.last, low < high, readings[low].time - readings[last.indices.upperBound - 1].time < 5,
                fixes[low].speed == nil, (centre(low, high) - last.point).length < 3 * jitter + accuracy / 2
            {
                low = stops.removeLast().indices.lowerBound
            }
            guard high - low > 1 else { continue }
            let point = centre(low, high)
            let distances = stride(from: low, to: high, by: (high - low) / 500 + 1).map {
                (readings[$0].value - point).length
            }
            // If the fixes spread farther than a receiver drifts, the car was crawling rather than standing.
            guard distances.median ?? 0 < max(4, 3 * jitter, accuracy) else { continue }

            // The test for standing averages over several seconds, so it finds a stop's start too late and its end too
            // early. Extend the stop over the neighbouring fixes that are at the same spot.
            func belongs(_ index: Int, beside edge: Int) -> Bool {
                guard readings.indices.contains(index), fixes[index].speed == nil else { return false }
                let reach = 2 * jitter + (readings[edge].value - point).length
                return (readings[index].value - point).length < reach
            }
            let (first, last) = (low, high - 1)
            while low > stops.last?.indices.upperBound ?? 0, belongs(low - 1, beside: first) { low -= 1 }
            while belongs(high, beside: last) { high += 1 }
            stops.append((low..<high, point))
        }
        return stops
    }

    /// Whether the car is stationary at each fix. The fix's logged speed is used if it has one. Otherwise a velocity is
    /// fitted to the positions within five seconds of the fix.
    private static func standing(_ fixes: [Fix], _ readings: [Smoother.Reading], slowerThan limit: Double) -> [Bool] {
        var (low, high) = (0, 0)
        return readings.indices.map { index in
            if let speed = fixes[index].speed { return speed < standingSpeed }
            while low < index - 1, readings[low].time < readings[index].time - 5 { low += 1 }
            while high < readings.count, high <= index + 1 || readings[high].time <= readings[index].time + 5 {
                high += 1
            }
            guard high - low >= 4, readings[high - 1].time - readings[low].time >= 3 else { return false }
            let near = stride(from: low, to: high, by: max(1, (high - low) / 16)).map { readings[$0] }
                .filter(\.spread.isFinite)
            let middle = near.reduce(0) { $0 + $1.time } / Double(near.count)
            let centre = mean(near[...])
            let moment = near.reduce(Vector3.zero) { $0 + ($1.value - centre) * ($1.time - middle) }
            let trend = moment.length / near.reduce(0) { $0 + ($1.time - middle) * ($1.time - middle) }
            // A U-turn also has a mean velocity near zero, so the positions must be close together as well.
            return trend < limit && near.allSatisfy { ($0.value - centre).length < 15 * limit }
        }
    }

    private static func weight(of reading: Smoother.Reading) -> Double { 1 / min(reading.spread * reading.spread, 1e9) }

    private static func mean(_ readings: ArraySlice<Smoother.Reading>) -> Vector3 {
        let weights = readings.map(weight)
        return zip(readings, weights).reduce(Vector3.zero) { $0 + $1.0.value * $1.1 } / max(weights.reduce(0, +), 1e-12)
    }
}
