import Platform
import Synchronization

/// Slow work on a thread of its own, such as writing a file, that the live picture never waits for.
final class BackgroundQueue<Job: Sendable>: Sendable {
    private final class Count: Sendable {
        let waiting = Atomic(0)
    }

    private let capacity: Int
    private let queue: BoundedQueue<Job>
    private let count = Count()
    private let worker: Worker<Void>

    /// `work` takes jobs from `next` until it gives nil.
    init(_ name: String, capacity: Int, work: @escaping @Sendable (_ next: () -> Job?) throws -> Void) {
        let (queue, count) = (BoundedQueue<Job>(capacity: .max), count)
        (self.capacity, self.queue) = (capacity, queue)
        worker = Worker(name) {
            defer { queue.close() }
            try work {
                let job = queue.pop()
                count.waiting.subtract(1, ordering: .relaxed)
                return job
            }
        }
    }

    deinit { queue.close() }

    /// False when too many are waiting, and the job was dropped.
    @discardableResult
    func offer(_ job: Job) -> Bool {
        guard count.waiting.load(ordering: .relaxed) < capacity else { return false }
        count.waiting.add(1, ordering: .relaxed)
        return queue.push(job)
    }

    /// Throws what has ended the work, if anything has.
    func check() throws { try worker.result?.get() }

    /// Waits for the jobs that were taken, and for `last`.
    func finish(with last: Job? = nil) throws {
        if let last { queue.push(last) }
        queue.close()
        try worker.wait()
    }
}
