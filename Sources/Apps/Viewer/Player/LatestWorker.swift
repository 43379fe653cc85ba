import Platform
import Support

/// Runs tasks on a background thread, one at a time. If several tasks are submitted while another is running, only the
/// most recent is run.
final class LatestWorker<Value: Sendable>: Sendable {
    typealias Work = @Sendable () throws -> Value

    private struct State {
        var waiting: Work?
        var isRunning = false
        var outcome: Result<Value, any Error>?
    }

    private let state = Locked(State())
    private let wake: @Sendable () -> Void

    /// `wake` is called from the worker's thread when there is an outcome to take.
    init(wake: @escaping @Sendable () -> Void) { self.wake = wake }

    /// Whether work is running, or its outcome has not been taken yet.
    var isBusy: Bool { state.withLock { $0.isRunning || $0.outcome != nil } }

    func submit(_ work: @escaping Work) {
        let wasRunning = state.withLock { state in
            state.waiting = work
            return exchange(&state.isRunning, with: true)
        }
        if !wasRunning { _ = Worker("latest") { self.run(self.state.withLock { $0.waiting.take() }) } }
    }

    func takeOutcome() -> Result<Value, any Error>? { state.withLock { $0.outcome.take() } }

    private func run(_ first: Work?) {
        var next = first
        while let work = next {
            let outcome = Result(catching: work)
            next = state.withLock { state in
                (state.outcome, state.isRunning) = (outcome, state.waiting != nil)
                return state.waiting.take()
            }
            wake()
        }
    }
}
