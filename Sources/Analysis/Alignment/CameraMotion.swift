import COpenCV
import Foundation
import Geometry
import Platform
import Support
import Synchronization

/// How the camera turned and travelled through a video, by the picture alone.
package struct CameraMotion: Sendable {
    /// The turn that leads to one frame.
    package struct Step: Equatable, Sendable {
        /// The rotation vector of `turn`.
        package var vector: Vector3
        /// What it adds to the variance of the summed turn, in square radians.
        package var variance = 0.0
        /// Whether the picture stays put.
        package var isStill = false

        /// previousFromCurrent, in body axes (forward, right, down).
        package var turn: Rotation { Rotation(vector: vector) }
    }

    /// A run of frames, a third of a second or so, whose parallax shows which way the camera went.
    package struct Leg: Equatable, Sendable {
        package var frames: ClosedRange<Int>
        /// A unit vector, in the body axes of the last frame.
        package var direction: Vector3
        package var deviation: Angle

        var middle: Int { (frames.lowerBound + frames.upperBound + 1) / 2 }
    }

    /// How much of the time the camera is on the move, by its log. The picture alone cannot tell a cockpit before a
    /// moving road from a still street behind traffic.
    package enum Travel: Sendable { case never, sometimes, mostly }

    package var times: [TimeSpan]
    /// One for each frame. Nil for the first, and where the picture tells nothing.
    package var steps: [Step?]
    package var legs: [Leg]
}

extension CameraMotion {
    /// Frames that are solved in one go. It is fixed, so that the result is the same on any number of cores.
    private static let batchLength = 600

    /// `lens` is in pixels of `videoSize`.
    package init(
        tracks: FeatureTracks, times: [TimeSpan], lens: Lens, videoSize: PixelSize, travel: Travel,
        monitor: Monitor = Monitor()
    ) throws(Monitor.Cancelled) {
        let reduced = lens.scaled(
            x: Double(tracks.size.width) / Double(videoSize.width),
            y: Double(tracks.size.height) / Double(videoSize.height))
        let solved = Self.solve(tracks, times.map(\.seconds), RayTable(reduced, size: tracks.size), travel, monitor)
        try monitor.checkCancelled()

        func inBodyAxes(_ camera: (Double, Double, Double)) -> Vector3 { Vector3(camera.2, camera.0, camera.1) }
        self.times = times
        steps = solved.map { step in
            guard step.is_known else { return nil }
            return Step(vector: inBodyAxes(step.turn), variance: step.variance, isStill: step.is_still)
        }
        legs = solved.enumerated().filter { $1.leg_frames > 0 }.map { frame, step in
            Leg(
                frames: frame - Int(step.leg_frames)...frame, direction: inBodyAxes(step.travel),
                deviation: .radians(step.travel_deviation))
        }
    }

    private static func solve(
        _ tracks: FeatureTracks, _ times: [Double], _ table: RayTable, _ travel: Travel, _ monitor: Monitor
    ) -> [CameraStep] {
        var attached = [Bool](repeating: false, count: tracks.points.count)
        tracks.withVideo(times: times) { tracked_video_find_attached($0, travel == .mostly, &attached) }

        var steps = [CameraStep](repeating: CameraStep(), count: times.count)
        let batchCount = (times.count + batchLength - 2) / batchLength
        let finished = Atomic(0)
        steps.withUnsafeMutableBufferPointer { [attached] buffer in
            // Each batch writes only its own frames.
            nonisolated(unsafe) let output = buffer.baseAddress
            DispatchQueue.concurrentPerform(iterations: batchCount) { batch in
                guard !monitor.isCancelled() else { return }
                let (first, last) = (batch * batchLength, min((batch + 1) * batchLength, times.count - 1))
                tracks.withVideo(times: times) { video in
                    table.withGrid { solve_camera_steps(video, attached, $0, travel != .never, first, last, output) }
                }
                let count = finished.add(1, ordering: .relaxed).newValue
                monitor.progress("Solving the camera's motion", Double(count) / Double(batchCount))
            }
        }
        return steps
    }
}

/// A lens as a grid of rays, which the solver can look up without knowing the lens's model.
private struct RayTable: Sendable {
    private static let spacing = 8

    private let columns: Int
    private let rows: Int
    private let pixelAngle: Double
    private var rays: [Double] = []

    init(_ lens: Lens, size: PixelSize) {
        (columns, rows) = (size.width / Self.spacing + 2, size.height / Self.spacing + 2)
        pixelAngle = 2 / (lens.focal.x + lens.focal.y)
        for row in 0..<rows {
            for column in 0..<columns {
                let ray = lens.ray(through: Vector2(Double(column), Double(row)) * Double(Self.spacing))
                rays += [ray.x, ray.y, ray.z]
            }
        }
    }

    func withGrid(_ body: (RayGrid) -> Void) {
        rays.withUnsafeBufferPointer { rays in
            body(
                RayGrid(
                    columns: Int32(columns), rows: Int32(rows), spacing: Double(Self.spacing), rays: rays.baseAddress,
                    pixel_angle: pixelAngle))
        }
    }
}
