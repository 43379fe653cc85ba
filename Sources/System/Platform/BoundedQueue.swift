import Foundation

/// A queue that passes values from one thread to another. The producer blocks while the queue is full.
package final class BoundedQueue<Element>: @unchecked Sendable {
    private let condition = NSCondition()
    private let capacity: Int
    private var elements: [Element] = []
    private var isClosed = false

    package init(capacity: Int) { self.capacity = capacity }

    package var count: Int { condition.withLock { elements.count } }

    /// Waits for room, and then adds the element. Returns false, without adding it, if the queue is closed.
    @discardableResult
    package func push(_ element: Element) -> Bool {
        condition.withLock {
            while elements.count >= capacity, !isClosed { condition.wait() }
            guard !isClosed else { return false }
            elements.append(element)
            condition.broadcast()
            return true
        }
    }

    /// Waits for a value. Nil when the queue is closed and drained.
    package func pop() -> Element? {
        condition.withLock {
            while elements.isEmpty, !isClosed { condition.wait() }
            guard !elements.isEmpty else { return nil }
            condition.broadcast()
            return elements.removeFirst()
        }
    }

    /// Closes the queue. Either thread may call this. Elements that are already in the queue can still be popped.
    package func close() {
        condition.withLock {
            isClosed = true
            condition.broadcast()
        }
    }
}
