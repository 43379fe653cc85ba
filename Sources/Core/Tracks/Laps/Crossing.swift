import Geometry
import Support

/// One passage over a timing line. A car that waits at the line arrives at one time and departs at another.
struct Crossing {
    /// The instant at which the car reaches the line, which ends the previous lap.
    var arrival: Instant
    /// The instant at which the car leaves the line, which begins the next lap. Nil if the car stops there and does not
    /// drive on.
    var departure: Instant?
    /// Whether the car stops at the line.
    var isStanding = false
    /// Whether the car crosses the line in the opposite direction to the line's `course`.
    var isReversed = false
    /// Metres driven since the start of the log.
    let odometer: Double
    /// Metres to the right of the line's middle, as the car sees it.
    let aside: Double
    /// The car's speed at the line, in metres a second.
    let speed: Double

    /// The last instant at which the car is at the line.
    var end: Instant { departure ?? arrival }
}

extension TimingLine {
    /// A car that stops in this zone is treated as waiting on the line, to allow for a receiver's error. The values are
    /// metres past the line. The zone is shorter before the line, because a car that stops well short of the line may
    /// be preparing a run-up.
    static let waitingZone = -12.0...20.0

    /// Whether a car in this pose is stationary at the line.
    package func isWaiting(_ pose: VehicleState) -> Bool {
        let (aside, ahead) = offset(to: pose.coordinate)
        return pose.speed < Route.standingSpeed && Self.waitingZone.contains(ahead) && abs(aside) < Gate.halfWidth
    }
}

extension Route {
    /// Two passes with less than this many metres of driving between them are one crossing, as when a car rolls over
    /// the line, stops and sets off.
    private static let crossingLength = 50.0
    /// To confirm a crossing, the car's movement is measured from this many metres before the pass to the same distance
    /// after it.
    private static let throughLength = 15.0

    /// Every crossing of `line` in its forward direction, in order of time.
    func crossings(of line: TimingLine) -> [Crossing] {
        let (centre, forward) = (frame.offset(to: line.place), line.course.direction)
        var events: [(crossing: Crossing, stop: Stop?)] = []
        for pass in passes(by: line.place, course: line.course, reach: Gate.halfWidth) {
            // A car that rolls back and forth, or runs along the line, does not cross it.
            let through = chord(at: point(at: pass.time), behind: Self.throughLength, ahead: Self.throughLength)
            guard through.dot(forward) > Self.throughLength * 2 / 3 else { continue }
            let speed = motion(at: pass.time)?.velocity.length ?? 0
            events.append(
                (
                    Crossing(
                        arrival: pass.time, departure: pass.time, odometer: pass.odometer, aside: pass.aside,
                        speed: speed), nil
                ))
        }
        for stop in stops {
            let (aside, ahead) = ((stop.place - centre).cross(forward), (stop.place - centre).dot(forward))
            guard TimingLine.waitingZone.contains(ahead), abs(aside) < Gate.halfWidth else { continue }
            let leaves = departure(from: stop).dot(forward) > Self.launchLength / 2
            let came = chord(at: point(at: stop.start), behind: Self.launchLength, ahead: 0)
            guard leaves || came.dot(forward) > Self.launchLength / 2 else { continue }
            let crossing = Crossing(
                arrival: stop.start, isStanding: true, odometer: stop.odometer, aside: aside, speed: 0)
            events.append((crossing, leaves ? stop : nil))
        }
        events.sort { $0.crossing.arrival < $1.crossing.arrival }
        let groups = events.runs {
            let between = summary(of: $0.crossing.arrival...$1.crossing.arrival)
            return between.length < Self.crossingLength && between.isUnbroken
        }
        return groups.map { group in
            var crossing = events[group.lowerBound].crossing
            crossing.departure = events[group].compactMap(\.crossing.departure).first
            if let stop = events[group].compactMap(\.stop).last {
                (crossing.departure, crossing.isStanding) = (max(launch(from: stop), crossing.arrival), true)
            }
            return crossing
        }
    }

    /// The crossings that end one lap of a circuit and begin the next, whichever way round it is driven.
    func lapEnds(at line: TimingLine) -> [Crossing] {
        var all = crossings(of: line)
        for var crossing in crossings(of: line.reversed) {
            crossing.isReversed = true
            all.append(crossing)
        }
        // A stop short of the line ends a lap only if the log also has standing starts from that line.
        if !all.contains(where: { $0.isStanding && $0.departure != nil }) { all.removeAll { $0.departure == nil } }
        return withoutOtherRoads(all.sorted { $0.arrival < $1.arrival }, at: line)
    }
}
