import CVision
import Foundation
import Platform
import Support

/// Tracks features in a video and solves the camera's motion. Both results are cached on disk.
package struct VideoAnalysis: Sendable {
    /// Opens the video at frame `first`, and returns a function that gives the next downscaled frame on each call.
    package typealias Frames = @Sendable (_ first: Int) -> () throws -> Tracker.Frame

    package static let trackingTask = "Analysing the picture"

    let times: [TimeSpan]
    /// The size of the downscaled frames.
    let size: PixelSize
    let cache: AnalysisCache
    /// The range of frames in each part of the video. Each part is tracked and cached separately, so that threads and
    /// processes can share the work, and so that an interrupted analysis can resume.
    let parts: [ClosedRange<Int>]
    private let fullFrameStride: Int
    private let frames: Frames

    /// There must be at least two frames. `partLength` is the length of a part, counting only the frames that are
    /// tracked in full. `keyframe` maps a frame to the nearest frame at or before it from which decoding can start.
    package init(
        times: [TimeSpan], size: PixelSize, cache: AnalysisCache, partLength: Int = 600,
        keyframe: (Int) -> Int = { $0 }, frames: @escaping Frames
    ) {
        (self.times, self.size, self.cache, self.frames) = (times, size, cache, frames)
        fullFrameStride = FeatureTracks.fullFrameStride(for: times)
        parts = FeatureTracks.parts(of: times, fullFrameStride: fullFrameStride, length: partLength, keyframe: keyframe)
    }

    /// Whether the camera's motion for this request is already in the cache.
    package func hasMotion(for request: CameraMotion.Request) -> Bool { Files.exists(cache.path(name(of: request))) }

    /// Returns the name of the cache file for a request. The name is a hash of the request's description. That
    /// description lists every field automatically, so a new field cannot be left out of the hash.
    private func name(of request: CameraMotion.Request) -> String {
        "motion-" + StableHash(Array("\(size) \(request)".utf8) + times.map(\.microseconds).rawBytes).hex
    }

    /// Returns the camera's motion. If the motion is not in the cache, this method calls `tracks` and solves the
    /// motion.
    package func motion(for request: CameraMotion.Request, monitor: Monitor, tracks: () throws -> FeatureTracks) throws
        -> CameraMotion
    {
        let name = name(of: request)
        func cached() -> CameraMotion? {
            cache.read(name).flatMap { CameraMotion(bytes: $0, request: request, times: times, trackedSize: size) }
        }
        if let motion = cached() { return motion }
        let tracks = try tracks()
        while true {
            if let lock = cache.lock(name) {
                if let motion = cached() { return motion }
                var renewing = monitor
                renewing.progress = { task, share in
                    lock.renew()
                    monitor.progress(task, share)
                }
                let motion = try CameraMotion(
                    tracks: tracks, times: times, request: request, monitor: renewing)
                try? cache.write(motion.bytes, as: name)
                cache.removeOldest()
                return motion
            }
            try monitor.checkCancelled()
            usleep(Self.pollMicroseconds)
        }
    }

    /// Tracks features through the whole video. The result does not depend on the number of cores or on which parts are
    /// cached.
    package func tracks(monitor: Monitor) throws -> FeatureTracks {
        let board = Locked(Board(waiting: Array(parts.indices), done: Array(repeating: nil, count: parts.count)))
        // Use about one worker for every two cores, because each worker's decoder has threads of its own. A machine
        // with two cores still gets two workers, because a single worker would leave the cores partly idle.
        let count = min(parts.count, (ProcessInfo.processInfo.activeProcessorCount + 2) / 2, 8)
        let workers = (0..<count).map { _ in
            Worker("picture") {
                do {
                    try work(on: board, monitor: monitor)
                } catch {
                    board.withLock { $0.error = $0.error ?? error }
                }
            }
        }
        for worker in workers { try worker.wait() }
        let (error, unwritten) = board.withLock { ($0.error, $0.unwritten) }
        if let error { throw error }
        if let failure = unwritten {
            monitor.note(.warning("the picture's analysis is not kept, and will be repeated: \(failure)"))
        }
        return board.withLock { state in
            var tracks = FeatureTracks(size: size, fullFrameStride: fullFrameStride)
            tracks.points.reserveCapacity(state.done.reduce(0) { $0 + ($1?.points.count ?? 0) })
            // Each part is freed as soon as it has been copied, so that a long video's tracks are not in memory twice.
            for (index, part) in parts.enumerated() {
                if let done = state.done[index].take() { tracks.append(done, from: part.lowerBound) }
            }
            return tracks
        }
    }

    /// How long to wait before checking again whether another process has finished a result, in microseconds.
    private static let pollMicroseconds: UInt32 = 50_000

    /// The state that the worker threads share.
    private struct Board {
        var waiting: [Int]
        var done: [FeatureTracks?]
        var framesDone = 0
        var error: (any Error)?
        var unwritten: Failure?
    }

    private func work(on board: Locked<Board>, monitor: Monitor) throws {
        func advance(by frames: Int) throws {
            let (done, error) = board.withLock { state in
                state.framesDone += frames
                return (state.framesDone, state.error)
            }
            if let error { throw error }
            try monitor.checkCancelled()
            monitor.progress(Self.trackingTask, Double(done) / Double(parts.reduce(0) { $0 + $1.count }))
        }
        while let index = board.withLock({ $0.waiting.isEmpty ? nil : $0.waiting.removeFirst() }) {
            let part = parts[index]
            let name = "\(size)-\(part.lowerBound)-\(part.upperBound)"
            let lock = cache.lock(name)
            let cached = cache.read(name).flatMap {
                FeatureTracks(bytes: $0, size: size, fullFrameStride: fullFrameStride, frameCount: part.count)
            }
            if let tracks = cached {
                board.withLock { $0.done[index] = tracks }
                try advance(by: part.count)
            } else if let lock {
                let (tracker, next) = (Tracker(size: size, fullFrameStride: fullFrameStride), frames(part.lowerBound))
                for frame in part {
                    try tracker.add(next(), at: times[frame], isLast: frame == times.count - 1)
                    // Renew the lock so that other processes know that this process is still working. Renewing it on
                    // every frame would waste time.
                    if frame % 16 == 0 { lock.renew() }
                    try advance(by: 1)
                }
                let tracks = tracker.tracks
                board.withLock { $0.done[index] = tracks }
                do {
                    try withExtendedLifetime(lock) { () throws(Failure) in try cache.write(tracks.bytes, as: name) }
                } catch {
                    board.withLock { $0.unwritten = error }
                }
            } else {
                board.withLock { $0.waiting.append(index) }
                try advance(by: 0)
                usleep(Self.pollMicroseconds)
            }
        }
    }
}
