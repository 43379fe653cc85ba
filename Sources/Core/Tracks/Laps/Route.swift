import Geometry
import Support

/// A whole log's way as it was logged, thinned to a point every few metres. It is cheap, and good enough to tell where
/// lines lie and what kind of lap was driven. Times of crossings come from the smoothed motion.
struct Route {
    struct Point {
        let time: Instant
        /// Metres east and north, in `frame`.
        let place: Vector2
        let odometer: Double
        /// Seconds spent standing so far.
        let stood: Double
        /// How many times so far the log has lost the car.
        let losses: Int
    }

    /// One passage by a place.
    struct Pass {
        let time: Instant
        let odometer: Double
        /// Metres to the right of the place.
        let aside: Double
        let velocity: Vector2
    }

    /// Metres between points: more than a receiver's jitter.
    private static let spacing = 5.0
    /// Metres: a shorter move across a gap is taken for standing with the logger asleep.
    private static let standingReach = 20.0

    let track: Track
    let frame: LocalFrame
    private(set) var points: [Point] = []

    init(_ track: Track) {
        self.track = track
        frame = LocalFrame(origin: track.fixes[track.fixes.count / 2].coordinate)
        for stretch in track.stretches {
            for index in stretch {
                let (time, place) = (track.fixes[index].time, frame.offset(to: track.fixes[index].coordinate))
                let last = points.last ?? Point(time: time, place: place, odometer: 0, stood: 0, losses: 0)
                let (step, wait) = ((place - last.place).length, (time - last.time).seconds)
                let isFirst = index == stretch.lowerBound
                guard step >= Self.spacing || isFirst || index == stretch.upperBound - 1 else { continue }
                let isLost = isFirst && step >= Self.standingReach
                points.append(
                    Point(
                        time: time, place: place, odometer: last.odometer + (isLost ? 0 : step),
                        stood: last.stood + (step < wait / 2 ? wait : 0), losses: last.losses + (isLost ? 1 : 0)))
            }
        }
    }

    /// The metres driven in a span of time, the seconds stood, and whether the log knows the way throughout.
    func summary(of span: ClosedRange<Instant>) -> (length: Double, stood: Double, isUnbroken: Bool) {
        func tally(at time: Instant) -> (odometer: Double, stood: Double) {
            let next = points.partitionPoint { $0.time > time }
            let (from, to) = (points[max(next - 1, 0)], points[min(next, points.count - 1)])
            let share = to.time > from.time ? (time - from.time).seconds / (to.time - from.time).seconds : 0
            return (from.odometer.mixed(with: to.odometer, share), from.stood.mixed(with: to.stood, share))
        }
        let (start, end) = (tally(at: span.lowerBound), tally(at: span.upperBound))
        let first = max(points.partitionPoint { $0.time > span.lowerBound } - 1, 0)
        let last = min(points.partitionPoint { $0.time >= span.upperBound }, points.count - 1)
        return (end.odometer - start.odometer, end.stood - start.stood, points[first].losses == points[last].losses)
    }

    /// The logged place at an instant, and the velocity over the second around it. Nil where there are no fixes.
    func motion(at time: Instant) -> (place: Coordinate, velocity: Vector2)? {
        let (fixes, slack) = (track.fixes, TimeSpan.seconds(0.1))
        let found = track.stretches.partitionPoint { fixes[$0.upperBound - 1].time + slack >= time }
        guard found < track.stretches.count else { return nil }
        let own = fixes[track.stretches[found]]
        let known = own[own.startIndex].time...own[own.endIndex - 1].time
        guard own.count > 1, time >= known.lowerBound - slack else { return nil }
        func place(_ time: Instant) -> Vector2 {
            let next = own.partitionPoint { $0.time > time }.clamped(to: own.startIndex + 1...own.endIndex - 1)
            let (from, to) = (own[next - 1], own[next])
            let share = (time - from.time).seconds / (to.time - from.time).seconds
            return frame.offset(to: from.coordinate).mixed(with: frame.offset(to: to.coordinate), share)
        }
        let (early, late) = ((time - .seconds(0.5)).clamped(to: known), (time + .seconds(0.5)).clamped(to: known))
        return (frame.coordinate(at: place(time)), (place(late) - place(early)) / max((late - early).seconds, 1e-3))
    }

    /// Each time that the route goes through a line at `place`, within `reach` metres of it. With no `course`, it is
    /// each time that the route comes nearest to the place, whichever way it runs.
    func passes(by place: Coordinate, course: Angle?, reach: Double) -> [Pass] {
        let (centre, given) = (frame.offset(to: place), course?.direction)
        var found: [Pass] = []
        for index in points.indices.dropFirst() {
            let (from, to) = (points[index - 1], points[index])
            let step = to.odometer - from.odometer
            guard step > 0, abs(from.place.x - centre.x) < reach + step, abs(from.place.y - centre.y) < reach + step
            else { continue }
            // Each point has one direction for the steps on both sides of it, so that no pass falls between two.
            let (before, after) = (ahead(of: centre, at: index - 1, given), ahead(of: centre, at: index, given))
            guard before < 0, after >= 0 else { continue }
            let share = before / (before - after)
            let (miss, chord) = (from.place.mixed(with: to.place, share) - centre, to.place - from.place)
            guard miss.length < reach else { continue }
            let wait = to.time - from.time
            found.append(
                Pass(
                    time: from.time + wait * share, odometer: from.odometer + step * share,
                    aside: miss.cross(given ?? chord.normalized), velocity: chord / wait.seconds))
        }
        return found
    }

    /// The way that the route runs at a point, as a unit vector.
    func direction(at index: Int) -> Vector2 {
        (points[min(index + 1, points.count - 1)].place - points[max(index - 1, 0)].place).normalized
    }

    private func ahead(of centre: Vector2, at index: Int, _ given: Vector2?) -> Double {
        (points[index].place - centre).dot(given ?? direction(at: index))
    }
}
