import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Testing
import Tracks

/// A kind of receiver.
struct Receiver: CustomTestStringConvertible, Sendable {
    let testDescription: String
    /// Seconds between fixes.
    let interval: Double
    /// The quick error and the slow error along each axis, in metres.
    let jitter: Double
    let wander: Double
    let logsSpeed: Bool
    /// Seconds by which a time may be off with such errors.
    let tolerance: Double

    static let timer = Receiver(
        testDescription: "lap timer", interval: 0.1, jitter: 0.1, wander: 0.3, logsSpeed: true, tolerance: 0.15)
    static let phone = Receiver(
        testDescription: "phone", interval: 1, jitter: 0.5, wander: 3, logsSpeed: true, tolerance: 0.7)
    static let bare = Receiver(
        testDescription: "phone with no speed", interval: 1, jitter: 1, wander: 3, logsSpeed: false, tolerance: 0.9)
    static let all = [timer, phone, bare]
}

/// A car that is driven step by step, so that the true time of everything is known. The start line is at the origin.
struct TrackDay {
    typealias Shape = @Sendable (Double) -> Vector2

    /// Metres a second squared.
    private static let acceleration = 4.0

    private var samples: [(time: Double, place: Vector2, speed: Double)]
    /// The times at which the logger is off.
    private var gaps: [ClosedRange<Double>] = []

    init(at place: Vector2, speed: Double = 0) { samples = [(0, place, speed)] }

    /// A drive that has been worked out elsewhere.
    init(_ samples: [(time: Double, place: Vector2, speed: Double)]) { self.samples = samples }

    var now: Double { samples[samples.count - 1].time }

    /// An oval of about 800 m times `size`, which leaves the origin to the east. The argument counts laps.
    static func oval(_ size: Double = 1) -> Shape {
        { Vector2(170 * sin(2 * .pi * $0), 80 * (1 - cos(2 * .pi * $0))) * size }
    }

    /// Follows part of a shape at up to a speed, and returns the seconds taken. If it `stops`, it brakes to rest at the end.
    @discardableResult
    mutating func drive(_ shape: Shape, from: Double = 0, to: Double = 1, at pace: Double, stops: Bool = false)
        -> Double
    {
        let (start, steps) = (now, 1000)
        let places = (1...steps).map { shape(from + (to - from) * Double($0) / Double(steps)) }
        var left = zip([samples[samples.count - 1].place] + places, places).reduce(0.0) { $0 + ($1.1 - $1.0).length }
        for place in places {
            let last = samples[samples.count - 1]
            let step = (place - last.place).length
            left -= step
            let (square, change) = (last.speed * last.speed, 2 * Self.acceleration * step)
            var speed = pace.clamped(to: max(square - change, 0).squareRoot()...(square + change).squareRoot())
            if stops { speed = min(speed, (2 * Self.acceleration * max(left, 0)).squareRoot()) }
            samples.append((last.time + 2 * step / (last.speed + speed), place, speed))
        }
        return now - start
    }

    @discardableResult
    mutating func drive(to end: Vector2, at pace: Double, stops: Bool = false) -> Double {
        let start = samples[samples.count - 1].place
        return drive({ start.mixed(with: end, $0) }, at: pace, stops: stops)
    }

    mutating func wait(_ seconds: Double) { samples.append((now + seconds, samples[samples.count - 1].place, 0)) }

    /// The logger is off for half an hour, and comes on again elsewhere.
    mutating func resume(at place: Vector2, speed: Double) {
        gaps.append(now...now + 1800)
        samples.append((now + 1800, place, speed))
    }

    func track(by receiver: Receiver, seed: UInt64 = 1) throws -> Track {
        var random = SeededRandom(seed: seed)
        func error(_ size: Double) -> Vector2 { Vector2(random.normal(size), random.normal(size)) }
        // The slow error forgets itself in about a minute.
        let memory = exp(-receiver.interval / 60)
        var wander = error(receiver.wander)
        let times = seconds(0...now, by: receiver.interval).filter { time in !gaps.contains { $0.contains(time) } }
        return try Track(
            times.map { time in
                wander = wander * memory + error(receiver.wander * (1 - memory * memory).squareRoot())
                let next = samples.partitionPoint { $0.time > time }.clamped(to: 1...samples.count - 1)
                let (from, to) = (samples[next - 1], samples[next])
                let share = (time - from.time) / (to.time - from.time)
                let place = from.place.mixed(with: to.place, share) + wander + error(receiver.jitter)
                var fix = Fix(time: Drive.parked.instant(time), coordinate: Drive.origin.moved(by: place))
                if receiver.logsSpeed { fix.speed = abs(from.speed.mixed(with: to.speed, share) + random.normal(0.08)) }
                return fix
            })
    }

    func laps(
        by receiver: Receiver, seed: UInt64 = 1, line: Vector2? = .zero, finish: Vector2? = nil,
        marks: TimerMarks = TimerMarks()
    ) throws -> Laps {
        var settings = SceneSettings()
        (settings.lapLine, settings.lapFinish) = (line.map(Drive.origin.moved), finish.map(Drive.origin.moved))
        return try #require(LapFinder(track(by: receiver, seed: seed), marks: marks, settings: settings).laps())
    }
}

func expectTimes(
    _ found: [TimeSpan?], _ truth: [Double], within tolerance: Double, sourceLocation: SourceLocation = #_sourceLocation
) {
    let times = found.map { $0?.seconds ?? .infinity }
    let areRight = times.count == truth.count && zip(times, truth).allSatisfy { abs($0 - $1) < tolerance }
    #expect(areRight, "\(times) should be \(truth)", sourceLocation: sourceLocation)
}
