import Support
import Tracks

/// A receiver tells one fix in several messages, and does not mark the last. This passes a fix on as soon as it has
/// the fields that the one before ended up with, rather than a whole second later, when the next begins.
struct FixAssembler {
    private var held: ReceivedFix?
    private var latest: Fix?
    /// Nil until one fix has been seen to its end.
    private var usualFields: Set<String>?

    /// When to stop waiting for more of the held fix. At 4800 baud a second's sentences take most of that second.
    var deadline: Instant? { held.map { $0.arrival + .seconds(usualFields == nil ? 0.05 : 0.7) } }

    /// Returns the fixes that are complete.
    mutating func add(_ report: ReceivedFix) -> [ReceivedFix] {
        var complete: [ReceivedFix] = []
        let isNew = report.fix.time != latest?.time
        if isNew {
            complete = flush()
            usualFields = latest.map(Self.fields)
        }
        latest = report.fix
        guard isNew || held != nil else { return complete }
        if held?.fix != report.fix { held = report }
        return complete + (usualFields?.isSubset(of: Self.fields(of: report.fix)) == true ? flush() : [])
    }

    mutating func flush() -> [ReceivedFix] { held.take().map { [$0] } ?? [] }

    /// The course comes with the speed, but is left out at rest.
    private static func fields(of fix: Fix) -> Set<String> { Set(fix.details.map(\.name)).subtracting(["course"]) }
}
