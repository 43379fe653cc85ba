import CCeres
import COpenCV
import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Tracks
import World

@testable import Alignment

/// A simulated drive or pan, whose true camera and road are known: the features that a tracker would give, and the logs.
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
    /// The ground's height at metres east and north. The camera rides 1.5 m over it, and tilts with it.
    var terrain: @Sendable (Vector2) -> Double = { _ in 0 }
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
    func camera(at time: Double, place: Vector2 = .zero) -> Rotation {
        let jump = cut.map { time >= $0.time ? $0.turn : 0 } ?? 0
        let rise = [Vector2(0.5, 0), Vector2(0, 0.5)].map { terrain(place + $0) - terrain(place - $0) }
        let rider = Ground(point: .zero, normal: Vector3(-rise[0], -rise[1], 1).normalized).attitude(
            heading: .degrees(course(time)))
        let swing = Attitude(
            heading: .degrees(pan(time) + jump + shake / 2 * sin(time * 11)),
            pitch: .degrees(shake * (sin(time * 7) + sin(time * 3.1)) / 2), roll: .degrees(shake * sin(time * 5)))
        return rider.worldFromBody * swing.parentFromBody * mounting.parentFromBody
    }

    /// How far along a ray the ground lies, up to 200 m.
    private func depth(along ray: Vector3, from eye: Vector3) -> Double {
        func clearance(_ depth: Double) -> Double { (eye + ray * depth).z - terrain((eye + ray * depth).xy) }
        guard var far = [4.0, 8, 14, 24, 40, 70, 120].first(where: { clearance($0) < 0 }) else { return 200 }
        var near = 0.0
        for _ in 0..<14 {
            if clearance((near + far) / 2) > 0 { near = (near + far) / 2 } else { far = (near + far) / 2 }
        }
        return near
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
        let total = 120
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
            let worldFromCamera = camera(at: time, place: place) * Attitude.bodyFromCamera
            let (cameraFromWorld, eye) = (worldFromCamera.inverse, Vector3(place, terrain(place) + 1.5))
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
                    .random(in: (isTraffic ? 120 : 8)...(bonnet > 0 ? 290 : 350), using: &random))
                let ray = worldFromCamera * lens.ray(through: pixel)
                let aside = abs(ray.xy.cross(Angle.degrees(course(time)).direction))
                let depth = min(
                    .random(in: 5...25, using: &random) / (aside + 0.001), self.depth(along: ray, from: eye))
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
        /// Metres by which each fix errs by itself.
        var jitter = 0.0
        var seed: UInt64 = 3
        /// Seconds of video that the log covers, when not a little more than all of it.
        var span: ClosedRange<Double>?
        /// Nil for no compass.
        var compass: (noise: Double, lag: Double, bias: Double)?
        var hasTilt = false

        /// One position a second, which wanders by 2 m over a minute.
        static let phone = Logger(wander: 0.36, jitter: 0.3)
    }

    struct Logs {
        var inputs: SolverInputs
        let guide: AttitudeGuide
        let interval: Double
    }

    func logs(_ logger: Logger = Logger()) throws -> Logs {
        var random = SeededRandom(seed: logger.seed)
        let span = logger.span ?? -2...duration + 2
        let seconds = Array(stride(from: span.lowerBound, through: span.upperBound, by: logger.interval))
        var error = Vector2.zero
        let fixes = zip(seconds, positions(at: seconds)).map { time, place in
            if speed(time) > 0 {
                error = error * 0.98 + Vector2(random.normal(logger.wander), random.normal(logger.wander))
            }
            let jitter = logger.jitter > 0 ? Vector2(random.normal(logger.jitter), random.normal(logger.jitter)) : .zero
            var fix = Fix(time: Self.start + .seconds(time), coordinate: Self.origin.moved(by: place + error + jitter))
            if let compass = logger.compass {
                let attitude = Attitude(worldFromBody: camera(at: time - compass.lag))
                fix.heading = (attitude.heading + .degrees(compass.bias + random.normal(compass.noise))).positive
                if logger.hasTilt { (fix.pitch, fix.roll) = (attitude.pitch, attitude.roll) }
            }
            return fix
        }
        let track = try Track(fixes)
        let rider = LoggedTrajectory(track, placement: SceneSettings().placement)
        let guide =
            if let logged = SampledAttitude(logged: track) {
                AttitudeGuide(logged, heading: .measured, hasTilt: logger.hasTilt)
            } else if speed(0) > 0 {
                AttitudeGuide(TravelAttitude(rider, along: .course), heading: .course, hasTilt: false)
            } else {
                AttitudeGuide(
                    Attitude(heading: Attitude(worldFromBody: camera(at: 0)).heading), heading: .fixed, hasTilt: false)
            }
        let inputs = SolverInputs(
            settings: SceneSettings(), clock: VideoClock(start: Self.start), rider: rider, fixes: fixes, lens: lens,
            size: Self.size)
        return Logs(inputs: inputs, guide: guide, interval: logger.interval)
    }

    func motion(_ logs: Logs, sought: CameraMotion.SoughtLens = .nothing) throws -> CameraMotion {
        let travel = CameraMotion.Travel(of: logs.inputs.rider, during: Self.start...Self.start + .seconds(duration))
        return try CameraMotion(
            tracks: tracks, times: times,
            request: .init(lens: logs.inputs.lens, size: Self.size, sought: sought, travel: travel))
    }

    /// For each frame, the pixels between the true road under the rider's way so many seconds on, and where a ghost that
    /// drives the solved way would stand. A picture cannot tell a world that is a little larger, nor can this.
    func roadErrors(of solve: CameraSolve, lead: Double = 2.4) -> [Double] {
        let seconds = times.map(\.seconds).filter { $0 + lead < duration - 0.2 }
        let (places, ahead) = (positions(at: seconds), positions(at: seconds.map { $0 + lead }))
        return zip(seconds, zip(places, ahead)).compactMap { time, way in
            let offset = Vector3(way.1 - way.0, terrain(way.1) - terrain(way.0) - 1.5)
            let cameraFromWorld = (camera(at: time, place: way.0) * Attitude.bodyFromCamera).inverse
            guard offset.length > 10, let expected = lens.project(cameraFromWorld * offset) else { return nil }
            let (now, later) = (Self.start + .seconds(time), Self.start + .seconds(time + lead))
            let camera = solve.track.camera(at: now)
            let ghost = solve.track.camera(at: later).position.map { VehicleState(coordinate: $0.coordinate) }
            let ground = ghost.flatMap { solve.road?.ground(under: $0, from: camera, at: now) }
            return ground.flatMap { camera.pixel(of: $0.point) }.map { ($0 - expected).length } ?? .infinity
        }
    }

    /// How far a scene's camera is from the true one, in degrees.
    struct Errors {
        let worst: Double
        /// The root mean square of the error's change from frame to frame.
        let sliding: Double
    }

    func errors(of track: any CameraTrack, leavingOut skipped: ClosedRange<Double>? = nil) -> Errors {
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
