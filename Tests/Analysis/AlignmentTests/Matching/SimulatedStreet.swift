import Foundation
import Geometry
import Support
import TestSupport
import Tracks
import World

@testable import Alignment

/// Cars on a flat street that runs north, filmed by a camera 1.5 m up that faces north. It gives the boxes that a
/// detector would, by the pinhole's own formula, and logs with a phone's errors.
struct SimulatedStreet {
    struct Car {
        /// Metres east and north at any second.
        var place: @Sendable (Double) -> Vector2
        var size = Vector3(4.4, 1.8, 1.5)
        var isDetected = true

        static func parked(_ east: Double, _ north: Double) -> Car { Car { _ in Vector2(east, north) } }
    }

    private struct Log: Trajectory {
        let accuracy: Double?
        let place: @Sendable (Double) -> Vector2
        let outline: [[Coordinate]] = []

        func whereabouts(at time: Instant) -> Whereabouts {
            let seconds = (time - SimulatedDrive.start).seconds
            var pose = VehicleState(coordinate: SimulatedDrive.origin.moved(by: place(seconds)))
            (pose.heading, pose.speed) = (.zero, (place(seconds + 0.5) - place(seconds - 0.5)).length)
            pose.accuracy = accuracy
            return .at(pose)
        }
    }

    /// What became of one driver.
    struct Outcome {
        let sightings: Sightings
        /// In each frame: the metres from the corrected position to the real car, and to the logged position.
        var errors: [Double] = []
        var moves: [Double] = []
        /// In each frame, the radius that `trace --with error` would give.
        var radii: [Double] = []
    }

    private static let size = PixelSize(width: 1280, height: 720)
    private static let focal = 900.0

    var duration = 12.0
    var cameraSpeed = 8.0
    /// The degrees by which the camera is believed to face right of where it really does, and above.
    var misalignment = (heading: 0.0, pitch: 0.0)
    var method = Camera.Method.picture
    /// The cars that have logs, and the others.
    var drivers: [Car]
    var strangers: [Car] = []
    var hasBoxes = true
    /// The accuracy that the logs report, in metres. If it is given, they have no error.
    var accuracy: Double?
    /// The second at which the user marks the first driver's car, if any.
    var markAt: Double?

    private var times: [Double] { Array(stride(from: 0, through: duration, by: 0.5)) }

    /// Rows of parked cars on both sides of the street.
    static func rows(until north: Double) -> [Car] {
        stride(from: 9.0, to: north, by: 6.3).flatMap { [Car.parked(-6.5, $0 + 2 * sin($0)), .parked(5.5, $0)] }
    }

    private func pixel(of point: Vector3, at time: Double) -> Vector2? {
        let depth = point.y - cameraSpeed * time
        return depth < 1 ? nil : Vector2(640 + Self.focal * point.x / depth, 360 + Self.focal * (1.5 - point.z) / depth)
    }

    private func boxes(_ dice: inout SeededRandom) -> [Detection] {
        times.enumerated().flatMap { frame, time -> [Detection] in
            var drawn: [PixelBox] = []
            let cars = (drivers + strangers).sorted { $0.place(time).y < $1.place(time).y }
            return cars.compactMap { car in
                // A car is a body on wheels, with a narrower and shorter cabin.
                var parts: [Vector3] = []
                for share in [Vector3(0.33, 0.5, 0), Vector3(0.5, 0.46, 0.35), Vector3(0.25, 0.38, 1)] {
                    let (east, north) = (share.y * car.size.y, share.x * car.size.x)
                    for corner in [Vector2(east, north), Vector2(-east, north)] {
                        parts += [corner, -corner].map { Vector3(car.place(time) + $0, share.z * car.size.z) }
                    }
                }
                let points = parts.compactMap { pixel(of: $0, at: time) }
                guard points.count == parts.count, let whole = PixelBox(around: points), whole.size.y > 20 else {
                    return nil
                }
                func noise() -> Vector2 { Vector2(dice.normal(), dice.normal()) * (1.2 + 0.02 * whole.size.y) }
                let (low, high) = (whole.low + noise(), whole.high + noise())
                let box = PixelBox(
                    low: Vector2(max(low.x, 0), max(low.y, 0)), high: Vector2(min(high.x, 1280), min(high.y, 720)))
                guard box.size.x > 10, !drawn.contains(where: { $0.overlap(with: box) > 0.6 * box.area }) else {
                    return nil
                }
                drawn.append(box)
                return car.isDetected && Double.random(in: 0..<1, using: &dice) > 0.08
                    ? Detection(frame: frame, box: box) : nil
            }
        }
    }

    /// The difference between two phones' errors: 2 m on each axis for each, with a memory of a minute. It is constant
    /// for a car that stands, because such a log is averaged.
    private func log(of car: Car, _ dice: inout SeededRandom) -> Log {
        if accuracy != nil { return Log(accuracy: accuracy, place: car.place) }
        let kept = car.place(0) == car.place(duration) ? 1 : exp(-1.0 / 60)
        var errors = [Vector2(dice.normal(), dice.normal()) * 8.0.squareRoot()]
        for _ in 0...Int(duration) + 2 {
            let renewal = Vector2(dice.normal(), dice.normal()) * (8 * (1 - kept * kept)).squareRoot()
            errors.append(errors[errors.count - 1] * kept + renewal)
        }
        return Log(accuracy: nil) { [errors, place = car.place] time in
            let index = Int(time + 1).clamped(to: 0...errors.count - 2)
            return place(time) + errors[index].mixed(with: errors[index + 1], time + 1 - Double(index))
        }
    }

    func run(seed: UInt64) -> [Outcome] {
        var dice = SeededRandom(seed: seed)
        let (start, frame) = (SimulatedDrive.start, LocalFrame(origin: SimulatedDrive.origin))
        // A camera solve gets the height to about 3%, and the focal length to about 2%.
        let believedFocal = Self.focal * (1 + dice.normal(0.02))
        let (clock, road) = (VideoClock(start: start), FlatRoad(cameraHeight: 1.5 * (1 + dice.normal(0.03))))
        let rider = Log(accuracy: accuracy) { [cameraSpeed] in Vector2(0, cameraSpeed * $0) }
        let track = LoggedCameraTrack(
            rider: rider,
            attitude: Attitude(heading: .degrees(misalignment.heading), pitch: .degrees(misalignment.pitch)),
            method: method, lens: Lens(focal: Vector2(believedFocal, believedFocal), centre: Vector2(639.5, 359.5)),
            size: Self.size)
        let logs = drivers.map { log(of: $0, &dice) }
        func estimate(_ log: Log, _ evidence: [any DriverEvidence]) -> DriverEstimate {
            DriverEstimate(during: start...start + .seconds(duration), in: frame, seenBy: track, evidence: evidence) {
                log.whereabouts(at: $0).pose
            }
        }
        let marks = [markAt].compactMap { time in
            time.flatMap { time in
                pixel(of: Vector3(drivers[0].place(time), 0), at: time).map {
                    (videoTime: TimeSpan.seconds(time), pixel: $0)
                }
            }
        }
        let shape = CarShape(bounds: Box(low: .zero, high: Vector3(4.5, 1.85, 1.45)))
        let cars = logs.enumerated().map {
            SoughtCar(estimate($1, []), shape: shape, isLengthStated: false, marks: $0 == 0 ? marks : [], rider: rider)
        }
        let objects = DetectedObjects(
            hasBoxes ? boxes(&dice) : [], frameTimes: times.map(TimeSpan.seconds), clock: clock, track: track,
            road: road,
            in: frame)
        return CarMatch.all(of: cars, among: objects, clock: clock, track: track, road: road).enumerated().map {
            index, match in
            var evidence: [any DriverEvidence] = [match.evidence].compactMap { $0 }
            if index == 0, let mark = marks.first {
                evidence.append(MarkedPlaces([(start + mark.videoTime, mark.pixel)], track: track, road: road))
            }
            let correction = estimate(logs[index], evidence).correction
            var outcome = Outcome(sightings: match.sightings)
            for time in times {
                let instant = start + .seconds(time)
                guard let logged = logs[index].whereabouts(at: instant).pose else { continue }
                let (pose, eye) = (correction.applied(to: logged, at: instant), Vector2(0, cameraSpeed * time))
                // A camera that is believed to face another way turns the whole street with it.
                let real = drivers[index].place(time) - eye
                let turned = (Angle.bearing(of: real) + .degrees(misalignment.heading)).direction * real.length
                let offset = frame.offset(to: pose.coordinate) - eye
                outcome.errors.append((offset - turned).length)
                outcome.moves.append(logged.coordinate.distance(to: pose.coordinate))
                outcome.radii.append(
                    PositionError.radius(
                        at: offset, driver: pose, rider: nil, measured: correction.covariance(at: instant),
                        method: method))
            }
            return outcome
        }
    }
}
