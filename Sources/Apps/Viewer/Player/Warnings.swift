import Support

/// Collects warnings from other threads until the window can show them.
final class Warnings: Sendable {
    private let texts = Locked<[String]>([])

    func add(_ note: Note) {
        if note.level == .warning { texts.withLock { $0.append(note.text) } }
    }

    func take() -> [String] { texts.withLock { exchange(&$0, with: []) } }
}
