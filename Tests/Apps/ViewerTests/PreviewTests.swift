import Planning
import Projects
import SceneFile
import Support
import TestSupport
import Testing

@testable import Viewer

struct PreviewTests {
    private let scratch = Scratch()
    private let look = Preview.Look(revision: 0, size: PixelSize(width: 80, height: 44), isDraft: false)

    /// The frame's number, as its top left pixel tells it: luma 16 to 235 spans 0 to 255.
    private func number(in picture: Preview.Picture) -> Int {
        Int((Double(picture.image.bytes[1]) * 219 / 255 + 16 - 60).rounded())
    }

    @Test func everyStepAndSeekEndsOnItsOwnFrameAndPlayNeverGoesBack() throws {
        let project = try ProjectLoader().load(SceneDocument(path: try KerbScene.write(in: scratch)).settings())
        var request = Preview.Request(look: look, frame: 0, isPlaying: false, jumps: 0)
        let preview = Preview(project: project, request: request) {}
        defer { preview.stop() }
        var shown: [Preview.Picture] = []
        func arrives() -> Bool {
            eventually {
                if let picture = preview.update(request, project: project) { shown.append(picture) }
                return shown.last?.frame == request.frame
            }
        }

        // Across the keyframe at 30 both ways, far back, to both ends, and through a scrub that outruns the decoder.
        for path in [[0], [1], [29], [30], [31], [30], [29], [28], [79], [78], [55], [5], [70, 20, 58, 57, 25, 44]] {
            for frame in path {
                (request.frame, request.jumps) = (frame, request.jumps + 1)
                if let picture = preview.update(request, project: project) { shown.append(picture) }
            }
            try #require(arrives(), "frame \(request.frame)")
        }
        #expect(shown.map(number) == shown.map(\.frame))

        // The clock runs far ahead of the decoder, and a pause then lands exactly.
        shown = []
        for (frame, isPlaying) in [(45, true), (46, true), (79, true)] {
            (request.frame, request.isPlaying) = (frame, isPlaying)
            try #require(arrives(), "frame \(frame)")
        }
        #expect(shown.map(number) == shown.map(\.frame).sorted())
        (request.frame, request.isPlaying) = (62, false)
        #expect(arrives())
        #expect(shown.last.map(number) == 62)
    }

    @Test func thePreviewShrinksWhileFramesAreLostAndGrowsBack() {
        var (quality, now) = (PreviewQuality(), TimeSpan.zero)
        func width(afterSeconds seconds: Int, at rate: Int) -> Int {
            for _ in 0..<seconds * rate {
                now += .seconds(1 / Double(rate))
                quality.pictureShown(at: now, rate: 30)
            }
            return quality.size(forFull: PixelSize(width: 1000, height: 500)).width
        }
        #expect(width(afterSeconds: 5, at: 30) == 1000)
        #expect(width(afterSeconds: 5, at: 15) == 500)
        #expect(width(afterSeconds: 30, at: 30) == 1000)
    }
}
