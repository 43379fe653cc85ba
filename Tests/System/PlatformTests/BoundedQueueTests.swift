import Foundation
import Platform
import Support
import Testing

struct BoundedQueueTests {
    @Test func valuesCrossThreadsInOrder() throws {
        let queue = BoundedQueue<Int>(capacity: 2)
        let producer = Worker("producer") {
            for number in 0..<500 { queue.push(number) }
            queue.close()
        }
        #expect(Array(AnyIterator { queue.pop() }) == Array(0..<500))
        try producer.wait()
    }

    @Test func closingReleasesAProducerThatWaitsForRoom() throws {
        let queue = BoundedQueue<Int>(capacity: 1)
        queue.push(1)
        let producer = Worker("producer") { queue.push(2) }
        queue.close()
        #expect(try producer.wait() == false)
        #expect([queue.pop(), queue.pop()] == [1, nil])
    }

    /// Libraries keep state for each thread in this way, and exiting while they free it crashes.
    @Test func waitingOutlastsAThreadsOwnTidyingUp() throws {
        var key = pthread_key_t()
        pthread_key_create(&key) { pointer in
            usleep(50_000)
            pointer?.storeBytes(of: true, as: Bool.self)
        }
        defer { pthread_key_delete(key) }
        nonisolated(unsafe) let isTidy = UnsafeMutablePointer<Bool>.allocate(capacity: 1)
        defer { isTidy.deallocate() }
        isTidy.pointee = false
        _ = try Worker("untidy") { [key] in pthread_setspecific(key, isTidy) }.wait()
        #expect(isTidy.pointee)
    }

    @Test func aWorkersErrorReachesWhoeverWaits() {
        #expect(throws: Failure("broken")) { try Worker<Int>("failing") { throw Failure("broken") }.wait() }
    }
}
