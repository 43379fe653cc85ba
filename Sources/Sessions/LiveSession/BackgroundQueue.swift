import Platform

/// Runs slow work, such as writing a file, on its own thread, so that the live picture never waits for that work.
final class BackgroundQueue<Job: Sendable>: Sendable {
    private let capacity: Int
    private let queue: BoundedQueue<Job>
    private let worker: Worker<Void>

    /// `work` runs on the new thread. It should call `next` for each job, until `next` returns nil.
    init(_ name: String, capacity: Int, work: @escaping @Sendable (_ next: () -> Job?) throws -> Void) {
        let queue = BoundedQueue<Job>(capacity: .max)
        (self.capacity, self.queue) = (capacity, queue)
        worker = Worker(name) {
            defer { queue.close() }
            try work { queue.pop() }
        }
    }

    deinit { queue.close() }

    /// Adds a job to the queue. Returns false, and drops the job, if the queue is full or closed.
    @discardableResult
    func offer(_ job: Job) -> Bool { queue.count < capacity && queue.push(job) }

    /// Throws the error that stopped the worker, if there was one.
    func check() throws { try worker.result?.get() }

    /// Adds the job `last`, even if the queue is full, and then waits for all queued jobs to finish.
    func finish(with last: Job? = nil) throws {
        if let last { queue.push(last) }
        queue.close()
        try worker.wait()
    }
}
