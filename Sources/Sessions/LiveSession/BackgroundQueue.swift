import Platform

/// Slow work on a thread of its own, such as writing a file, that the live picture never waits for.
final class BackgroundQueue<Job: Sendable>: Sendable {
    private let capacity: Int
    private let queue: BoundedQueue<Job>
    private let worker: Worker<Void>

    /// `work` takes jobs from `next` until it gives nil.
    init(_ name: String, capacity: Int, work: @escaping @Sendable (_ next: () -> Job?) throws -> Void) {
        let queue = BoundedQueue<Job>(capacity: .max)
        (self.capacity, self.queue) = (capacity, queue)
        worker = Worker(name) {
            defer { queue.close() }
            try work { queue.pop() }
        }
    }

    deinit { queue.close() }

    /// False when too many are waiting, and the job was dropped.
    @discardableResult
    func offer(_ job: Job) -> Bool { queue.count < capacity && queue.push(job) }

    /// Throws what has ended the work, if anything has.
    func check() throws { try worker.result?.get() }

    /// Waits for the jobs that were taken, and for `last`.
    func finish(with last: Job? = nil) throws {
        if let last { queue.push(last) }
        queue.close()
        try worker.wait()
    }
}
