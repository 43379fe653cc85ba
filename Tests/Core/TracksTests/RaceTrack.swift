import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks

/// A track of straights and arcs, and a car that drives it at the limit of its grip. Each lap's true time is known.
struct RaceTrack: Sendable {
    /// An arc, and the straight before it. A positive turn is to the right.
    struct Bend {
        let straight: Double
        let radius: Double
        let degrees: Double
    }

    enum Mistake: Sendable {
        /// The car is down to the corner's speed so many metres too soon.
        case earlyBraking(metres: Double)
        /// The car takes the corner at this share of the usual speed.
        case slowApex(share: Double)
        /// The car swings so many metres wide, at the usual speed.
        case wideLine(metres: Double)
        /// The car waits so many metres after the corner before it accelerates.
        case lateThrottle(metres: Double)
    }

    typealias Lap = [Int: Mistake]

    /// In metres a second squared.
    private static let grip = (cornering: 10.0, braking: 8.0, accelerating: 4.0)
    private static let topSpeed = 45.0

    /// One point for about each metre of the centre line. `corner` counts from 1, and is 0 on a straight.
    private var points: [(place: Vector2, heading: Angle, corner: Int)] = []
    private let bends: [Bend]
    private let isClosed: Bool

    /// A closed track drives `half` twice, so the bends of `half` must add up to 180°.
    init(half: [Bend]) { self.init(half + half, isClosed: true) }

    /// An open course ends with a straight of 100 m.
    init(_ bends: [Bend], isClosed: Bool = false) {
        (self.bends, self.isClosed) = (bends, isClosed)
        var (place, heading) = (Vector2.zero, Angle.degrees(70))
        func add(length: Double, turn: Angle, corner: Int) {
            let steps = Int(length.rounded(.up))
            for _ in 0..<steps {
                points.append((place, heading, corner))
                place += (heading + turn * (0.5 / Double(steps))).direction * (length / Double(steps))
                heading += turn * (1 / Double(steps))
            }
        }
        for (number, bend) in zip(1..., bends) {
            add(length: bend.straight, turn: .zero, corner: 0)
            add(length: bend.radius * abs(bend.degrees) * .pi / 180, turn: .degrees(bend.degrees), corner: number)
        }
        if !isClosed { add(length: 100, turn: .zero, corner: 0) }
    }

    /// The place so many metres along the centre line.
    func place(at metres: Int) -> Coordinate { Drive.origin.moved(by: points[metres].place) }

    /// The metres along the centre line at which a corner's arc lies.
    func arc(of corner: Int) -> Range<Int> {
        let inside = points.indices.filter { points[$0].corner == corner }
        return inside[0]..<inside[inside.count - 1] + 1
    }

    /// Drives the laps, which are counted from `line` metres along the track, with a run-up and a run-out. Returns the
    /// motion and each lap's true time. An open course is driven once, from rest, and timed until 50 m before its end.
    func drive(_ laps: [Lap], line: Int) -> (samples: [(time: Double, place: Vector2, speed: Double)], times: [Double])
    {
        let (count, spare) = (points.count, isClosed ? 200 : 0)
        let road = Array((isClosed ? line - spare : 0)..<(isClosed ? line + laps.count * count + spare : count))
        let own = road.map { points[($0 + count) % count] }
        var places = own.map(\.place)
        var speeds: [Double] = own.map {
            $0.corner == 0
                ? Self.topSpeed : min((Self.grip.cornering * bends[$0.corner - 1].radius).squareRoot(), Self.topSpeed)
        }
        for (index, lap) in laps.enumerated() {
            for (corner, mistake) in lap {
                let whole = arc(of: corner)
                let first = whole.lowerBound - road[0] + count * (index + (whole.upperBound <= line ? 1 : 0))
                let (last, speed) = (first + whole.count, speeds[first + 1])
                switch mistake {
                case .earlyBraking(let metres): for at in first - Int(metres)..<first { speeds[at] = speed }
                case .slowApex(let share): for at in first..<last { speeds[at] = speed * share }
                case .lateThrottle(let metres): for at in last..<last + Int(metres) { speeds[at] = speed }
                case .wideLine(let metres):
                    let outward = Angle.degrees(bends[corner - 1].degrees > 0 ? -90 : 90)
                    for at in first - 20..<last + 20 {
                        let swing = sin(.pi * Double(at - first + 20) / Double(whole.count + 40))
                        places[at] += (own[at].heading + outward).direction * (metres * swing * swing)
                    }
                }
            }
        }
        if !isClosed { speeds[0] = 0 }
        for at in speeds.indices.dropFirst() {
            speeds[at] = min(speeds[at], (speeds[at - 1] * speeds[at - 1] + 2 * Self.grip.accelerating).squareRoot())
        }
        for at in speeds.indices.dropLast().reversed() {
            speeds[at] = min(speeds[at], (speeds[at + 1] * speeds[at + 1] + 2 * Self.grip.braking).squareRoot())
        }
        var times = [0.0]
        for at in speeds.indices.dropFirst() {
            times.append(times[at - 1] + 2 * (places[at] - places[at - 1]).length / (speeds[at] + speeds[at - 1]))
        }
        let crossings =
            isClosed ? (0...laps.count).map { times[spare + $0 * count] } : [times[line], times[count - 50]]
        return (
            times.indices.map { (times[$0], places[$0], speeds[$0]) },
            zip(crossings, crossings.dropFirst()).map { $1 - $0 }
        )
    }

    /// Logs the laps, and times them. With `other`, they are timed at that sheet's line instead of their own. `offset`
    /// is the receiver's constant error.
    func sheet(
        _ laps: [Lap], line: Int, by receiver: Receiver = .logger, seed: UInt64 = 1, offset: Vector2 = .zero,
        sharing other: LapSheet? = nil
    ) throws -> (sheet: LapSheet, times: [Double]) {
        let (samples, times) = drive(laps, line: line)
        // On an open course, the car waits for 10 s before it sets off.
        let wait = isClosed ? 0.0 : 10
        let standing: [(time: Double, place: Vector2, speed: Double)] =
            isClosed ? [] : [(0, samples[0].place + offset, 0)]
        let track = try TrackDay(standing + samples.map { ($0.time + wait, $0.place + offset, $0.speed) }).track(
            by: receiver, seed: seed)
        var settings = SceneSettings()
        if other == nil { settings.lapLine = place(at: line) }
        if other == nil, !isClosed { settings.lapFinish = place(at: points.count - 50) }
        let finder = LapFinder(track, settings: settings)
        let found = try #require(other.map { finder.laps(sharing: $0.laps) } ?? finder.laps())
        return (try #require(LapSheet(found, of: track, settings: settings)), times)
    }
}

extension Receiver {
    static let logger = Receiver(
        testDescription: "logger at 10 Hz", interval: 0.1, jitter: 0.1, wander: 0.15, logsSpeed: true, tolerance: 0.05)
}
