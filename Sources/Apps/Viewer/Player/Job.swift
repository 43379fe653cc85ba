import Platform
import Support
import Synchronization

/// A long task that runs on its own thread. The window can show the task's progress and can cancel it.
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

    /// The name of the job's current stage, if it has one, and the fraction of that stage that is done, from 0 to 1.
    var progress: (task: String?, share: Double) { state.progress.withLock { $0 } }
    /// The job's result, or nil while it is running.
    var outcome: Result<Value, any Error>? { state.outcome.withLock { $0 } }

    func cancel() { state.isCancelled.store(true, ordering: .relaxed) }

    /// Waits for the job to end, so that no file is left half written.
    func finish() { _ = try? worker.wait() }
}
