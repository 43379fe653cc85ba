import Support

/// One cacheable step of loading. A step's fields are its cache key. `make` can read only those fields, so every input
/// of a step is automatically part of the key.
protocol LoadingStep: Equatable, Sendable {
    associatedtype Value: Sendable
    associatedtype Problem: Error

    func make() throws(Problem) -> Value
    /// Whether a cached value is still valid. A step that discovers more files while it reads must check here that
    /// those files have not changed.
    func isCurrent(_ value: Value) -> Bool
}

extension LoadingStep {
    func isCurrent(_ value: Value) -> Bool { true }
}

/// The result of a loading step. Results are compared by identity, which is cheap. A later step can therefore have a
/// large result as a field, and its cache key is still quick to compare.
final class Cached<Value: Sendable>: Equatable, Sendable {
    let value: Value

    init(_ value: Value) { self.value = value }

    static func == (a: Cached, b: Cached) -> Bool { a === b }
}

/// Wraps a step's field to leave it out of the cache key. Use it for a value that cannot affect the result, such as a
/// progress monitor.
struct Unkeyed<Value: Sendable>: Equatable, Sendable {
    let value: Value

    static func == (a: Unkeyed, b: Unkeyed) -> Bool { true }
}

/// Keeps the latest result of each kind of step, so that changing a setting repeats only the steps that depend on it.
final class Cache: Sendable {
    private let slots = Locked<[String: any Sendable]>([:])

    /// Returns the step's cached result, or runs the step. To cache several steps of the same kind at once, such as one
    /// for each driver's log, give each a different `slot`.
    func result<Step: LoadingStep>(of step: Step, slot: String = "") throws(Step.Problem) -> Cached<Step.Value> {
        try result(for: step, slot: slot, isCurrent: step.isCurrent, make: step.make)
    }

    /// Returns the value that was last made for `key`, or makes it. Prefer a `LoadingStep`, because nothing here checks
    /// that the key holds all that `make` depends on.
    func result<Key: Equatable & Sendable, Value, Problem>(
        for key: Key, slot: String = "", isCurrent: (Value) -> Bool = { _ in true }, make: () throws(Problem) -> Value
    ) throws(Problem) -> Cached<Value> {
        let name = "\(Key.self) \(Value.self) \(slot)"
        if let (kept, result) = slots.withLock({ $0[name] }) as? (Key, Cached<Value>), kept == key,
            isCurrent(result.value)
        {
            return result
        }
        let result = Cached(try make())
        slots.withLock { $0[name] = (key, result) }
        return result
    }
}
