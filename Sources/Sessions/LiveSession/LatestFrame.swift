import Foundation
import Support
import Video

/// The one frame between the capture and the drawing. A new one takes the old one's place, so none is ever queued.
final class LatestFrame: @unchecked Sendable {
    struct State {
        var frame: VideoFrame?
        /// When it came, and when the first did.
        var arrival = Instant.epoch
        var start: Instant?
        /// How many have come.
        var count = 0
        /// Why none come now.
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

    /// Waits until more than `count` frames have come, or for `span`.
    func next(after count: Int, within span: TimeSpan) -> State {
        condition.withLock {
            if state.count == count, span > .zero {
                _ = condition.wait(until: Date(timeIntervalSinceNow: span.seconds))
            }
            return state
        }
    }
}
