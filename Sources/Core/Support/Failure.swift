/// Why something could not be done. The message names the file or key, the cause, and what the user can do about it.
package struct Failure: Error, Equatable, CustomStringConvertible {
    package let message: String

    package init(_ message: String) { self.message = message }

    /// `subject` is the file, key or URL at fault. Secrets such as a password are removed from a URL.
    package init(_ subject: String, _ cause: String) { message = "\(subject.withoutSecrets): \(cause)" }

    package var description: String { message }
}
