import Foundation
import Support
import Testing

@testable import Detection

/// A patterned object moves over a plain picture of 200×100 pixels, in frames that are a tenth of a second apart.
struct BoxLinkerTests {
    private let size = PixelSize(width: 200, height: 100)

    private func frames(_ numbers: ClosedRange<Int>, _ object: (Int) -> Edges?) -> [BoxLinker.Frame] {
        numbers.map { number in
            var bytes = [UInt8](repeating: 128, count: 200 * 100)
            if let box = object(number) {
                let shown = box.clipped(to: Edges(size))
                for y in Int(shown.y)..<Int(shown.w) {
                    for x in Int(shown.x)..<Int(shown.z) {
                        let (u, v) = ((Double(x) + 0.5 - box.x) / box.width, (Double(y) + 0.5 - box.y) / box.height)
                        bytes[y * 200 + x] = UInt8(128 + 60 * sin(19 * u + 5 * v * v) + 60 * sin(13 * v - 7 * u * u))
                    }
                }
            }
            return BoxLinker.Frame(
                index: number, time: .seconds(Double(number) / 10), image: GreyImage(size: size, bytes: bytes))
        }
    }

    private func found(_ edges: Edges, score: Double = 0.99) -> [FoundBox] {
        let box = Detector.Box(edges: edges / Edges(size).sizes, score: score, kind: 3)
        return [FoundBox(box, in: Edges(size))].compactMap { $0 }
    }

    private func worstError(of rows: [BoxLinker.Row], from object: (Int) -> Edges) -> Double {
        rows.map { ($0.edges - object($0.frame).clipped(to: Edges(size))).magnitudes.max() }.max() ?? .infinity
    }

    @Test func aCarThatEntersAndGrowsGetsItsOwnEdgeOnceThatIsInThePicture() {
        func car(_ frame: Int) -> Edges { Edges(-18, 30, 42, 66) + Edges(6, -1, 9, 1) * Double(frame) }
        var linker = BoxLinker(first: found(car(0)))
        let rows = linker.advance(through: frames(0...8, car), to: found(car(8)))
        #expect(rows.map(\.frame) == Array(0..<8) && worstError(of: rows, from: car) < 1.5)
    }

    @Test func aCarThatTheDetectorMissesIsFollowedOnlyBrieflyAndKeepsItsNumber() {
        func car(_ frame: Int) -> Edges { Edges(20, 30, 80, 70) + Edges(4, 0, 4, 0) * Double(frame) }
        var linker = BoxLinker(first: found(car(0)))
        var rows = linker.advance(through: frames(0...8, car), to: [])
        rows += linker.advance(through: frames(8...16, car), to: found(car(16)))
        rows += linker.finish(at: 16)
        #expect(rows.map(\.frame) == [0, 1, 2, 3, 4, 12, 13, 14, 15, 16] && rows.allSatisfy { $0.id == 1 })
        #expect(worstError(of: rows, from: car) < 1)
    }

    @Test func aCarThatLeavesThePictureIsFollowedAllTheWayOut() {
        func car(_ frame: Int) -> Edges { Edges(110, 30, 190, 70) + Edges(8, 0, 8, 0) * Double(frame) }
        var linker = BoxLinker(first: found(car(0)))
        let rows = linker.advance(through: frames(0...8, car), to: [])
        #expect(rows.count == 8 && worstError(of: rows, from: car) < 1.5)
    }

    @Test func aBoxEndsWithItsCarAndAnotherCarGetsAnotherNumber() {
        let (one, other) = (Edges(20, 30, 80, 70), Edges(120, 30, 180, 70))
        var linker = BoxLinker(first: found(one))
        let rows = linker.advance(through: frames(0...8) { $0 < 2 ? one : $0 > 6 ? other : nil }, to: found(other))
        #expect(rows.map { [$0.frame, $0.id] } == [[0, 1], [1, 1], [7, 2]])
    }

    @Test func aDoubtfulBoxCountsOnlyIfItIsFoundTwice() {
        let car = Edges(20, 30, 80, 70)
        let (still, doubtful) = (frames(0...2) { _ in car }, found(car, score: 0.6))
        var (once, twice) = (BoxLinker(first: doubtful), BoxLinker(first: doubtful))
        #expect(once.advance(through: still, to: []).count == 0)
        #expect(twice.advance(through: still, to: doubtful).count == 2)
    }

    @Test(arguments: [1, 10, 23.976, 30, 59.94, 240])
    func theWorkDoesNotGrowWithTheFrameRate(rate: Double) {
        let count = Int(60 * rate)
        let groups = Schedule.groups(frameTimes: (0..<count).map { .seconds(Double($0) / rate) })
        let frames = groups.flatMap { $0 }
        #expect((60...77).contains(groups.count) && abs(frames.count - min(count, 601)) <= 1)
        #expect(frames == Set(frames).sorted() && frames.first == 0 && frames.last == count - 1)
    }
}
