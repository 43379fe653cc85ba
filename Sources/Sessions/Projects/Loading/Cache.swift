import Foundation
import Platform

/// Keeps the last result of each stage of loading, so that a changed setting repeats only the stages that it touches.
final class Cache: @unchecked Sendable {
    /// Equal identities mean equal results. A stage's own inputs include the identities of the stages before it.
    struct Identity: Hashable, @unchecked Sendable {
        private let parts: [AnyHashable?]

        init(_ parts: AnyHashable?...) { self.parts = parts }

        /// Files as they now are on disk.
        init(files: [String]) { parts = [files, files.map(Files.stamp)] }
    }

    private let lock = NSLock()
    private var slots: [String: (identity: Identity, value: any Sendable)] = [:]

    /// `isCurrent` can turn down a kept value for reasons that only the value knows.
    func value<Value: Sendable>(
        _ slot: String, _ identity: Identity, isCurrent: (Value) -> Bool = { _ in true }, make: () throws -> Value
    ) rethrows -> Value {
        if let kept = lock.withLock({ slots[slot] }), kept.identity == identity, let value = kept.value as? Value,
            isCurrent(value)
        {
            return value
        }
        let value = try make()
        lock.withLock { slots[slot] = (identity, value) }
        return value
    }
}
