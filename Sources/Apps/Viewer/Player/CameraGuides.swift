import Geometry
import Planning
import Support
import Tracks
import World

/// The horizon and a grid on the road, as a scene's camera sees them in one frame. Where the camera is right, the grid
/// stays on the footage's road as the video plays. Each line is a list of the video's pixels, and bends with the lens.
struct CameraGuides {
    /// The possible spacings of the grid, in metres. The first that is at least half the camera's height is used, so
    /// that the grid is also visible from a drone.
    private static let spacings = [2.0, 10, 50, 250]
    /// The grid reaches this many squares from the camera. Farther lines would run together in the picture.
    private static let radius = 15
    /// The angle of each straight segment of a line, in radians. It is small enough that a fisheye's curves look
    /// smooth.
    private static let stepAngle = 0.03
    /// This bounds the steps of a line that passes very near the camera.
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

    /// A square table of the road's points where the grid's lines cross. Those beyond `radius` are nil.
    private static func nodes(on road: any RoadSurface, around camera: Camera, at instant: Instant) -> [[Vector3?]] {
        // The lines are counted from the nearest whole degrees, so that they do not move with the camera.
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

    /// A line of the world is broken where it leaves the lens's field, runs far out of the picture, or crosses the seam
    /// of a 360° picture.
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
