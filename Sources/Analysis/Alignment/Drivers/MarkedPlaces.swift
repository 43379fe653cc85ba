import Geometry
import Support
import Tracks
import World

/// The pixels at which the real car stands in some frames. Each measures both parts of the error at that time.
package struct MarkedPlaces: DriverEvidence {
    /// A person clicks to about this share of the picture's width.
    private static let clickNoise = 1.0 / 1500
    /// Metres. The first guess at a car's distance is no farther than this from its log's.
    private static let greatestDistanceError = 10.0
    /// Metres by which the car is moved to find how its pixel changes.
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
            guard let pose = estimate.logged(time) else { return [] }
            func ground(_ move: Vector2) -> Vector3? {
                var moved = pose
                moved.coordinate = pose.coordinate.moved(by: move)
                return road.ground(under: moved, from: camera, at: time)?.point
            }
            var move = estimate.move(at: time)
            if !estimate.isMeasured, let point = ground(move) {
                // The log may even have the car behind the camera, so the first guess lies along the mark's own ray.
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
                return .linear(time: time, factors: gradient / noise, target: target / noise)
            }
        }
    }
}
