import Foundation
import Geometry
import Support
import World

/// A simulated drive or pan, whose true camera and road are known: it gives the corners that a tracker would, and the logs.
struct SimulatedDrive: Sendable {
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
    /// The ground's height at metres east and north. The camera tilts with it.
    var terrain: @Sendable (Vector2) -> Double = { _ in 0 }
    /// In degrees.
    var shake = 0.4
    var lens = Lens(fieldOfView: .degrees(75), width: size.width, height: size.height)

    /// Metres from the ground up to the camera. Over 5 m it flies, and its log says so.
    var height = 1.5
    /// Whether there are house fronts beside the road, or only the ground.
    var hasFronts = true
    /// Whether the vehicle leans into bends as a motorbike does.
    var leans = false
    /// Seconds from the top row to the bottom one, and degrees of vibration at 13 to 23 Hz.
    var readout = 0.0
    var vibration = 0.0
    /// The factor on the focal length, and the pixels by which a stabiliser moves the principal point.
    var zoom: @Sendable (Double) -> Double = { _ in 1 }
    var shift: @Sendable (Double) -> Vector2 = { _ in .zero }
    /// The time at which the frame that is shown at some time was filmed.
    var filmedAt: @Sendable (Double) -> Double = { $0 }

    /// The share of new features that lie on a vehicle which crosses the view.
    var traffic = 0.0
    var trafficSeconds = 0...Double.infinity
    /// The share of features that ride with the camera, along the bottom of the picture.
    var bonnet = 0.0
    /// Seconds in which there are no features, but for those that ride with the camera.
    var blank: ClosedRange<Double>?
    /// When the footage jumps, and by how many degrees to the right.
    var cut: (time: Double, turn: Double)?

    static var standing: SimulatedDrive {
        SimulatedDrive(speed: { _ in 0 }, course: { _ in 200 }, pan: { 50 * sin($0 * 0.6) }, shake: 0.8)
    }

    var times: [TimeSpan] { (0..<Int(duration * frameRate)).map { .seconds(Double($0) / frameRate) } }

    /// worldFromBody.
    func camera(at time: Double, place: Vector2 = .zero) -> Rotation {
        let jump = cut.map { time >= $0.time ? $0.turn : 0 } ?? 0
        let rise = [Vector2(0.5, 0), Vector2(0, 0.5)].map { terrain(place + $0) - terrain(place - $0) }
        let rider = Ground(point: .zero, normal: Vector3(-rise[0], -rise[1], 1).normalized).attitude(
            heading: .degrees(course(time)))
        let swing = Attitude(
            heading: .degrees(pan(time) + jump + shake / 2 * sin(time * 11) + vibration * sin(time * 145)),
            pitch: .degrees(shake * (sin(time * 7) + sin(time * 3.1)) / 2 + vibration * sin(time * 109)),
            roll: .degrees(shake * sin(time * 5) + vibration * sin(time * 82)))
        return rider.worldFromBody * Rotation(lean(at: time), about: .unitX) * swing.parentFromBody
            * mounting.parentFromBody
    }

    private func lean(at time: Double) -> Angle {
        let rate = Angle.degrees(course(time + 0.05) - course(time - 0.05)).radians / 0.1
        return .radians(leans ? atan(speed(time) * rate / 9.81) : 0)
    }

    /// Where the camera is, when the vehicle is at `place`.
    func eye(at time: Double, place: Vector2) -> Vector3 {
        let lean = lean(at: time)
        return Vector3(
            place + Angle.degrees(course(time) + 90).direction * (height * lean.sine),
            terrain(place) + height * lean.cosine)
    }

    func lens(at time: Double) -> Lens {
        var lens = lens
        (lens.focal, lens.centre) = (lens.focal * zoom(time), lens.centre + shift(time))
        return lens
    }

    /// Gives the pixel of any point in the frame that is filmed at a time, when the vehicle is at `place`.
    func view(at time: Double, place: Vector2) -> (Vector3) -> Vector2? {
        // The poses at evenly spaced rows. A row between two takes a mixture of their pixels.
        let count = readout == 0 ? 1 : 13
        let poses = (0..<count).map { row -> (Rotation, Vector3) in
            let delay = count == 1 ? 0 : readout * (Double(row) / Double(count - 1) - 0.5)
            let moved = place + Angle.degrees(course(time)).direction * (speed(time) * delay)
            return (
                (camera(at: time + delay, place: moved) * Attitude.bodyFromCamera).inverse,
                eye(at: time + delay, place: moved)
            )
        }
        let lens = lens(at: time)
        return { point in
            func pixel(_ row: Int) -> Vector2? { lens.project(poses[row].0 * (point - poses[row].1)) }
            var found = pixel(count / 2)
            for _ in 0..<(count == 1 ? 0 : 2) {
                let row = ((found?.y ?? 0) / Double(Self.size.height)).clamped(to: 0...0.999) * Double(count - 1)
                found = pixel(Int(row)).flatMap { above in
                    pixel(Int(row) + 1).map { above.mixed(with: $0, row - row.rounded(.down)) }
                }
            }
            return found
        }
    }

    /// How far along a ray the ground lies, up to 400 m.
    func depth(along ray: Vector3, from eye: Vector3) -> Double {
        func clearance(_ depth: Double) -> Double { (eye + ray * depth).z - terrain((eye + ray * depth).xy) }
        guard var far = [4.0, 8, 14, 24, 40, 70, 120, 220, 400].first(where: { clearance($0) < 0 }) else { return 400 }
        var near = 0.0
        for _ in 0..<18 {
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
}
