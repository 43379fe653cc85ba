import Support

/// The callbacks through which a long task reports progress and learns that it should stop. They may be called from any
/// thread.
package struct Monitor: Sendable {
    /// Thrown by work that stopped because it was asked to.
    package struct Cancelled: Error {}

    /// Receives the task's name, such as `Exporting`, and the fraction that is done, from 0 to 1.
    package var progress: @Sendable (_ task: String, _ share: Double) -> Void
    package var note: @Sendable (Note) -> Void
    package var isCancelled: @Sendable () -> Bool
    /// A task calls this before it starts work that needs cleaning up, such as writing a file. From then on, the task
    /// must check `isCancelled` often. Until this is called, the program may cancel the task by simply exiting. So code
    /// that only loads data never needs to check `isCancelled`.
    package var requireOrderlyStop: @Sendable () -> Void = {}

    package init(
        progress: @escaping @Sendable (String, Double) -> Void = { _, _ in },
        note: @escaping @Sendable (Note) -> Void = { _ in },
        isCancelled: @escaping @Sendable () -> Bool = { false }
    ) {
        (self.progress, self.note, self.isCancelled) = (progress, note, isCancelled)
    }

    package func checkCancelled() throws(Cancelled) {
        if isCancelled() { throw Cancelled() }
    }
}
