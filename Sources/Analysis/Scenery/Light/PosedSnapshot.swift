import CScenery
import Geometry
import Support
import World

/// The camera that took a snapshot, and what was around it.
package struct Viewpoint: Equatable, Sendable {
    package var camera: Camera
    /// The road near the camera, relative to that camera.
    package var ground: Ground
    /// The unit direction to the sun, which may be below the horizon, or nil if it is unknown.
    package var sun: Vector3?

    package init(camera: Camera, ground: Ground, sun: Vector3?) {
        (self.camera, self.ground, self.sun) = (camera, ground, sun)
    }
}

/// A snapshot with its viewpoint, and what it shows of the light.
struct PosedSnapshot: Sendable {
    /// A camera is taken to be at least this many metres above the road.
    private static let leastHeight = 0.2

    let viewpoint: Viewpoint
    private let mask: RGBAImage?
    private let lens: LensGrids
    private let maskedCells: Pinned<Bool>
    private(set) var reading = Pinned<ViewReading>([])

    /// `mask` is white over the parts of the picture that do not show the outside world.
    static func of(_ snapshot: Snapshot, from viewpoint: Viewpoint, mask: RGBAImage?) -> PosedSnapshot {
        snapshot.latest.withLock { latest in
            if let kept = latest.first(where: { $0.viewpoint == viewpoint && $0.mask == mask }) { return kept }
            let made = PosedSnapshot(snapshot, from: viewpoint, mask: mask)
            latest = [made] + latest.prefix(1)
            return made
        }
    }

    private init(_ snapshot: Snapshot, from viewpoint: Viewpoint, mask: RGBAImage?) {
        (self.viewpoint, self.mask, lens) = (viewpoint, mask, LensGrids.of(viewpoint.camera))
        let count = snapshot_cells * snapshot_cells
        maskedCells = Pinned(count: count) { cells in
            cells.initialize(repeating: false, count: count)
            if let mask { mask_cells(mask.bytes, Int32(mask.size.width), Int32(mask.size.height), cells) }
        }
        var view = self.view(of: snapshot, at: .zero)
        let risen = viewpoint.sun.flatMap { $0.z > 0 ? $0 : nil }
        reading = Pinned([read_view(&view, Float3(risen ?? .zero))])
    }

    /// Describes the snapshot to C. The result is valid while both the snapshot and this value live.
    func view(of snapshot: Snapshot, at position: Vector3) -> CameraView {
        let (turn, ground) = (viewpoint.camera.attitude.worldFromCamera, viewpoint.ground)
        return CameraView(
            pixels: snapshot.pixels.start, cells: snapshot.cells.start, is_masked: maskedCells.start,
            lens: LensTable(
                rays: lens.rays.start, places: lens.places.start, reach: Float(lens.reach),
                is_sphere: lens.lens.model == .equirectangular),
            right: Float3(turn * .unitX), down: Float3(turn * .unitY), forward: Float3(turn * .unitZ),
            position: Float3(position), normal: Float3(ground.normal),
            height: Float(max(-ground.point.dot(ground.normal), Self.leastHeight)))
    }
}

/// The grids of a `LensTable`.
private struct LensGrids: Sendable {
    /// The grid of places reaches at most 136° from the axis, which is this far in stereographic coordinates.
    private static let largestReach = 2.5
    /// The latest grids, which are kept because most videos have one lens throughout.
    private static let latest = Locked<LensGrids?>(nil)

    let lens: Lens
    let size: PixelSize
    let rays: Pinned<Float3>
    let places: Pinned<Float3>
    let reach: Double

    static func of(_ camera: Camera) -> LensGrids {
        latest.withLock { latest in
            if let latest, latest.lens == camera.lens, latest.size == camera.size { return latest }
            let made = LensGrids(camera.lens, size: camera.size)
            latest = made
            return made
        }
    }

    private init(_ lens: Lens, size: PixelSize) {
        let (width, height) = (Double(size.width), Double(size.height))
        let nodes = (0..<lens_nodes * lens_nodes).map {
            Vector2(Double($0 % lens_nodes), Double($0 / lens_nodes)) / Double(lens_nodes - 1)
        }
        let rays = nodes.map { lens.ray(through: Vector2($0.x * width - 0.5, $0.y * height - 0.5)) }
        let widest = rays.map { max(abs($0.x), abs($0.y)) / max(1 + $0.z, 1e-3) }.max() ?? 0
        let reach = min(1.05 * widest, Self.largestReach)
        let places = nodes.map { node -> Float3 in
            let flat = (node * 2 - Vector2(1, 1)) * reach
            guard let pixel = lens.project(Vector3(flat * 2, 1 - flat.dot(flat))) else { return Float3() }
            return Float3(Vector3((pixel.x + 0.5) / width, (pixel.y + 0.5) / height, 1))
        }
        (self.lens, self.size, self.reach) = (lens, size, reach)
        (self.rays, self.places) = (Pinned(rays.map(Float3.init)), Pinned(places))
    }
}

extension Float3 {
    init(_ vector: Vector3) { self.init(x: Float(vector.x), y: Float(vector.y), z: Float(vector.z)) }

    var vector: Vector3 { Vector3(Double(x), Double(y), Double(z)) }
}
