import CVision
import Foundation
import Platform
import Support

/// A video as the analysis sees it, with the cache that spares doing anything twice.
package struct VideoAnalysis: Sendable {
    /// Gives a reader of reduced frames, in order from a frame on.
    package typealias Frames = @Sendable (_ first: Int) -> () throws -> Tracker.Frame

    package static let trackingTask = "Analysing the picture"

    let times: [TimeSpan]
    /// The reduced frames'.
    let size: PixelSize
    let cache: AnalysisCache
    /// The frames of each part. A part is tracked and cached by itself, so that cores and programs share the work, and an
    /// interrupted analysis goes on where it stopped.
    let parts: [ClosedRange<Int>]
    private let fullFrameStride: Int
    private let frames: Frames

    /// There must be two frames or more. `partLength` counts the frames that are tracked in full. `keyframe` gives the
    /// frame at or before one where decoding can start.
    package init(
        times: [TimeSpan], size: PixelSize, cache: AnalysisCache, partLength: Int = 600,
        keyframe: (Int) -> Int = { $0 }, frames: @escaping Frames
    ) {
        (self.times, self.size, self.cache, self.frames) = (times, size, cache, frames)
        fullFrameStride = FeatureTracks.fullFrameStride(for: times)
        parts = FeatureTracks.parts(of: times, fullFrameStride: fullFrameStride, length: partLength, keyframe: keyframe)
    }

    /// Whether the answer to a request is on disk already.
    package func hasMotion(for request: CameraMotion.Request) -> Bool { Files.exists(cache.path(name(of: request))) }

    /// The request's description names all its fields, so none can be left out of the key.
    private func name(of request: CameraMotion.Request) -> String {
        "motion-" + StableHash(Array("\(size) \(request)".utf8) + times.map(\.microseconds).rawBytes).hex
    }

    /// `tracks` is asked only when the cache holds no answer.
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

    /// The same on any number of cores, and whatever the cache holds.
    package func tracks(monitor: Monitor) throws -> FeatureTracks {
        let board = Locked(Board(waiting: Array(parts.indices), done: Array(repeating: nil, count: parts.count)))
        // Each part's decoder has threads of its own, but on two cores one tracker would still leave them idle.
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
            // Each part is let go as soon as it has been copied, so that a long video is not held twice.
            for (index, part) in parts.enumerated() {
                if let done = state.done[index].take() { tracks.append(done, from: part.lowerBound) }
            }
            return tracks
        }
    }

    private static let pollMicroseconds: UInt32 = 50_000

    /// What the workers share.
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
