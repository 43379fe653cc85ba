import CSolver
import CVision
import Foundation
import Geometry
import Platform
import Support
import Synchronization
import TestSupport
import Testing

@testable import Alignment

/// The analysis in parts, and its cache.
final class VideoAnalysisTests: Sendable {
    /// A pan to the right of 2 pixels a frame.
    private static let frames = (0..<25).map { Wall.frame(seed: 1, shift: 2 * Double($0)) }
    /// Each of the two joins shares three frames.
    private static let wholePass = frames.count + 6

    private let scratch = Scratch()
    private let framesRead = Atomic(0)

    private func footage(
        _ name: String = "a.mp4", holding contents: String = "footage", cache: String = "cache", failingAt: Int? = nil
    ) throws -> VideoAnalysis {
        let cache = try AnalysisCache(videoFiles: [try scratch.write(name, contents)], folder: scratch.path(cache))
        let times = Self.frames.indices.map { TimeSpan.seconds(Double($0) / 10) }
        return VideoAnalysis(times: times, size: Wall.size, cache: cache, partLength: 8) { first in
            var next = first
            return {
                self.framesRead.add(1, ordering: .relaxed)
                defer { next += 1 }
                if next == failingAt { throw Failure("unreadable") }
                return Tracker.Frame(Self.frames[next])
            }
        }
    }

    private func motion(_ footage: VideoAnalysis, focal: Double = 2000, monitor: Monitor = Monitor()) throws
        -> CameraMotion
    {
        let lens = Lens(focal: Vector2(focal, focal), centre: Vector2(95.5, 63.5))
        return try footage.motion(for: .init(lens: lens, size: Wall.size, travel: .never), monitor: monitor) {
            try footage.tracks(monitor: monitor)
        }
    }

    private func takeFramesRead() -> Int { framesRead.exchange(0, ordering: .relaxed) }

    private func cachedFiles() throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: scratch.path("cache")).map { scratch.path("cache/\($0)") }
    }

    @Test func noStepIsLostWherePartsJoin() throws {
        #expect(try footage().parts == [0...10, 8...18, 16...24])
        let steps = try motion(footage()).turns
        #expect(steps.count == 25)
        for step in steps.dropFirst() {
            #expect(abs(try #require(step).y * 2000 - 2) < 0.1)
        }
    }

    @Test(arguments: [10.0, 60])
    func cornersLeadThroughEveryJoin(rate: Double) throws {
        let cache = try AnalysisCache(videoFiles: [], folder: scratch.path("cache"))
        let times = Self.frames.indices.map { TimeSpan.seconds(Double($0) / rate) }
        let analysis = VideoAnalysis(times: times, size: Wall.size, cache: cache, partLength: rate > 30 ? 4 : 8) {
            first in
            var next = first - 1
            return {
                next += 1
                return Tracker.Frame(Self.frames[next])
            }
        }
        let tracks = try analysis.tracks(monitor: Monitor())
        try #require(analysis.parts.count == 3 && tracks.frameCount == 25)
        for frame in 1..<25 {
            let last = (frame - 1) / tracks.fullFrameStride * tracks.fullFrameStride
            let moves = tracks.points[tracks.starts[frame]..<tracks.starts[frame + 1]].filter {
                $0.previous != TrackedPointIsNew
            }
            .map { tracks.corners(inFrame: last)[Int($0.previous)].x - Double($0.x) / 64 }
            #expect(moves.count > 15)
            #expect(moves.count { abs($0 - 2 * Double(frame - last)) > 0.5 } < 3)
        }
    }

    @Test func partsBeginAtKeyframes() throws {
        let cache = try AnalysisCache(videoFiles: [], folder: scratch.folder)
        func parts(every interval: Int) -> [ClosedRange<Int>] {
            let keyframe: @Sendable (Int) -> Int = { $0 / interval * interval }
            return VideoAnalysis(
                times: (0..<1900).map { .seconds(Double($0)) }, size: Wall.size,
                cache: cache, keyframe: keyframe
            ) { _ in { Tracker.Frame(Self.frames[0]) } }.parts
        }
        #expect(parts(every: 250) == [0...515, 500...1015, 1000...1899])
        #expect(parts(every: 5000) == [0...1899])
    }

    @Test func aCopyOrAnotherLensNeedsNoNewPass() throws {
        let first = try motion(footage())
        #expect(takeFramesRead() == Self.wholePass)
        #expect(try motion(footage("elsewhere/b.mov")).turns == first.turns)
        let longer = try motion(footage(), focal: 4000)
        #expect(abs(try #require(longer.turns[5]).y * 4000 - 2) < 0.1)
        #expect(takeFramesRead() == 0)
        _ = try motion(footage(holding: "fooTage"))
        #expect(takeFramesRead() == Self.wholePass)
    }

    @Test func theSolveComesBackFromTheCache() throws {
        let drive = SimulatedDrive(duration: 2)
        let motion = try drive.motion(drive.logs(), sought: .everything)
        let read = try #require(
            CameraMotion(
                bytes: motion.bytes, request: motion.request, times: motion.times, trackedSize: motion.trackedSize))
        #expect(motion.points.count > 3)
        #expect(read.bytes == motion.bytes)
        #expect(read.turns == motion.turns)
        #expect(
            CameraMotion(
                bytes: motion.bytes, request: motion.request, times: Array(repeating: .zero, count: 9000),
                trackedSize: motion.trackedSize)
                == nil)
    }

    @Test func shardsThatStartTogetherShareOnePass() throws {
        let shards = try (0..<3).map { _ in try footage() }
        let results = try shards.map { shard in Worker("shard") { try self.motion(shard) } }.map { try $0.wait().turns }
        #expect(takeFramesRead() == Self.wholePass)
        #expect(results.allSatisfy { $0 == results[0] })
        #expect(try cachedFiles().count == 4)
    }

    @Test func aSuspendedShardIsNotWaitedFor() throws {
        let cache = try footage().cache
        let held = try #require(cache.lock("part"))
        #expect(cache.lock("part") == nil)
        try FileManager.default.setAttributes(
            [.modificationDate: Date.now - 60], ofItemAtPath: cache.path("part") + ".lock")
        withExtendedLifetime(held) { #expect(cache.lock("part") != nil) }
    }

    @Test func anInterruptedAnalysisGoesOnWhereItStopped() throws {
        #expect(throws: Monitor.Cancelled.self) { try motion(footage(), monitor: Monitor(isCancelled: { true })) }
        #expect(throws: Failure("unreadable")) { try motion(footage(failingAt: 24)) }
        let finished = try cachedFiles().count
        _ = takeFramesRead()
        let resumed = try motion(footage())
        #expect(takeFramesRead() == Self.wholePass - 11 * finished)
        #expect(try resumed.turns == motion(footage(cache: "fresh")).turns)
    }

    @Test func aDamagedCacheIsOnlySlower() throws {
        let good = try motion(footage())
        let damages: [([UInt8]) -> [UInt8]] = [
            { _ in [] }, { Array($0.prefix(5)) }, { Array($0.dropLast(6)) }, { $0 + $0 },
            { $0.enumerated().map { $0 == 100 ? $1 ^ 1 : $1 } },
        ]
        for damage in damages {
            for path in try cachedFiles() {
                try Files.writeAtomically(damage(Files.read(path, limit: 1 << 20)), to: path)
            }
            _ = takeFramesRead()
            #expect(try motion(footage()).turns == good.turns)
            #expect(takeFramesRead() == Self.wholePass)
        }
    }

    @Test func tracksThatPointNowhereAreRefused() {
        var tracks = SimulatedDrive(duration: 0.4).tracks
        #expect(FeatureTracks(bytes: tracks.bytes, size: tracks.size, frameCount: 6)?.starts == tracks.starts)
        #expect(FeatureTracks(bytes: tracks.bytes, size: tracks.size, frameCount: 5) == nil)
        tracks.points[tracks.starts[2]].previous = 300
        #expect(FeatureTracks(bytes: tracks.bytes, size: tracks.size, frameCount: 6) == nil)
    }

    @Test func anUnwritableCacheIsOnlySlower() throws {
        try scratch.write("file", "in the way")
        let notes = Locked<[Note]>([])
        let monitor = Monitor(note: { note in notes.withLock { $0.append(note) } })
        #expect(try motion(footage(cache: "file/cache"), monitor: monitor).turns == motion(footage()).turns)
        #expect(notes.withLock { $0.map(\.level) } == [.warning])
    }

    @Test func aFullCacheLosesWhatWasUsedLongestAgo() throws {
        let caches = try ["a", "b", "c"].map { try footage($0, holding: $0).cache }
        for (age, cache) in caches.enumerated() {
            try cache.write([1, 2], as: "part")
            try FileManager.default.setAttributes(
                [.modificationDate: Date(timeIntervalSince1970: 1e9 + Double(age))], ofItemAtPath: cache.path("part"))
        }
        #expect(caches[0].read("part") == [1, 2])
        caches[2].removeOldest(keeping: 20)
        #expect(caches.map { Files.exists($0.path("part")) } == [true, false, true])
    }
}
