import Platform

/// The error that this library throws when an operation fails or is cancelled.
public struct CurbsideError: Error, CustomStringConvertible {
    /// A message that names the file or key, the cause and the remedy. The wording may change between releases.
    public let description: String
    /// Whether the work stopped only because the caller asked it to.
    public let isCancellation: Bool

    static func wrapping<Value>(_ work: () throws -> Value) throws(CurbsideError) -> Value {
        do {
            return try work()
        } catch is Monitor.Cancelled {
            throw CurbsideError(description: "the work was cancelled", isCancellation: true)
        } catch {
            throw CurbsideError(description: "\(error)", isCancellation: false)
        }
    }
}
