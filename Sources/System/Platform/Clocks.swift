import Foundation
import Support

extension Instant {
    /// The system's clock, which can jump.
    package static var now: Instant { Instant(sinceEpoch: read(CLOCK_REALTIME)) }
}

extension TimeSpan {
    /// A clock that only runs forward, from an arbitrary zero.
    package static var uptime: TimeSpan { read(CLOCK_MONOTONIC) }
}

private func read(_ clock: clockid_t) -> TimeSpan {
    var time = timespec()
    clock_gettime(clock, &time)
    return TimeSpan(microseconds: Int64(time.tv_sec) * 1_000_000 + Int64(time.tv_nsec / 1000))
}
