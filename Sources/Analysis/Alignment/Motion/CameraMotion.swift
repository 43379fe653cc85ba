import CCeres
import COpenCV
import Foundation
import Geometry
import Platform
import Support

/// How the camera turned and travelled through a video, and the points below its way, by the picture alone. No log and
/// no clock is in it, so it is solved once and cached.
package struct CameraMotion: Sendable {
    /// All that the solve depends on besides the footage.
    package struct Request: Equatable, Sendable {
        /// In pixels of `size`. Where parts of it are sought, it is the first guess.
        package var lens: Lens
        package var size: PixelSize
        package var sought: SoughtLens
        package var travel: Travel

        package init(lens: Lens, size: PixelSize, sought: SoughtLens = .nothing, travel: Travel) {
            (self.lens, self.size, self.sought, self.travel) = (lens, size, sought, travel)
        }
    }

    /// The parts of the lens that nothing states.
    package enum SoughtLens: Sendable { case nothing, focalLength, everything }

    /// How much of the time the camera is on the move, by its log. The picture alone cannot tell a cockpit before a
    /// moving road from a still street behind traffic.
    package enum Travel: Sendable { case never, sometimes, mostly }

    package let request: Request
    package let times: [TimeSpan]
    /// The step that leads to each frame. The first is not known.
    var steps: [CameraStep]
    var groundPoints: [GroundPoint] = []
    /// Nil unless the lens was sought, and the picture told it.
    package var foundLens: FoundLens?

    /// The lens that the steps were solved with, in pixels of the request's size.
    package var lens: Lens { foundLens?.lens(for: request) ?? request.lens }
}

extension CameraMotion {
    package init(tracks: FeatureTracks, times: [TimeSpan], request: Request, monitor: Monitor = Monitor())
        throws(Monitor.Cancelled)
    {
        self.init(request: request, times: times, steps: Array(repeating: CameraStep(), count: times.count))
        guard times.count > 1 else { return }
        let keyframes = Keyframes(tracks, times: times, travel: request.travel)
        if request.sought != .nothing { foundLens = try FoundLens(in: keyframes, request: request, monitor: monitor) }
        let table = RayTable(lens.resized(from: request.size, to: tracks.size), size: tracks.size)
        let stretches = keyframes.stretches(ofLength: Self.stretchLength, overlap: Self.overlap)
        let solved = try stretches.concurrentMap(task: "Solving the camera's motion", monitor: monitor) { stretch in
            var steps = [CameraStep](repeating: CameraStep(), count: stretch[stretch.count - 1] - stretch[0])
            let capacity = Int(TrackedPointLimit) * stretch.count
            let points = [GroundPoint](unsafeUninitializedCapacity: capacity) { points, count in
                keyframes.withStretch(stretch) { stretch in
                    table.withGrid { count = solve_stretch(stretch, $0, &steps, points.baseAddress, capacity) }
                }
            }
            return (steps, points.map { $0 })
        }
        for (index, (steps, points)) in solved.enumerated() {
            let follows = index > 0 && stretches[index - 1].contains(stretches[index][0])
            append(steps, points, of: stretches[index], follows: follows)
        }
    }

    /// Keyframes in one bundle, and those that it shares with the next. They are fixed, so that the result is the same on
    /// any number of cores.
    private static let stretchLength = 48
    private static let overlap = 8

    /// Joins a stretch on in the middle of its overlap with the one that it `follows`, where both are surest.
    private mutating func append(_ own: [CameraStep], _ points: [GroundPoint], of keyframes: [Int], follows: Bool) {
        let (first, join) = (keyframes[0], keyframes[follows ? Self.overlap / 2 : 0])
        // Each stretch has a unit of length of its own. The way that both saw tells one in terms of the other.
        var (before, now) = (0.0, 0.0)
        for frame in follows ? keyframes[1] + 1..<keyframes[Self.overlap - 2] + 1 : 0..<0 {
            let pair = (steps[frame], own[frame - first - 1])
            guard pair.0.showsTravel, pair.1.showsTravel else { continue }
            (before, now) = (before + Vector3(pair.0.travel).length, now + Vector3(pair.1.travel).length)
        }
        let isScaled = before > 0 && now > 0
        let scale = isScaled ? before / now : 1
        for (frame, var step) in zip((first + 1)..., own) where frame > join {
            step.travel = Triple(Vector3(step.travel) * scale)
            if frame == join + 1, follows { step.scale_variance += isScaled ? 1e-4 : 9 }
            steps[frame] = step
        }
        while let last = groundPoints.last, last.frame > join { groundPoints.removeLast() }
        groundPoints += points.filter { $0.frame > join }.sorted { $0.frame < $1.frame }.map {
            GroundPoint(frame: $0.frame, place: Triple(Vector3($0.place) * scale), deviation: $0.deviation)
        }
    }
}

extension CameraStep {
    /// Whether there is enough parallax for `travel` to be more than noise.
    var showsTravel: Bool { is_known && parallax > LeastParallax }
}

/// A lens as a grid of rays, which the solver can look up without knowing the lens's model.
private struct RayTable: Sendable {
    private static let spacing = 8

    private let columns: Int
    private let rows: Int
    private let focal: Double
    private var rays: [Triple] = []

    init(_ lens: Lens, size: PixelSize) {
        (columns, rows) = (size.width / Self.spacing + 2, size.height / Self.spacing + 2)
        focal = (lens.focal.x + lens.focal.y) / 2
        for row in 0..<rows {
            rays += (0..<columns).map {
                Triple(lens.ray(through: Vector2(Double($0), Double(row)) * Double(Self.spacing)))
            }
        }
    }

    func withGrid(_ body: (RayGrid) -> Void) {
        rays.withUnsafeBufferPointer {
            body(
                RayGrid(
                    columns: Int32(columns), rows: Int32(rows), spacing: Double(Self.spacing), rays: $0.baseAddress,
                    focal: focal))
        }
    }
}
