/// Why something could not be done. The message names the file or key, the cause and the way out.
package struct Failure: Error, Equatable, CustomStringConvertible {
    package let message: String

    package init(_ message: String) { self.message = message }

    /// `subject` is the file or key at fault. A URL given in its place loses its password.
    package init(_ subject: String, _ cause: String) { message = "\(subject.withoutSecrets): \(cause)" }

    package var description: String { message }
}
