import Foundation
import Support

extension Worker {
    /// For work that has been told to stop, but may be in a call that cannot be interrupted, such as a name's look-up.
    package func wait(atMost span: TimeSpan) {
        let deadline = TimeSpan.uptime + span
        while result == nil, .uptime < deadline { Thread.sleep(forTimeInterval: 0.005) }
        if result != nil { _ = try? wait() }
    }
}
