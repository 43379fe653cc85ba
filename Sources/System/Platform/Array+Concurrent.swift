import Foundation
import Support

extension Array where Element: Sendable {
    /// Transforms the elements on all cores, and reports progress to `monitor` under the name `task`.
    package func concurrentMap<Result: Sendable>(
        task: String, monitor: Monitor, _ transform: @Sendable (Element) -> Result
    ) throws(Monitor.Cancelled) -> [Result] {
        let state = Locked((results: [Result?](repeating: nil, count: count), done: 0))
        DispatchQueue.concurrentPerform(iterations: count) { index in
            guard !monitor.isCancelled() else { return }
            let result = transform(self[index])
            let done = state.withLock {
                ($0.results[index], $0.done) = (result, $0.done + 1)
                return $0.done
            }
            monitor.progress(task, Double(done) / Double(count))
        }
        let results = state.withLock { $0.results.compactMap { $0 } }
        guard results.count == count else { throw Monitor.Cancelled() }
        return results
    }
}
