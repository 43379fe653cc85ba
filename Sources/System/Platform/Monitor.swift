import Support

/// How long work reports to whoever started it, and learns that it should stop. It may be called from any thread.
package struct Monitor: Sendable {
    /// Thrown by work that stopped because it was asked to.
    package struct Cancelled: Error {}

    /// Takes what is being done, such as `Exporting`, and the share that is done, from 0 to 1.
    package var progress: @Sendable (_ task: String, _ share: Double) -> Void
    package var note: @Sendable (Note) -> Void
    package var isCancelled: @Sendable () -> Bool
    /// Work calls this before it starts what it would have to finish or tidy, such as a file. From then on it must look
    /// at `isCancelled` often. Until then its owner may simply end the program, so that loading need never look.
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
