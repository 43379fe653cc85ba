import COpenCV
import Foundation
import Geometry
import Support
import TestSupport
import Testing

@testable import Alignment

struct TrackerTests {
    private func track(_ frames: [GreyImage]) throws -> FeatureTracks {
        let tracker = Tracker(size: Wall.size)
        for frame in frames { try tracker.add(frame) }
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
