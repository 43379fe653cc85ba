import CVision
import Foundation
import Geometry
import Support
import TestSupport
import Testing

@testable import Alignment

struct TrackerTests {
    private func track(_ frames: [GreyImage], mask: GreyImage? = nil) throws -> FeatureTracks {
        let tracker = Tracker(size: Wall.size)
        for (index, frame) in frames.enumerated() {
            try tracker.add(.init(frame, mask: mask), at: .seconds(Double(index) / 10))
        }
        return tracker.tracks
    }

    /// How far each feature moved on its way into a frame, in pixels.
    private func moves(into frame: Int, of tracks: FeatureTracks) -> [Vector2] {
        tracks.points[tracks.starts[frame]..<tracks.starts[frame + 1]].filter { $0.previous != TrackedPointIsNew }.map {
            let before = tracks.points[tracks.starts[frame - 1] + Int($0.previous)]
            return Vector2(Double($0.x) - Double(before.x), Double($0.y) - Double(before.y)) / Double(TrackedPointSteps)
        }
    }

    @Test func followsAShiftThroughAChangeOfExposure() throws {
        let tracks = try track([
            Wall.frame(seed: 1, shift: 0), Wall.frame(seed: 1, shift: 2.3),
            Wall.frame(seed: 1, shift: 11.8, gain: 1.25),
        ])
        for (frame, shift) in [(1, 2.3), (2, 9.5)] {
            let errors = moves(into: frame, of: tracks).map { ($0 + Vector2(shift, 0)).length }
            #expect(errors.count > 80)
            #expect(try #require(errors.median) < 0.2)
        }
    }

    @Test func noCornerLiesInOrAgainstTheMask() throws {
        let mask = GreyImage(size: Wall.size, bytes: (0..<192 * 128).map { $0 % 192 < 80 ? 255 : 0 })
        let tracks = try track((0..<6).map { Wall.frame(seed: 1, shift: 5 * Double($0)) }, mask: mask)
        #expect(tracks.corners(inFrame: 5).count > 40)
        #expect((0..<6).flatMap(tracks.corners).allSatisfy { $0.x > 85 })
    }

    @Test func aCornerDoesNotDriftOverManyFrames() throws {
        let tracks = try track((0..<40).map { Wall.frame(seed: 1, shift: 0.37 * Double($0)) })
        var errors: [Double] = []
        for (last, point) in tracks.points[tracks.starts[39]...].enumerated() {
            var (frame, index) = (39, last)
            while case let previous = tracks.points[tracks.starts[frame] + index].previous,
                previous != TrackedPointIsNew
            {
                (frame, index) = (frame - 1, Int(previous))
            }
            if frame == 0 { errors.append(abs(tracks.corners(inFrame: 0)[index].x - Double(point.x) / 64 - 0.37 * 39)) }
        }
        #expect(errors.count > 40)
        #expect(try #require(errors.median) < 0.1)
    }

    @Test(arguments: [(0, 30, "192x68"), (40, 0, "112x128"), (0, 0, nil)])
    func barsAreFoundInPairs(side: Int, top: Int, expected: String?) {
        func frames(bottom: Int) -> [GreyImage] {
            (0..<4).map { seed in
                let bytes = Wall.frame(seed: UInt64(seed), shift: 0).bytes.enumerated().map { index, level in
                    (side..<192 - side).contains(index % 192) && (top..<128 - bottom).contains(index / 192) ? level : 16
                }
                return GreyImage(size: Wall.size, bytes: bytes)
            }
        }
        #expect(BlackBars(in: frames(bottom: top))?.picture(in: Wall.size).description == expected)
        // A night sky is black on one side only.
        if side == 0 { #expect(BlackBars(in: frames(bottom: 0)) == nil) }
    }

    @Test func aCutNoiseAndABlankFrameTellNoTurn() throws {
        var random = SeededRandom(seed: 5)
        func noise() -> GreyImage {
            GreyImage(size: Wall.size, bytes: (0..<192 * 128).map { _ in 20 + UInt8(random.next() % 24) })
        }
        let blank = GreyImage(size: Wall.size, bytes: Array(repeating: 16, count: 192 * 128))
        let frames = [
            Wall.frame(seed: 1, shift: 0), Wall.frame(seed: 1, shift: 2), Wall.frame(seed: 2, shift: 0),
            Wall.frame(seed: 2, shift: 2), blank, blank, noise(), noise(), Wall.frame(seed: 2, shift: 4),
        ]
        let motion = try CameraMotion(
            tracks: try track(frames), times: frames.indices.map { .seconds(Double($0) / 10) },
            request: .init(
                lens: Lens(fieldOfView: .degrees(20), width: 192, height: 128), size: Wall.size, travel: .sometimes))
        #expect(motion.turns.map { $0 != nil } == [false, true, false, true, false, false, false, false, false])
    }

    @Test(arguments: [
        (3840, 2160, "640x360"), (1080, 1920, "360x640"), (320, 240, "320x240"), (4000, 400, "1024x102"), (64, 36, nil),
    ])
    func framesAreReducedButNeverEnlarged(width: Int, height: Int, expected: String?) {
        #expect(FeatureTracks.reducedSize(of: PixelSize(width: width, height: height))?.description == expected)
    }
}
