import CSolver
import Foundation
import Geometry
import Platform
import Support

/// The odometry's result: how the camera turned and travelled through a video, the camera's lens, and the 3D points
/// that were seen. The result does not depend on GPS positions, so it is solved once and cached.
package struct CameraMotion: Sendable {
    /// The intrinsics that were estimated from the picture, and their standard deviations.
    struct Calibration: BitwiseCopyable, Sendable {
        var intrinsics = Intrinsics()
        var deviations = Intrinsics()
    }

    package let request: Request
    package let times: [TimeSpan]
    /// The size of the tracked picture. Pixel values in `steps` refer to this size.
    let trackedSize: PixelSize
    /// For each frame, the camera's motion since the previous frame. The first frame has no previous frame, so its step
    /// is always unsolved.
    var steps: [CameraStep]
    var points: [ScenePoint] = []
    var calibration = Calibration()

    /// The lens that was used to solve the steps, as it is in the first frame. Its pixel values refer to
    /// `request.size`.
    package var lens: Lens { request.lens(for: calibration.intrinsics, trackedAt: trackedSize) }

    /// Whether the odometry measured the focal length, so that it is now less uncertain than the first guess was.
    var showsFocalLength: Bool { calibration.deviations.focal < request.prior(trackedAt: trackedSize).deviations.focal }

    /// Whether the odometry measured the readout time, so that it is now less uncertain than the first guess was.
    var showsReadout: Bool { calibration.deviations.readout < request.prior(trackedAt: trackedSize).deviations.readout }
}

extension CameraMotion {
    /// Creates a motion in which every step is marked as unsolved.
    init(unsolved request: Request, times: [TimeSpan], trackedSize: PixelSize) {
        let (values, deviations) = request.prior(trackedAt: trackedSize)
        var step = CameraStep()
        step.zoom = 1
        self.init(
            request: request, times: times, trackedSize: trackedSize, steps: Array(repeating: step, count: times.count),
            calibration: Calibration(intrinsics: values, deviations: deviations))
    }

    package init(tracks: FeatureTracks, times: [TimeSpan], request: Request, monitor: Monitor = Monitor())
        throws(Monitor.Cancelled)
    {
        self.init(unsolved: request, times: times, trackedSize: tracks.size)
        guard times.count > 1 else { return }
        let table =
            request.radial == nil ? RayTable(request.lens(trackedAt: tracks.size), size: tracks.size) : RayTable()
        let travel: CameraTravel =
            switch request.travel {
            case .never: .never
            case .sometimes: .sometimes
            case .mostly: .mostly
            }
        var (steps, report, monitor) = (steps, OdometryReport(), monitor)
        let prior = calibration
        let isDone = tracks.withVideo(times: times.map(\.seconds)) { video in
            table.withGrid { grid in
                request.zooms.values.withUnsafeBufferPointer { zooms in
                    request.gyroscopeTurns.values.map(Triple.init).withUnsafeBufferPointer { turns in
                        let input = OdometryInput(
                            video: video, travel: travel, intrinsics: prior.intrinsics, deviations: prior.deviations,
                            lens: grid, scans_across: request.scansAcross, zooms: zooms.address,
                            gyroscope_turns: turns.address)
                        return withUnsafeMutablePointer(to: &monitor) {
                            solve_odometry(input, WorkPool(reportingTo: $0), &steps, &report)
                        }
                    }
                }
            }
        }
        guard isDone else {
            // The solver stops early only if the monitor was cancelled, so this call is expected to throw.
            try monitor.checkCancelled()
            return
        }
        self.steps = steps
        points = Array(UnsafeBufferPointer(start: report.points, count: report.point_count))
        free(report.points)
        calibration = Calibration(intrinsics: report.intrinsics, deviations: report.deviations)
    }
}

extension CameraStep {
    var isSolved: Bool { verdict == .solved }

    /// Whether this step was solved with enough parallax to measure the camera's translation, `travel`.
    var showsTravel: Bool { isSolved && parallax > LeastParallax }
}

extension WorkPool {
    /// Runs the odometry's work on all cores.
    fileprivate init(reportingTo monitor: UnsafeMutablePointer<Monitor>) {
        self.init(
            run: { context, phase, count, work, job in
                guard let monitor = context?.assumingMemoryBound(to: Monitor.self).pointee, let work else {
                    return false
                }
                nonisolated(unsafe) let job = job
                let task = phase == .calibrating ? "Finding the lens" : "Solving the camera's motion"
                return (try? Array(0..<count).concurrentMap(task: task, monitor: monitor) { work(job, $0) }) != nil
            }, context: monitor)
    }
}
