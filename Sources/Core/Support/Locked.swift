import Foundation

/// A value behind a lock, so that only one thread uses it at a time.
///
/// This does not use the standard `Mutex`, which passes from thread to thread inside the kernel. ThreadSanitizer cannot
/// see that, and would report a race whenever two threads contend for the mutex.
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
