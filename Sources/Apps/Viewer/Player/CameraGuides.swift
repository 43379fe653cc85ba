import Geometry
import Planning
import Support
import Tracks
import World

/// The horizon and a grid on the road, as a scene's camera sees them in one frame. If the camera is solved correctly,
/// the grid stays fixed to the road as the video plays. Each line is a list of points in video pixels, so that it can
/// curve with the lens distortion.
struct CameraGuides {
    /// The possible spacings of the grid, in metres. The grid uses the smallest spacing that is at least half the
    /// camera's height, so that the squares are large enough to see even from a drone.
    private static let spacings = [2.0, 10, 50, 250]
    /// The grid's radius around the camera, in squares. Lines that are farther away would merge in the picture.
    private static let radius = 15
    /// Curves are drawn as straight segments. This is the angle that one segment spans as seen from the camera, in
    /// radians. It is small enough that a fisheye's curves look smooth.
    private static let stepAngle = 0.03
    /// The maximum number of segments in one side of a square. It matters for lines that pass very near the camera.
    private static let mostSteps = 64

    let horizon: [[Vector2]]
    let grid: [[Vector2]]

    init(of scene: Scene, at time: TimeSpan) {
        let instant = scene.clock.instant(at: time)
        let camera = scene.cameraTrack.camera(at: instant)
        let steps = Int(2 * Double.pi / Self.stepAngle)
        let level = (0...steps).map { Vector3(Angle.degrees(360 * Double($0) / Double(steps)).direction, 0) }
        horizon = Self.visibleParts(of: level, through: camera)

        let rows = Self.nodes(on: scene.road, around: camera, at: instant)
        let columns = rows.indices.map { column in rows.map { $0[column] } }
        let lines: [[Vector3]] = (rows + columns).flatMap { line in
            line.split(separator: nil).map { run in run.compactMap { $0 } }
        }
        grid = lines.flatMap { Self.visibleParts(of: Self.subdivided($0), through: camera) }
    }

    /// Returns the points on the road where the grid's lines cross, row by row. A point that is more than `radius`
    /// squares from the camera is nil.
    private static func nodes(on road: any RoadSurface, around camera: Camera, at instant: Instant) -> [[Vector3?]] {
        // The grid's origin is the nearest whole degree of latitude and longitude, so that the grid does not move with
        // the camera.
        guard let place = camera.position?.coordinate,
            let origin = Coordinate(latitude: place.latitude.rounded(), longitude: place.longitude.rounded())
        else { return [] }
        func ground(at coordinate: Coordinate) -> Vector3? {
            road.ground(under: VehicleState(coordinate: coordinate), from: camera, at: instant)?.point
        }
        let height = -(ground(at: place)?.z ?? 0)
        let spacing = spacings.first { $0 >= height / 2 } ?? spacings[spacings.count - 1]
        let frame = LocalFrame(origin: origin)
        let squares = frame.offset(to: place) / spacing
        let nearest = Vector2(squares.x.rounded(), squares.y.rounded())
        return (-radius...radius).map { north -> [Vector3?] in
            (-radius...radius).map { east -> Vector3? in
                let node = nearest + Vector2(Double(east), Double(north))
                return (node - squares).length > Double(radius) ? nil : ground(at: frame.coordinate(at: node * spacing))
            }
        }
    }

    private static func subdivided(_ line: [Vector3]) -> [Vector3] {
        var points = Array(line.prefix(1))
        for (start, end) in zip(line, line.dropFirst()) {
            let angle = (end - start).length / min(start.length, end.length)
            let steps = (angle / stepAngle).rounded(.up).integer(in: 1...mostSteps)
            points += (1...steps).map { start.mixed(with: end, Double($0) / Double(steps)) }
        }
        return points
    }

    /// Projects a 3D line into the picture, and returns its visible parts. The line is split where it leaves the lens's
    /// field of view, runs far outside the picture, or crosses the seam of a 360° picture.
    private static func visibleParts(of line: [Vector3], through camera: Camera) -> [[Vector2]] {
        let halfWidth = Double(camera.size.width) / 2
        let surroundings = Rect(camera.size).inset(by: -halfWidth)
        var parts: [[Vector2]] = []
        var last: Vector2?
        for point in line {
            guard let pixel = camera.pixel(of: point), surroundings.contains(pixel) else {
                last = nil
                continue
            }
            if let last, abs(pixel.x - last.x) < halfWidth {
                parts[parts.count - 1].append(pixel)
            } else {
                parts.append([pixel])
            }
            last = pixel
        }
        return parts.filter { $0.count > 1 }
    }
}
