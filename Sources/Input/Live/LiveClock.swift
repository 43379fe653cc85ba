import Platform
import Support

/// The wall-clock time for one live session. If the system clock jumps forward, as it does after the computer sleeps,
/// this clock jumps too. This clock never goes backwards.
package final class LiveClock: Sendable {
    /// The instant at which the uptime was zero.
    private let boot = Locked(Instant.now - TimeSpan.uptime)

    package init() {}

    package var now: Instant {
        boot.withLock { boot in
            let (system, uptime) = (Instant.now, TimeSpan.uptime)
            if system - uptime > boot + .seconds(0.5) { boot = system - uptime }
            return boot + uptime
        }
    }
}
