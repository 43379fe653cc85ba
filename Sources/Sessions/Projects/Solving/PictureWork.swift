import Alignment
import Platform
import Support
import Video

/// Analyses footage for a loader. The work runs on the caller's thread, or on a background thread so that a window
/// stays responsive.
final class PictureWork: Sendable {
    struct Request: Equatable, Sendable {
        let footage: TrackedFootage
        let motion: CameraMotion.Request
    }

    /// A finished request and its result.
    struct Answer: Sendable {
        let request: Request
        let motion: Result<Cached<CameraMotion>, any Error>
    }

    struct State {
        var waits = true
        var cacheFolder = Paths.joined(Paths.cacheFolder, "picture")
        var progress: (task: String, share: Double)?
        /// A counter that increases each time the background thread finishes a request.
        var revision = 0
        fileprivate var answer: Answer?
        fileprivate var wanted: Request?
        fileprivate var worker: Worker<Void>?
    }

    let state = Locked(State())
    private let cache = Cache()

    /// Returns the reduced frame size at which the video is analysed, or nil if the video is too small or too short to
    /// track.
    static func reducedSize(of video: VideoSource) -> PixelSize? {
        video.kind != .photograph && video.frameTimes.count > 1 ? FeatureTracks.reducedSize(of: video.size) : nil
    }

    /// Returns the camera's motion. Any analysis that is needed runs on the caller's thread.
    func motion(for request: Request, monitor: Monitor) throws -> Cached<CameraMotion> {
        let answer = state.withLock { $0.answer }
        if let answer, answer.request == request, case .success(let motion) = answer.motion {
            return motion
        }
        return try solve(request, tracking: monitor, solving: monitor)
    }

    /// Returns the feature tracks of `footage`, from the cache if they are there.
    func tracks(in footage: TrackedFootage, monitor: Monitor) throws -> FeatureTracks {
        let analysis = try cache.result(of: Reducing(footage: footage, folder: state.withLock { $0.cacheFolder }))
        return try cache.result(of: Tracking(footage: analysis, monitor: Unkeyed(value: monitor))).value
    }

    func isCached(_ request: Request) -> Bool {
        let step = Reducing(footage: request.footage, folder: state.withLock { $0.cacheFolder })
        return (try? cache.result(of: step))?.value.hasMotion(for: request.motion) ?? false
    }

    /// Starts `request` in the background, unless it has already been answered. Returns the latest answer for the same
    /// video, even if that answer was for another request, such as one with a different lens. An outdated answer is
    /// still far better than none while the new one is computed.
    func answer(to request: Request) -> Answer? {
        state.withLock { state in
            if state.answer?.request == request {
                state.wanted = nil
            } else {
                state.wanted = request
                if state.worker == nil {
                    state.progress = (VideoAnalysis.trackingTask, 0)
                    state.worker = Worker("picture") { self.serve() }
                }
            }
            return state.answer?.request.footage.video == request.footage.video ? state.answer : nil
        }
    }

    /// Cancels the background request. Returns the worker thread, if there is one, so that the caller can wait for it.
    @discardableResult
    func withdraw() -> Worker<Void>? {
        state.withLock { state in
            state.wanted = nil
            return state.worker
        }
    }

    private func serve() {
        func next() -> Request? {
            state.withLock { state in
                if state.wanted == nil { (state.worker, state.progress) = (nil, nil) }
                return state.wanted
            }
        }
        while let request = next() {
            // Tracking does not depend on the lens, so it is cancelled only when the footage is no longer requested.
            let tracking = Monitor(
                progress: { task, share in self.state.withLock { $0.progress = (task, share) } },
                isCancelled: { self.state.withLock { $0.wanted?.footage != request.footage } })
            var solving = tracking
            solving.isCancelled = { self.state.withLock { $0.wanted != request } }
            let motion = Result { try solve(request, tracking: tracking, solving: solving) }
            if case .failure(is Monitor.Cancelled) = motion { continue }
            state.withLock { state in
                state.answer = Answer(request: request, motion: motion)
                state.revision += 1
                if state.wanted == request { state.wanted = nil }
            }
        }
    }

    private func solve(_ request: Request, tracking: Monitor, solving: Monitor) throws -> Cached<CameraMotion> {
        let footage = try cache.result(
            of: Reducing(footage: request.footage, folder: state.withLock { $0.cacheFolder }))
        let tracks: @Sendable () throws -> FeatureTracks = { try self.tracks(in: request.footage, monitor: tracking) }
        return try cache.result(
            of: Solving(
                request: request, footage: footage, tracks: Unkeyed(value: tracks), monitor: Unkeyed(value: solving)))
    }
}

private struct Reducing: LoadingStep {
    let footage: TrackedFootage
    let folder: String

    func make() throws -> VideoAnalysis {
        guard let size = footage.trackedSize else {
            throw Failure(footage.video.files[0], "it is too small or too short to show how the camera turns")
        }
        let analysis = try VideoAnalysis(footage, trackedAt: size, cacheFolder: folder)
        // Check that the file has not changed, so that the cache key describes the same file that the frames come from.
        try footage.video.requireCurrent()
        return analysis
    }
}

private struct Tracking: LoadingStep {
    let footage: Cached<VideoAnalysis>
    let monitor: Unkeyed<Monitor>

    func make() throws -> FeatureTracks { try footage.value.tracks(monitor: monitor.value) }
}

private struct Solving: LoadingStep {
    let request: PictureWork.Request
    let footage: Cached<VideoAnalysis>
    /// Returns the footage's feature tracks. It is called only when the disk cache has no result for the request.
    let tracks: Unkeyed<@Sendable () throws -> FeatureTracks>
    let monitor: Unkeyed<Monitor>

    func make() throws -> CameraMotion {
        try footage.value.motion(for: request.motion, monitor: monitor.value, tracks: tracks.value)
    }
}
