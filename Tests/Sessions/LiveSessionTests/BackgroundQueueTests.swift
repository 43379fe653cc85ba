import Platform
import Support
import TestSupport
import Testing

@testable import LiveSession

struct BackgroundQueueTests {
    @Test func slowWorkDropsJobsAndFinishesThoseItTook() throws {
        let (gate, done) = (BoundedQueue<Bool>(capacity: 1), BoundedQueue<Int>(capacity: 100))
        let background = BackgroundQueue<Int>("test", capacity: 2) { next in
            _ = gate.pop()
            while let job = next() { done.push(job) }
            done.close()
        }
        #expect((0..<4).map { background.offer($0) } == [true, true, false, false])
        gate.close()
        try background.finish(with: 9)
        #expect(Array(AnyIterator(done.pop)) == [0, 1, 9])
    }

    @Test func itsFailureReachesItsOwner() {
        let background = BackgroundQueue<Int>("test", capacity: 2) { _ in throw Failure("the disk is full") }
        #expect(eventually { (try? background.check()) == nil })
        #expect(!background.offer(1))
    }
}

struct LatenciesTests {
    @Test func percentilesAreRoundedUp() {
        var latencies = Latencies()
        for step in 1...200 { latencies.add(.seconds(Double(step) / 2000 - 0.0001)) }
        #expect(latencies.percentile(0.5) == 50)
        #expect(latencies.percentile(0.95) == 95)
        latencies.add(.seconds(1e6))
        #expect(latencies.percentile(1) == 10_000)
    }
}
