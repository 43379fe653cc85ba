import Support

/// One step of loading. Its fields are all that `make` can read, and they are its key in the cache too. So whatever a
/// step comes to depend on is part of its key, with no list to keep.
protocol LoadingStep: Equatable, Sendable {
    associatedtype Value: Sendable
    associatedtype Problem: Error

    func make() throws(Problem) -> Value
    /// Whether a kept value still holds. A step that finds further files as it reads must look at those.
    func isCurrent(_ value: Value) -> Bool
}

extension LoadingStep {
    func isCurrent(_ value: Value) -> Bool { true }
}

/// A step's result. It equals only itself, so a later step can have it as a field at no cost.
final class Cached<Value: Sendable>: Equatable, Sendable {
    let value: Value

    init(_ value: Value) { self.value = value }

    static func == (a: Cached, b: Cached) -> Bool { a === b }
}

/// A step's field that cannot change its result, such as where progress is reported.
struct Unkeyed<Value: Sendable>: Equatable, Sendable {
    let value: Value

    static func == (a: Unkeyed, b: Unkeyed) -> Bool { true }
}

/// Keeps the last result of each kind of step, so that a changed setting repeats only the steps that it touches.
final class Cache: Sendable {
    private let slots = Locked<[String: any Sendable]>([:])

    /// Steps of one kind that are wanted side by side, as each driver's log is, need a `slot` each.
    func result<Step: LoadingStep>(of step: Step, slot: String = "") throws(Step.Problem) -> Cached<Step.Value> {
        let name = "\(Step.self) \(slot)"
        if let (kept, result) = slots.withLock({ $0[name] }) as? (Step, Cached<Step.Value>), kept == step,
            step.isCurrent(result.value)
        {
            return result
        }
        let result = Cached(try step.make())
        slots.withLock { $0[name] = (step, result) }
        return result
    }
}
