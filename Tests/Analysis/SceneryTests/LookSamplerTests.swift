import Scenery
import Support
import TestSupport
import Testing

struct LookSamplerTests {
    private static let snapshot = Snapshot(RGBAImage(size: Snapshot.size), at: .zero)

    /// The averages for these frames of footage with 30 a second, and the frames that were measured for them.
    private func observe(_ frames: [Int], color: (Int) -> Color) -> (all: [RecentLook], measured: [Int]) {
        var (sampler, measured) = (LookSampler(), [Int]())
        let all = frames.compactMap { frame -> RecentLook? in
            sampler.average(at: .seconds(Double(frame) / 30), until: .seconds(Double(frame + 1) / 30)) { time in
                measured.append(Int(time.seconds * 30))
                let seen = color(Int(time.seconds * 30))
                return LookSample(meanColor: seen, look: FootageLook(blur: seen.linear.y), snapshot: Self.snapshot)
            }
        }
        return (all, measured)
    }

    @Test func aCutChangesTheLookSmoothlyWithinASecond() throws {
        let levels = observe(Array(0..<90)) { $0 < 30 ? .black : .white }.all.map(\.look.blur)
        try #require(levels.count == 90)
        #expect(levels[29] == 0)
        #expect(levels[60] > 0.999)
        #expect(zip(levels, levels.dropFirst()).allSatisfy { (-1e-9..<0.08).contains($1 - $0) })
    }

    @Test func theColourIsRenewedFourTimesASecond() {
        let (all, measured) = observe(Array(0..<31)) { Color(hex: UInt32($0)) }
        let shown = all.map { $0.meanColor.bytes[2] }
        // The frames that are on screen at 0, 0.25, 0.5, 0.75 and 1 s.
        #expect(measured == [0, 7, 15, 22, 30])
        #expect(Set(shown) == [0, 7, 15, 22, 30])
        #expect(shown == shown.sorted())
    }

    @Test func framesInAnyOrderGetTheSameObservations() {
        func color(_ frame: Int) -> Color { Color(hex: UInt32(frame) * 0x010203) }
        var random = SeededRandom(seed: 1)
        let (inOrder, shuffled) = (observe(Array(0..<80), color: color).all, (0..<80).shuffled(using: &random))
        #expect(observe(shuffled, color: color).all == shuffled.map { inOrder[$0] })
        #expect(observe([79], color: color).measured == [52, 60, 67, 75])
    }
}
