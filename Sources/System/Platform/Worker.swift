import Foundation
import Support

/// Runs a task on its own thread. The caller can wait for the task's result or error.
package final class Worker<Value>: @unchecked Sendable {
    private let lock = NSLock()
    private var outcome: Result<Value, any Error>?
    /// The thread's handle. Nil once the thread has been joined.
    private let thread = Locked<pthread_t?>(nil)

    package init(_ name: String, _ work: @escaping @Sendable () throws -> Value) {
        let started = startThread {
            let result = Result(catching: work)
            self.lock.withLock { self.outcome = result }
        }
        thread.withLock { $0 = started }
        if started == nil {
            outcome = .failure(Failure("the system has no thread to spare for the task \(name.quoted)"))
        }
    }

    deinit { thread.withLock { if let running = $0 { pthread_detach(running) } } }

    /// The task's result or error. Nil while the task is still running.
    package var result: Result<Value, any Error>? { lock.withLock { outcome } }

    /// Waits until the thread has exited, and not only until the result is ready. Libraries such as EGL clean up when a
    /// thread exits, and crash if the program exits during that clean-up.
    package func wait() throws -> Value {
        thread.withLock { if let running = $0.take() { pthread_join(running, nil) } }
        guard let result else { throw Failure("a task was waited for by its own thread") }
        return try result.get()
    }

    /// Waits for a limited time. Use it for work that has been told to stop, but may be blocked in a call that cannot
    /// be interrupted, such as a DNS lookup.
    package func wait(atMost span: TimeSpan) {
        let deadline = TimeSpan.uptime + span
        while result == nil, .uptime < deadline { Thread.sleep(forTimeInterval: 0.005) }
        if result != nil { _ = try? wait() }
    }
}

private final class ThreadBody {
    let run: () -> Void

    init(_ run: @escaping () -> Void) { self.run = run }
}

/// Starts a POSIX thread, because Foundation's threads cannot be joined. Returns nil if the system refuses to create
/// it.
private func startThread(_ run: @escaping @Sendable () -> Void) -> pthread_t? {
    var (thread, attributes) = (pthread_t(), pthread_attr_t())
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, 8 << 20)
    let body = Unmanaged.passRetained(ThreadBody(run))
    let status = pthread_create(
        &thread, &attributes,
        { pointer in
            if let pointer { Unmanaged<ThreadBody>.fromOpaque(pointer).takeRetainedValue().run() }
            return nil
        }, body.toOpaque())
    if status != 0 { body.release() }
    return status == 0 ? thread : nil
}
