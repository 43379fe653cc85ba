/// Something that the user should know, which does not stop the work.
package struct Note: Hashable, Sendable {
    package enum Level: String, Sendable {
        /// An assumption or a choice that was made.
        case note
        /// Something was dropped, or probably is not what the user meant.
        case warning
    }

    package let level: Level
    package let text: String

    package static func note(_ text: String) -> Note { Note(level: .note, text: text) }
    package static func warning(_ text: String) -> Note { Note(level: .warning, text: text) }

    /// The same note, prefixed with the file or key that it concerns.
    package func about(_ subject: String) -> Note { Note(level: level, text: "\(subject): \(text)") }
}
