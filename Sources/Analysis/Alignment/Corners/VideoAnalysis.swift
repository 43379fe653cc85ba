import COpenCV
import Foundation
import Platform
import Support

/// A video as the analysis sees it, with the cache that spares doing anything twice.
package struct VideoAnalysis: Sendable {
    /// Gives a reader of reduced frames, in order from a frame on.
    package typealias Frames = @Sendable (_ first: Int) -> () throws -> GreyImage

    package static let trackingTask = "Analysing the picture"

    let times: [TimeSpan]
    /// The reduced frames'.
    let size: PixelSize
    let cache: AnalysisCache
    /// Each is tracked and cached by itself, so that cores and programs share the work, and an interrupted analysis
    /// goes on where it stopped. One ends on the frame that the next begins with.
    let parts: [ClosedRange<Int>]
    private let frames: Frames

    /// There must be two frames or more. `keyframe` gives the frame at or before one where decoding can start.
    package init(
        times: [TimeSpan], size: PixelSize, cache: AnalysisCache, partLength: Int = 600,
        keyframe: (Int) -> Int = { $0 }, frames: @escaping Frames
    ) {
        (self.times, self.size, self.cache, self.frames) = (times, size, cache, frames)
        var starts = [0]
        for frame in stride(from: partLength, to: times.count - partLength / 4, by: partLength) {
            let start = keyframe(frame)
            if start - starts[starts.count - 1] >= partLength / 2 { starts.append(start) }
        }
        parts = zip(starts, starts.dropFirst() + [times.count - 1]).map { $0...$1 }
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
            cache.read(name).flatMap { CameraMotion(bytes: $0, request: request, times: times) }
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
        let state = board.withLock { $0 }
        if let error = state.error { throw error }
        if let failure = state.unwritten {
            monitor.note(.warning("the picture's analysis is not kept, and will be repeated: \(failure)"))
        }
        return FeatureTracks(joining: state.done.compactMap { $0 }, size: size)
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
            monitor.progress(Self.trackingTask, Double(done) / Double(times.count + parts.count - 1))
        }
        while let index = board.withLock({ $0.waiting.isEmpty ? nil : $0.waiting.removeFirst() }) {
            let part = parts[index]
            let name = "\(size)-\(part.lowerBound)-\(part.upperBound)"
            let lock = cache.lock(name)
            if let tracks = cache.read(name).flatMap({ FeatureTracks(bytes: $0, size: size, frameCount: part.count) }) {
                board.withLock { $0.done[index] = tracks }
                try advance(by: part.count)
            } else if let lock {
                let (tracker, next) = (Tracker(size: size), frames(part.lowerBound))
                for frame in part {
                    try tracker.add(next())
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
