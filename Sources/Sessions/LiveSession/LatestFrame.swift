import Foundation
import Support
import Video

/// Passes the newest frame from the capture thread to the drawing thread. Each new frame replaces the previous one, so
/// frames never queue up.
final class LatestFrame: @unchecked Sendable {
    struct State {
        var frame: VideoFrame?
        /// `arrival` is when the newest frame arrived, and `start` is when the first frame arrived.
        var arrival = Instant.epoch
        var start: Instant?
        /// The number of frames that have arrived.
        var count = 0
        /// The reason why frames have stopped arriving, or nil if they have not stopped.
        var loss: String?
        var failure: Failure?
    }

    private let condition = NSCondition()
    private var state = State()

    func change<Value>(_ body: (inout State) -> Value) -> Value {
        condition.withLock {
            condition.broadcast()
            return body(&state)
        }
    }

    /// Returns the current state. `count` is the number of frames that the caller has already seen. If there is no
    /// newer frame, this method first waits up to `span` for the state to change.
    func next(after count: Int, within span: TimeSpan) -> State {
        condition.withLock {
            if state.count == count, span > .zero {
                _ = condition.wait(until: Date(timeIntervalSinceNow: span.seconds))
            }
            return state
        }
    }
}
