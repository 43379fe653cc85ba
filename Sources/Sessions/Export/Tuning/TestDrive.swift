import CurbsideAR
import Foundation
import Geometry
import LogFormats
import Planning
import Platform
import Projects
import Settings
import Support
import Tracks

/// The test vectors of a tuning: a short piece of the scene's drive, moved to a made-up place and date.
///
/// The rider starts in the open Atlantic, at the first second of 1970. The drive is also turned, so that the directions
/// of its streets are lost. Each position is blurred too, because a log rounds its coordinates to a grid, whose
/// direction and spacing would give away the turn and the real latitude.
struct TestDrive {
    private struct Row {
        let sender: CarTracker.Sender
        /// Seconds from the drive's start.
        let arrival: Double
        let fix: LocationFix
    }

    private typealias Received = (fix: Fix, arrival: Instant)

    /// The made-up place and altitude.
    private static let origin = Coordinate(latitude: 45, longitude: -30)
    private static let altitude = 100.0
    /// The standard deviation of the blur, in metres on each axis. It hides a grid of five decimals, which is 1.1 m.
    private static let blur = 0.5
    /// The drive starts this long before the first frame that has both cars, so that their speeds are known by then.
    private static let leadIn = TimeSpan.seconds(3)
    /// The longest drive, and the least time between one sender's fixes. They keep the file small.
    private static let longest = TimeSpan.seconds(30)
    private static let leastInterval = TimeSpan.seconds(0.19)
    /// The seconds between expected results. It divides no usual interval, so they fall at every stage of a glide.
    private static let step = 0.7

    /// The index of the driver that the fixes belong to.
    let car: Int
    private let rows: [Row]
    private let duration: Double

    /// Returns nil if the rider and a driver never both have a fix during `span`.
    init?(in project: Project, during span: ClosedRange<Instant>, keepsAltitudes: Bool) {
        let scene = project.scene
        let shownFirst = scene.drivers.indices.sorted {
            scene.drivers[$0].settings.isShown && !scene.drivers[$1].settings.isShown
        }
        let meetings = shownFirst.lazy.compactMap { index in
            scene.drivers[index].firstMeeting(with: scene.rider, during: span).map { (index, $0) }
        }
        guard let (car, meeting) = meetings.first, let origin = Self.origin else { return nil }
        let (driver, start) = (scene.drivers[car], meeting.instant - Self.leadIn)
        let window = start...min(span.upperBound, start + Self.longest)

        let own = Self.fixes(of: project.rider.log, or: scene.rider, during: window, latency: .zero)
        // A ghost's log is on another clock and repeats, and its fixes are never late.
        let isGhost = driver.settings.lap != nil
        let other = Self.fixes(
            of: isGhost ? nil : project.driverLogs[car], or: driver.trajectory, during: window,
            latency: isGhost ? .zero : scene.settings.driverLatency)
        // The random numbers come from the whole real route, so they repeat in each export and cannot be guessed.
        let secret = StableHash((own + other).map { "\($0.fix.coordinate)" }.joined())
        func random(_ name: String) -> Double {
            var hash = secret
            hash.add(name)
            return (Double(hash.value >> 11) + 1) / Double(1 << 53)
        }
        let (real, turn) = (LocalFrame(origin: meeting.rider.coordinate), Angle.degrees(20 + 320 * random("turn")))
        var firstAltitude = meeting.rider.altitude
        func disguised(_ received: [Received], from sender: CarTracker.Sender, shift: Vector2) -> [Row] {
            var hasMeasured = false
            var filter = FixFilter(scene.settings.filter)
            return received.map { fix, arrival in
                func rounded(_ value: Double, _ places: Int) -> Double { Double(value.fixed(places)) ?? 0 }
                func seconds(_ time: Instant) -> Double { rounded((time - start).seconds, 3) }
                func turned(_ angle: Angle) -> Double { rounded((angle + turn).positive.degrees, 2) }
                // This is the Box-Muller transform. A position that repeats gets the same blur, so it still repeats.
                let radius = Self.blur * (-2 * log(random("radius \(fix.coordinate)"))).squareRoot()
                let error = Angle.degrees(360 * random("bearing \(fix.coordinate)")).direction * radius
                let offset = real.offset(to: fix.coordinate) + shift + error
                let place = origin.moved(by: (Angle.bearing(of: offset) + turn).direction * offset.length)
                // A compass reads exactly 0 until its first measurement, which could not be seen after the turn.
                let heading = filter.trueHeading(of: fix)
                hasMeasured = hasMeasured || heading ?? .zero != .zero
                firstAltitude = firstAltitude ?? fix.altitude
                let height = fix.altitude.map { rounded($0 - (firstAltitude ?? $0) + Self.altitude, 2) }
                let made = LocationFix(
                    time: Date(timeIntervalSince1970: seconds(fix.time)), latitude: rounded(place.latitude, 8),
                    longitude: rounded(place.longitude, 8), altitude: keepsAltitudes ? height : nil,
                    heading: hasMeasured ? heading.map(turned) : nil, course: fix.course.map(turned),
                    speed: fix.speed.map { rounded($0, 2) },
                    accuracy: fix.accuracy.map { rounded($0, 2) }.flatMap { $0 == 0 ? nil : $0 })
                return Row(sender: sender, arrival: seconds(arrival), fix: made)
            }
        }
        let all =
            disguised(own, from: .rider, shift: .zero) + disguised(other, from: .driver, shift: driver.settings.shift)
        (self.car, rows, duration) = (car, all.sorted { $0.arrival < $1.arrival }, (window.upperBound - start).seconds)
    }

    /// The fixes in order of arrival, each as a JSON object.
    var fixRows: [String] {
        rows.map { row in
            let fix = row.fix
            let numbers = [
                ("arrival", row.arrival), ("time", fix.time.timeIntervalSince1970), ("altitude", fix.altitude),
                ("heading", fix.heading), ("course", fix.course), ("speed", fix.speed), ("accuracy", fix.accuracy),
            ].compactMap { key, value in value.map { (key, $0.trimmed(places: 3)) } }
            let place = [
                ("latitude", fix.latitude.trimmed(places: 8)), ("longitude", fix.longitude.trimmed(places: 8)),
            ]
            return jsonObject([("from", row.sender.rawValue.quoted)] + numbers.prefix(2) + place + numbers.dropFirst(2))
        }
    }

    /// What a tracker gives as the fixes arrive, as one JSON object for each instant.
    func expectedRows(with tuning: Tuning) -> [String] {
        var tracker = CarTracker(tuning, car: tuning.cars[car])
        var waiting = rows[...]
        return stride(from: 0, through: duration, by: Self.step).map { unrounded in
            let time = (unrounded * 1000).rounded() / 1000
            while let row = waiting.first, row.arrival <= time {
                tracker.add(row.fix, from: row.sender, at: Date(timeIntervalSince1970: row.arrival))
                waiting.removeFirst()
            }
            let status: [(key: String, value: String)] =
                switch tracker.status(at: Date(timeIntervalSince1970: time)) {
                case .waitingForRider: [("status", "waiting for rider".quoted)]
                case .waitingForDriver: [("status", "waiting for driver".quoted)]
                case .signalLost: [("status", "signal lost".quoted)]
                case .tracking(let car): Self.members(of: car, from: tracker, at: Instant(unixSeconds: time))
                }
            return jsonObject([("time", time.trimmed())] + status)
        }
    }

    private static func members(of car: CarPlacement, from tracker: CarTracker, at time: Instant)
        -> [(key: String, value: String)]
    {
        func state(of track: LiveTrack) -> String {
            let pose = track.whereabouts(at: time).pose
            let slope = pose?.altitude == nil ? nil : pose?.slope.degrees
            let numbers: [(String, Double?, Int)] = [
                ("latitude", pose?.coordinate.latitude, 10), ("longitude", pose?.coordinate.longitude, 10),
                ("heading", pose?.heading?.degrees, 6), ("altitude", pose?.altitude, 6), ("slope", slope, 6),
            ]
            return jsonObject(
                numbers.compactMap { key, value, places in value.map { (key, $0.trimmed(places: places)) } })
        }
        func list(_ matrix: Matrix4) -> String { jsonList(matrix.columns.flatMap { [$0.x, $0.y, $0.z, $0.w] }) }
        let members = [
            ("status", "tracking".quoted), ("rider", state(of: tracker.rider)), ("driver", state(of: tracker.driver)),
            ("distance", car.distance.trimmed()), ("bearing", car.bearing.trimmed()), ("scale", car.scale.trimmed()),
            ("car", list(car.worldFromCar)),
        ]
        return members + (car.worldFromArrow.map { [("arrow", list($0))] } ?? [])
    }

    /// Returns a log's fixes during `window`, on the scene's clock. If there are too few, as for a camera that stands
    /// still, `trajectory` is sampled once a second instead.
    private static func fixes(
        of log: PlacedLog?, or trajectory: any Trajectory, during window: ClosedRange<Instant>, latency: TimeSpan
    ) -> [Received] {
        var kept: [Received] = []
        if let log {
            let all = log.unfilteredFixes
            for own in all[all.partitionPoint(where: { $0.time + log.offset >= window.lowerBound })...] {
                var fix = own
                fix.time = own.time + log.offset
                guard fix.time <= window.upperBound else { break }
                if let last = kept.last, fix.time - last.fix.time < leastInterval { continue }
                kept.append((fix, log.log.arrival(of: own, latency: latency) + log.offset))
            }
        }
        guard kept.count < 2 else { return kept }
        return stride(from: 0, through: (window.upperBound - window.lowerBound).seconds, by: 1).compactMap { seconds in
            let time = window.lowerBound + .seconds(seconds)
            guard let pose = trajectory.whereabouts(at: time).pose else { return nil }
            var fix = Fix(time: time, coordinate: pose.coordinate)
            (fix.altitude, fix.heading, fix.course, fix.speed) = (pose.altitude, pose.heading, pose.course, pose.speed)
            return (fix, time + latency)
        }
    }
}
