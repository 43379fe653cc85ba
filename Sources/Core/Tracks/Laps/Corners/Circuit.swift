import Geometry
import Support

/// The corners of the circuit that one log drives in one direction. They come from the mean of its quick laps, so they
/// are the same whichever laps are compared.
package struct Circuit: Sendable {
    package struct Corner: Sendable {
        /// Corners are numbered from 1, in the order in which their apexes come after the start line.
        package let number: Int
        /// The change of heading, which is positive to the right.
        package let turn: Angle
        /// The metres from the start line to the start of the corner's section, and to its apex.
        package let start: Double
        package let apex: Double
        /// The stations from before the braking point to the start of the next corner's section. The sections cover
        /// the lap exactly once.
        let section: ClosedRange<Int>
        /// The stations at which the road turns, within `section`.
        let bend: ClosedRange<Int>
        /// The station of the apex, which is where half of the turn is done.
        let middle: Int
        /// The station after which any braking is for this corner, and not for the previous one.
        let approach: Int
    }

    /// The mean is taken over at most this many laps. More would cost time and change little.
    private static let mostLaps = 15
    /// A lap counts towards the mean if its time is at most this many times the base lap's.
    private static let slowestShare = 1.1
    /// A section starts before the usual braking point, so that it includes the loss of a lap that brakes earlier. The
    /// margin is this share of the straight before the corner, up to so many seconds. A longer margin would take in
    /// time that a slow exit from the previous corner is still losing.
    private static let margin = (share: 0.12, seconds: 1.5)
    /// A lap loses next to nothing in this many seconds after it starts to brake, so a section may start that late.
    private static let brakingGrace = 0.2
    /// The straightest place is judged over this many seconds before and after it.
    private static let straightReach = 1.0
    /// The direction of travel is unreliable for this many metres after a standing start.
    private static let launchLength = 10.0

    package let corners: [Corner]
    let stations: Stations

    /// Returns nil if the sheet has no lap in that direction.
    package init?(_ sheet: LapSheet, isReversed: Bool) {
        let ranked = sheet.rows.filter { $0.lap.isReversed == isReversed }
            .sorted { LapSheet.ranks($0.lap, before: $1.lap) }
        // A flying lap makes the best base, because it has a direction everywhere, and it ends where it starts.
        let flying = ranked.first { $0.lap.isClean && !$0.lap.isStandingStart && !$0.lap.hasWait }
        guard let base = flying ?? ranked.first else { return nil }
        let stations = Stations(along: base.trace, isClosed: sheet.laps.finish == nil)
        let alike = ranked.filter {
            $0.lap.isClean == base.lap.isClean && $0.lap.isStandingStart == base.lap.isStandingStart
                && $0.lap.duration <= base.lap.duration * Self.slowestShare
        }
        let laps = alike.prefix(Self.mostLaps).compactMap { AlignedLap($0.trace, at: stations) }
        guard !laps.isEmpty else { return nil }
        self.stations = stations
        corners = Self.corners(at: Self.bends(of: laps, at: stations, interval: base.interval), of: laps, at: stations)
    }

    /// The length of the base lap, in metres. All distances from the line are measured along that lap.
    package var length: Double { stations.base.length }

    /// The metres from the line that a corner's section covers. A section that straddles the line has two spans.
    package func spans(of corner: Corner) -> [ClosedRange<Double>] {
        let (start, end) = (corner.section.lowerBound, corner.section.upperBound)
        return [-stations.count, 0, stations.count].compactMap { move in
            let (first, last) = (max(start + move, 0), min(end + move, stations.count))
            guard first < last else { return nil }
            return stations.samples[first]
                .distance...max(stations.samples[last].distance, stations.samples[first].distance)
        }
    }

    /// The point of the circuit at a distance from the line, in metres east and north of the line, and the direction of
    /// travel there.
    package func pose(atDistance distance: Double) -> (place: Vector2, direction: Vector2) {
        (stations.base.sample(atDistance: distance).place, stations.base.direction(atDistance: distance))
    }

    /// The bends of the laps' mean line, in order from the start line. Their points are stations.
    private static func bends(of laps: [AlignedLap], at stations: Stations, interval: TimeSpan) -> [BendFinder.Bend] {
        let launch = stations.base.lap.isStandingStart ? launchLength : 0
        let firstSure = min(stations.samples.partitionPoint { $0.distance >= launch }, stations.count)
        let bearings: [Angle] = (0...stations.count).map { index in
            Angle.bearing(of: laps.reduce(Vector2.zero) { $0 + $1.directions[max(index, firstSure)] })
        }
        func turn(after station: Int) -> Double {
            (bearings[stations.index(of: station + 1)] - bearings[stations.index(of: station)]).signed.radians
        }
        // A closed circuit is cut open at its straightest place, because the start line may be in a bend.
        var first = 0
        if stations.isClosed {
            let (turns, reach) = ((0..<stations.count).map { abs(turn(after: $0)) }, stations.count(in: straightReach))
            let turning: [Double] = turns.indices.map { station in
                (station - reach...station + reach).reduce(0) { $0 + turns[stations.index(of: $1)] }
            }
            first = turning.indices.min { turning[$0] < turning[$1] } ?? 0
        }
        var headings = [0.0]
        for station in first..<first + stations.count {
            headings.append(headings[headings.count - 1] + turn(after: station))
        }
        let finder = BendFinder(
            distances: (first...first + stations.count).map { stations.distance(at: $0) }, headings: headings,
            interval: interval)
        let bends: [BendFinder.Bend] = finder.bends.map { bend in
            let move = stations.index(of: first + bend.middle) - bend.middle
            return BendFinder.Bend(
                points: bend.points.lowerBound + move...bend.points.upperBound + move, middle: bend.middle + move,
                turn: bend.turn)
        }
        return bends.sorted { $0.middle < $1.middle }
    }

    /// Divides the lap into one section for each bend.
    private static func corners(at bends: [BendFinder.Bend], of laps: [AlignedLap], at stations: Stations) -> [Corner] {
        guard !bends.isEmpty else { return [] }
        let count = stations.count
        let meanSpeeds: [Double] = (0...count).map { index in
            laps.reduce(0.0) { $0 + $1.samples[index].speed } / Double(laps.count)
        }
        func meanSpeed(at station: Int) -> Double { meanSpeeds[stations.index(of: station)] }
        let slowest: [Int] = bends.map { Braking(for: $0.points, from: $0.middle, speed: meanSpeed).slowest }
        let previous: [(approach: Int, exit: Int)] = bends.indices.map { index in
            guard index > 0 || stations.isClosed else { return (0, 0) }
            let (before, move) = index > 0 ? (index - 1, 0) : (bends.count - 1, -count)
            let (bend, low) = (bends[before], slowest[before])
            // If the car is still slowing as it leaves the previous bend, and this one is much slower, that braking is
            // for this bend. Otherwise the previous bend keeps all of its own.
            let runsOn =
                low == bend.points.upperBound && meanSpeed(at: low) - meanSpeed(at: slowest[index]) >= Braking.leastDrop
            let approach = (runsOn ? bend.middle : max(bend.middle, low)) + move
            return (min(approach, bends[index].middle - 1), bend.points.upperBound + move)
        }

        var starts: [Int] = zip(bends, previous).map { bend, before in
            func entry(_ speed: (Int) -> Double) -> Int {
                let onset = Braking(for: bend.points, from: before.approach, speed: speed).onset
                return min(onset.map { Int($0.rounded(.down)) } ?? .max, bend.points.lowerBound)
            }
            let usual = entry(meanSpeed)
            let straight = max(usual - before.exit, 0)
            let allowed = min(Int(Double(straight) * margin.share), stations.count(in: margin.seconds))
            // If one of the laps brakes earlier still, the section starts there, but no earlier than halfway along the
            // straight.
            let earliest = (laps.map { entry($0.speed(at:)) }.min() ?? usual) + stations.count(in: brakingGrace)
            let start = min(usual - allowed, max(earliest, usual - straight / 2))
            return min(max(start, before.approach + 1), bend.middle)
        }
        if !stations.isClosed { starts[0] = 0 }
        starts.append(starts[0] + count)

        return bends.indices.map { index in
            let (bend, section) = (bends[index], starts[index]...starts[index + 1])
            return Corner(
                number: index + 1, turn: bend.turn, start: stations.withinLap(stations.distance(at: starts[index])),
                apex: stations.distance(at: bend.middle), section: section, bend: bend.points.clamped(to: section),
                middle: bend.middle, approach: previous[index].approach)
        }
    }
}
