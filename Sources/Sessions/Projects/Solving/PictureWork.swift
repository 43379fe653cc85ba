import Alignment
import Platform
import Support
import Video

/// Analyses footage for a loader: while the caller waits, or on a thread of its own for a window.
final class PictureWork: Sendable {
    struct Request: Equatable, Sendable {
        let footage: TrackedFootage
        let motion: CameraMotion.Request
    }

    /// A request that has been answered.
    struct Answer: Sendable {
        let request: Request
        let motion: Result<Cached<CameraMotion>, any Error>
    }

    struct State {
        var waits = true
        var cacheFolder = Paths.joined(Paths.cacheFolder, "picture")
        var progress: (task: String, share: Double)?
        /// Rises with each answer that is found in the background.
        var revision = 0
        fileprivate var answer: Answer?
        fileprivate var wanted: Request?
        fileprivate var worker: Worker<Void>?
    }

    let state = Locked(State())
    private let cache = Cache()

    /// Nil when the footage is too small or too short to follow.
    static func reducedSize(of video: VideoSource) -> PixelSize? {
        video.kind != .photograph && video.frameTimes.count > 1 ? FeatureTracks.reducedSize(of: video.size) : nil
    }

    /// Works on the caller's thread.
    func motion(for request: Request, monitor: Monitor) throws -> Cached<CameraMotion> {
        let answer = state.withLock { $0.answer }
        if let answer, answer.request == request, case .success(let motion) = answer.motion {
            return motion
        }
        return try solve(request, tracking: monitor, solving: monitor)
    }

    /// The corners that were followed through some footage. They come from the cache where it has them.
    func tracks(in footage: TrackedFootage, monitor: Monitor) throws -> FeatureTracks {
        let analysis = try cache.result(of: Reducing(footage: footage, folder: state.withLock { $0.cacheFolder }))
        return try cache.result(of: Tracking(footage: analysis, monitor: Unkeyed(value: monitor))).value
    }

    func isCached(_ request: Request) -> Bool {
        let step = Reducing(footage: request.footage, folder: state.withLock { $0.cacheFolder })
        return (try? cache.result(of: step))?.value.hasMotion(for: request.motion) ?? false
    }

    /// Starts on the request unless it is answered. Meanwhile an answer for the same video with another lens is still
    /// far better than none.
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

    /// Returns the thread that is stopping, if there is one.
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
            // Tracking does not depend on the lens, so only other footage stops it.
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
        // The cache's key must be that of the file whose frames are read.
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
    /// Gives the footage's tracks, which are needed only when the disk holds no answer.
    let tracks: Unkeyed<@Sendable () throws -> FeatureTracks>
    let monitor: Unkeyed<Monitor>

    func make() throws -> CameraMotion {
        try footage.value.motion(for: request.motion, monitor: monitor.value, tracks: tracks.value)
    }
}
