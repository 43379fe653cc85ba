import Foundation

/// A value behind a lock, so that only one thread uses it at a time.
///
/// This class avoids the standard `Mutex`, because the kernel hands that lock from one thread to the next.
/// ThreadSanitizer cannot see the handover, and would report a race whenever two threads contend for the lock.
package final class Locked<Value>: @unchecked Sendable {
    private let lock = NSLock()
    private var value: Value

    package init(_ value: Value) { self.value = value }

    package func withLock<Result, Problem>(_ work: (inout Value) throws(Problem) -> Result) throws(Problem) -> Result {
        lock.lock()
        defer { lock.unlock() }
        return try work(&value)
    }
}
