import Platform
import Support
import Synchronization

/// Long work on a thread of its own, which the window shows the progress of and can cancel.
final class Job<Value: Sendable> {
    private final class State: Sendable {
        let progress = Locked<(task: String?, share: Double)>((nil, 0))
        let isCancelled = Atomic(false)
        let outcome = Locked<Result<Value, any Error>?>(nil)
    }

    private let state = State()
    private let worker: Worker<Void>

    /// `wake` is called from the job's thread each time the progress gains a percent, and when the job ends.
    init(wake: @escaping @Sendable () -> Void, _ work: @escaping @Sendable (Monitor) throws -> Value) {
        let monitor = Monitor(
            progress: { [state] task, share in
                let before = state.progress.withLock { exchange(&$0, with: (task, share)) }.share
                if (before * 100).rounded() != (share * 100).rounded() { wake() }
            }, isCancelled: { [state] in state.isCancelled.load(ordering: .relaxed) })
        worker = Worker("job") { [state] in
            let outcome = Result { try work(monitor) }
            state.outcome.withLock { $0 = outcome }
            wake()
        }
    }

    /// The stage that the work has named, if any, and how much of it is done, from 0 to 1.
    var progress: (task: String?, share: Double) { state.progress.withLock { $0 } }
    /// The job's result, or nil while it is running.
    var outcome: Result<Value, any Error>? { state.outcome.withLock { $0 } }

    func cancel() { state.isCancelled.store(true, ordering: .relaxed) }

    /// Waits for the job to end, so that no file is left half written.
    func finish() { _ = try? worker.wait() }
}
