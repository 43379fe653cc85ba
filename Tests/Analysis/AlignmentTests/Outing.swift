import COpenCV
import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Tracks
import World

@testable import Alignment

/// A simulated drive or pan, whose true attitude is known: the features that a tracker would give, and the logs.
struct Outing: Sendable {
    static let size = PixelSize(width: 640, height: 360)
    static let start = Instant(unixSeconds: 1_700_000_000)
    static let origin = Coordinate(earthCentred: Vector3(4_100_000, 600_000, 4_830_000))

    var duration = 12.0
    var frameRate = 15.0
    var speed: @Sendable (Double) -> Double = { _ in 8 }
    /// The course in degrees.
    var course: @Sendable (Double) -> Double = { 40 + 35 * sin($0 * 0.5) + 10 * sin($0 * 1.3) }
    /// Degrees that the camera is swung to the right of the course.
    var pan: @Sendable (Double) -> Double = { _ in 0 }
    var mounting = Attitude(heading: .zero)
    /// In degrees.
    var shake = 0.4
    var lens = Lens(fieldOfView: .degrees(75), width: size.width, height: size.height)

    /// The share of new features that lie on a vehicle which crosses the view.
    var traffic = 0.0
    /// The share of features that ride with the camera, along the bottom of the picture.
    var bonnet = 0.0
    /// Seconds in which there are no features, but for those that ride with the camera.
    var blank: ClosedRange<Double>?
    /// When the footage jumps, and by how many degrees to the right.
    var cut: (time: Double, turn: Double)?

    static var standing: Outing {
        Outing(speed: { _ in 0 }, course: { _ in 200 }, pan: { 50 * sin($0 * 0.6) }, shake: 0.8)
    }

    var times: [TimeSpan] { (0..<Int(duration * frameRate)).map { .seconds(Double($0) / frameRate) } }

    /// worldFromBody.
    func camera(at time: Double) -> Rotation {
        let jump = cut.map { time >= $0.time ? $0.turn : 0 } ?? 0
        let rider = Attitude(
            heading: .degrees(course(time) + pan(time) + jump + shake / 2 * sin(time * 11)),
            pitch: .degrees(shake * (sin(time * 7) + sin(time * 3.1)) / 2), roll: .degrees(shake * sin(time * 5)))
        return rider.worldFromBody * mounting.parentFromBody
    }

    /// Metres east and north at each of a rising series of times, by Simpson's rule.
    func positions(at times: [Double]) -> [Vector2] {
        func velocity(_ time: Double) -> Vector2 { Angle.degrees(course(time)).direction * speed(time) }
        var (now, position) = (0.0, Vector2.zero)
        return times.map { time in
            let count = Int(abs(time - now) / 0.25) + 1
            let step = (time - now) / Double(count)
            for _ in 0..<count {
                position += (velocity(now) + velocity(now + step / 2) * 4 + velocity(now + step)) * (step / 6)
                now += step
            }
            return position
        }
    }

    var tracks: FeatureTracks {
        var random = SeededRandom(seed: 7)
        let total = 90
        let attached = (0..<Int(bonnet * Double(total))).map { _ in
            Vector2(.random(in: 10...630, using: &random), .random(in: 300...350, using: &random))
        }
        var features: [(point: Vector3, velocity: Vector3, creep: Vector2)] = []
        var tracks = FeatureTracks(size: Self.size)
        func add(_ pixel: Vector2, previous: Int?) {
            let steps = pixel * Double(TrackedPointSteps)
            tracks.points.append(
                TrackedPoint(
                    x: UInt16(steps.x.rounded()), y: UInt16(steps.y.rounded()),
                    previous: UInt16(previous ?? TrackedPointIsNew)))
        }
        let seconds = times.map(\.seconds)
        for (frame, (time, place)) in zip(seconds, positions(at: seconds)).enumerated() {
            let worldFromCamera = camera(at: time) * Attitude.bodyFromCamera
            let (cameraFromWorld, eye) = (worldFromCamera.inverse, Vector3(place, 1.5))
            for (index, pixel) in attached.enumerated() { add(pixel, previous: frame == 0 ? nil : index) }
            let isBlank = blank?.contains(time) == true
            let isCut = cut.map { time >= $0.time && time - 1 / frameRate < $0.time } ?? false
            let before = isBlank || isCut ? [] : features
            features = []
            for (index, var feature) in before.enumerated() {
                feature.point += feature.velocity / frameRate
                feature.creep += Vector2(random.normal(0.06), random.normal(0.06))
                guard random.next() % 16 > 0, let exact = lens.project(cameraFromWorld * (feature.point - eye)),
                    (5...635).contains(exact.x), (5...355).contains(exact.y)
                else { continue }
                add(exact + feature.creep, previous: attached.count + index)
                features.append(feature)
            }
            while !isBlank, features.count + attached.count < total {
                // A street: the ground, and fronts at either side. Traffic keeps to the lower left of the picture.
                let isTraffic = Double.random(in: 0..<1, using: &random) < traffic
                let pixel = Vector2(
                    .random(in: 8...(isTraffic ? 300 : 632), using: &random),
                    .random(in: (isTraffic ? 120 : 8)...290, using: &random))
                let ray = worldFromCamera * lens.ray(through: pixel)
                let aside = abs(ray.xy.cross(Angle.degrees(course(time)).direction))
                let depth = min(
                    .random(in: 5...25, using: &random) / (aside + 0.001), 200, ray.z < 0 ? -1.5 / ray.z : 200)
                let velocity =
                    Angle.degrees(course(time)).direction * speed(time) + Angle.degrees(course(time) + 90).direction * 3
                features.append((eye + ray * (isTraffic ? 12 : depth), isTraffic ? Vector3(velocity, 0) : .zero, .zero))
                add(pixel, previous: nil)
            }
            tracks.starts.append(tracks.points.count)
        }
        return tracks
    }

    /// The faults of a log.
    struct Logger {
        var interval = 1.0
        /// Metres: how far the position wanders from one fix to the next.
        var wander = 0.15
        /// Seconds of video that the log covers, when not a little more than all of it.
        var span: ClosedRange<Double>?
        /// Nil for no compass.
        var compass: (noise: Double, lag: Double, bias: Double)?
        var hasTilt = false
    }

    struct Logs {
        var inputs: SolverInputs
        let anchor: AttitudeGuide
        let interval: Double
    }

    func logs(_ logger: Logger = Logger()) throws -> Logs {
        var random = SeededRandom(seed: 3)
        let span = logger.span ?? -2...duration + 2
        let seconds = Array(stride(from: span.lowerBound, through: span.upperBound, by: logger.interval))
        var error = Vector2.zero
        let fixes = zip(seconds, positions(at: seconds)).map { time, place in
            if speed(time) > 0 {
                error = error * 0.95 + Vector2(random.normal(logger.wander), random.normal(logger.wander))
            }
            var fix = Fix(time: Self.start + .seconds(time), coordinate: Self.origin.moved(by: place + error))
            if let compass = logger.compass {
                let attitude = Attitude(worldFromBody: camera(at: time - compass.lag))
                fix.heading = (attitude.heading + .degrees(compass.bias + random.normal(compass.noise))).positive
                if logger.hasTilt { (fix.pitch, fix.roll) = (attitude.pitch, attitude.roll) }
            }
            return fix
        }
        let track = try Track(fixes)
        let rider = LoggedTrajectory(track, placement: SceneSettings().placement)
        let anchor =
            if let logged = SampledAttitude(logged: track) {
                AttitudeGuide(logged, heading: .measured, hasTilt: logger.hasTilt)
            } else if speed(0) > 0 {
                AttitudeGuide(TravelAttitude(rider, along: .course), heading: .course, hasTilt: false)
            } else {
                AttitudeGuide(
                    Attitude(heading: Attitude(worldFromBody: camera(at: 0)).heading), heading: .fixed, hasTilt: false)
            }
        let inputs = SolverInputs(
            settings: SceneSettings(), clock: VideoClock(start: Self.start), rider: rider, lens: lens, size: Self.size)
        return Logs(inputs: inputs, anchor: anchor, interval: logger.interval)
    }

    func motion(_ logs: Logs) throws -> CameraMotion {
        let travel = CameraMotion.Travel(of: logs.inputs.rider, during: Self.start...Self.start + .seconds(duration))
        return try CameraMotion(
            tracks: tracks, times: times, lens: logs.inputs.lens, videoSize: Self.size, travel: travel)
    }

    /// How far a scene's camera is from the true one, in degrees.
    struct Errors {
        let worst: Double
        /// The root mean square of the error's change from frame to frame.
        let sliding: Double
    }

    func errors(
        of attitude: any AttitudeSource, in inputs: SolverInputs, leavingOut skipped: ClosedRange<Double>? = nil
    )
        -> Errors
    {
        let track = inputs.cameraTrack(facing: attitude, by: .picture)
        let errors = times.filter { skipped?.contains($0.seconds) != true }.map { time in
            let drawn = track.camera(at: Self.start + time).attitude.worldFromBody
            return drawn * camera(at: time.seconds).inverse
        }
        let changes = zip(errors, errors.dropFirst()).map { ($0.inverse * $1).angle.degrees.squared }
        return Errors(
            worst: errors.map(\.angle.degrees).max() ?? 0,
            sliding: (changes.reduce(0, +) / Double(changes.count)).squareRoot())
    }
}
