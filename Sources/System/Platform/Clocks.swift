import Foundation
import Support

extension Instant {
    /// The current time on the system's clock. It can jump when the clock is adjusted.
    package static var now: Instant { Instant(sinceEpoch: read(CLOCK_REALTIME)) }
}

extension TimeSpan {
    /// The time on the monotonic clock, which never runs backward. Its zero is arbitrary.
    package static var uptime: TimeSpan { read(CLOCK_MONOTONIC) }
}

private func read(_ clock: clockid_t) -> TimeSpan {
    var time = timespec()
    clock_gettime(clock, &time)
    return TimeSpan(microseconds: Int64(time.tv_sec) * 1_000_000 + Int64(time.tv_nsec / 1000))
}
