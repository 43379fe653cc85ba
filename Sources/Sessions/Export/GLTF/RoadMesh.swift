import Geometry
import Planning
import Support
import Tracks
import World

/// A height grid of the road surface around the paths of the camera and the cars. The mesh does not show the real
/// road's edges. Its purpose is to support objects and to receive shadows in a 3D program.
struct RoadMesh {
    private typealias Node = SIMD2<Int>

    /// The road's height at one grid node, sampled from the car or camera that passed closest to the node.
    private struct Sounding {
        let height: Double
        let distance: Double
        let firstTime: TimeSpan
    }

    /// `spacing` is the distance between grid nodes, and `reach` is the radius that is sampled around the camera and
    /// each car. Both are in metres.
    private static let spacing = 2.0
    private static let reach = 8.0
    /// A node's height stops being updated this long after it was first sampled. Heights drift from lap to lap, so
    /// mixing samples from different laps would make the surface rough.
    private static let onePass = TimeSpan.seconds(10)

    private let stage: Stage
    private let road: any RoadSurface
    private var soundings: [Node: Sounding] = [:]
    /// The last position around which the road was sampled, for the camera (key 0) and for each driver (keys from 1).
    private var lastSpots: [Int: Vector2] = [:]

    init(_ road: any RoadSurface, on stage: Stage) { (self.road, self.stage) = (road, stage) }

    mutating func add(_ placement: Placement, at footing: Stage.Footing) {
        let camera = placement.camera.position.map { VehicleState(coordinate: $0.coordinate) }
        for (number, pose) in ([camera] + placement.drivers.map { $0.settings.isShown ? $0.car?.pose : nil })
            .enumerated()
        {
            guard let pose else { continue }
            let spot = stage.map.offset(to: pose.coordinate)
            guard lastSpots[number].map({ ($0 - spot).length >= Self.spacing }) ?? true else { continue }
            lastSpots[number] = spot
            sound(around: pose, at: spot, in: placement, footing: footing)
        }
    }

    private mutating func sound(
        around pose: VehicleState, at spot: Vector2, in placement: Placement, footing: Stage.Footing
    ) {
        let (middle, steps) = (spot / Self.spacing, Int(Self.reach / Self.spacing))
        let centre = Node(middle.x.integer(in: -1 << 30...1 << 30), middle.y.integer(in: -1 << 30...1 << 30))
        for north in -steps...steps {
            for east in -steps...steps {
                let node = Node(centre.x + east, centre.y + north)
                let (place, known) = (Self.place(of: node), soundings[node])
                let (distance, first) = ((place - spot).length, known?.firstTime ?? placement.videoTime)
                guard distance < known?.distance ?? Self.reach, placement.videoTime - first < Self.onePass else {
                    continue
                }
                var moved = pose
                moved.coordinate = stage.map.coordinate(at: place)
                guard let ground = road.ground(under: moved, from: placement.camera, at: placement.instant) else {
                    continue
                }
                soundings[node] = Sounding(
                    height: footing.place(of: ground.point).y, distance: distance, firstTime: first)
            }
        }
    }

    private static func place(of node: Node) -> Vector2 { Vector2(Double(node.x), Double(node.y)) * spacing }

    /// The mesh's triangles, which face up. A grid square produces two triangles if the heights of all four of its
    /// corners are known.
    var triangles: GLTFFile.Triangles {
        var (result, numbers) = (GLTFFile.Triangles(), [Node: UInt32]())
        for node in soundings.keys.sorted(by: { ($0.y, $0.x) < ($1.y, $1.x) }) {
            let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map { Node(node.x + $0, node.y + $1) }
            let heights = corners.compactMap { soundings[$0]?.height }
            guard heights.count == corners.count else { continue }
            for (corner, height) in zip(corners, heights) {
                let number = numbers[corner] ?? UInt32(numbers.count)
                if numbers.updateValue(number, forKey: corner) == nil {
                    result.positions += Vector3(Self.place(of: corner).x, height, -Self.place(of: corner).y).floats
                }
                result.indices.append(number)
            }
        }
        return result
    }
}
