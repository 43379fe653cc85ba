import CCeres
import Geometry
import Support
import Tracks
import World

extension LineFit {
    /// Puts the car on each mark. A mark measures the receiver's wander, so its effect fades over about a minute.
    /// Returns how many could not be used, for lack of a fix.
    package mutating func pin(
        to marks: [(time: Instant, pixel: Vector2)], track: any CameraTrack, road: any RoadSurface
    ) -> Int {
        let (before, corrected) = (knots, correction)
        var pins = marks.compactMap { mark in
            logged(mark.time).flatMap {
                Pin(
                    mark.pixel, at: mark.time, pose: corrected.applied(to: $0, at: mark.time),
                    camera: track.camera(at: mark.time), road: road)
            }
        }
        for _ in 0..<(pins.isEmpty ? 0 : 4) {
            let readings = pins.flatMap { pin in
                let place = (pin.time - start).seconds / step.seconds
                let knot = Int(place).clamped(to: 0...knots.count - 2)
                return pin.readings.map {
                    DriftReading(knot: knot, share: place - Double(knot), east: $0.x, north: $0.y, target: $0.z)
                }
            }
            knots = drifted(before, by: readings)
            let now = correction
            for (index, pin) in pins.enumerated() {
                guard let pose = logged(pin.time) else { continue }
                pins[index].move = pin.pose.coordinate.offset(to: now.applied(to: pose, at: pin.time).coordinate)
            }
        }
        return marks.count - pins.count
    }
}

/// One mark, and the move that has been found for its car so far.
private struct Pin {
    let pixel: Vector2
    let time: Instant
    let pose: VehicleState
    let camera: Camera
    let road: any RoadSurface
    var move = Vector2.zero

    init?(_ pixel: Vector2, at time: Instant, pose: VehicleState, camera: Camera, road: any RoadSurface) {
        guard let ground = road.ground(under: pose, from: camera, at: time)?.point else { return nil }
        (self.pixel, self.time, self.pose, self.camera, self.road) = (pixel, time, pose, camera, road)
        // The log may even have the car behind the camera, so the first guess lies along the mark's own ray.
        let ray = camera.ray(through: pixel)
        let onRoad = ray.z * ground.z > 0 ? ray.xy.length * ground.z / ray.z : Double.infinity
        let distance = onRoad.clamped(to: max(ground.xy.length - 10, 0)...ground.xy.length + 10)
        move = ray.xy.normalized * distance - ground.xy
    }

    /// For the pixel's two parts: the factors of the move east and north, and the target that they should come to.
    var readings: [Vector3] {
        func pixel(_ move: Vector2) -> Vector2? {
            var moved = pose
            moved.coordinate = pose.coordinate.moved(by: move)
            return road.ground(under: moved, from: camera, at: time).flatMap { camera.pixel(of: $0.point) }
        }
        guard let here = pixel(move), let east = pixel(move + Vector2(0.1, 0)),
            let north = pixel(move + Vector2(0, 0.1))
        else { return [] }
        // A person clicks to about a thousandth of the picture's width.
        let noise = Double(camera.size.width) / 1500
        return [\Vector2.x, \.y].map { part in
            let slope = Vector2((east - here)[keyPath: part], (north - here)[keyPath: part]) / 0.1
            return Vector3(slope, (self.pixel - here)[keyPath: part] + slope.dot(move)) / noise
        }
    }
}
