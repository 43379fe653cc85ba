import Foundation

/// A value that threads take turns at.
///
/// The standard `Mutex` is handed over inside the kernel, where ThreadSanitizer cannot see it, and so every contended use
/// of one reads as a race.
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
