import Geometry
import Support
import Tracks
import World

/// Measures a driver's position error from marks. A mark is the pixel at which the real car appears in one frame. Each
/// mark measures both the east and the north part of the error.
package struct MarkedPlaces: DriverEvidence {
    /// The standard deviation of a person's click, as a share of the picture's width.
    private static let clickNoise = 1.0 / 1500
    /// The first guess at a car's distance differs from the logged distance by at most this many metres.
    private static let greatestDistanceError = 10.0
    /// The step, in metres, for the numerical derivative of the car's pixel with respect to its position.
    private static let nudge = 0.1

    private let marks: [(time: Instant, pixel: Vector2)]
    private let track: any CameraTrack
    private let road: any RoadSurface

    package init(_ marks: [(time: Instant, pixel: Vector2)], track: any CameraTrack, road: any RoadSurface) {
        (self.marks, self.track, self.road) = (marks, track, road)
    }

    package func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement] {
        marks.flatMap { mark -> [DriverEstimate.Measurement] in
            let scan = track.shutter?.scan(of: mark.pixel, in: track.size) ?? 0
            let (camera, time) = (track.camera(at: mark.time, scan: scan), track.instant(mark.time, scan: scan))
            guard var pose = estimate.logged(time) else { return [] }
            pose.lift = estimate.lift(of: pose, at: time)
            func ground(_ move: Vector2) -> Vector3? {
                var moved = pose
                moved.coordinate = pose.coordinate.moved(by: move)
                return road.footing(of: moved, from: camera, at: time)?.point
            }
            var move = estimate.move(at: time)
            if !estimate.isMeasured, let point = ground(move) {
                // The log may put the car behind the camera, so the first guess is placed on the ray through the mark.
                let (ray, logged) = (camera.ray(through: mark.pixel), point.xy.length)
                let onRoad = ray.z * point.z > 0 ? ray.xy.length * point.z / ray.z : Double.infinity
                let range = max(logged - Self.greatestDistanceError, 0)...logged + Self.greatestDistanceError
                move += ray.xy.normalized * onRoad.clamped(to: range) - point.xy
            }
            let pixels = [move, move + Vector2(Self.nudge, 0), move + Vector2(0, Self.nudge)].compactMap {
                ground($0).flatMap(camera.pixel(of:))
            }
            guard pixels.count == 3 else { return [] }
            let noise = Double(camera.size.width) * Self.clickNoise
            let (byEast, byNorth) = ((pixels[1] - pixels[0]) / Self.nudge, (pixels[2] - pixels[0]) / Self.nudge)
            return [\Vector2.x, \.y].map { part in
                let gradient = Vector2(byEast[keyPath: part], byNorth[keyPath: part])
                let target = (mark.pixel - pixels[0])[keyPath: part] + gradient.dot(move)
                return .linear(time: time, factors: Vector3(gradient / noise, 0), target: target / noise)
            }
        }
    }
}
