import Support
import Tracks

/// Decides when a fix is complete. A receiver sends one fix in several messages, and does not mark the last one.
/// Waiting for the next fix to begin could add a second of delay. So a fix counts as complete as soon as it has all the
/// fields that the previous fix had.
struct FixAssembler {
    private var held: ReceivedFix?
    private var latest: Fix?
    /// The fields that the previous fix had. Nil until the second fix begins.
    private var usualFields: Set<String>?

    /// The time at which to stop waiting for the rest of the incomplete fix. At 4800 baud, one fix's sentences take
    /// most of a second to arrive.
    var deadline: Instant? { held.map { $0.arrival + .seconds(usualFields == nil ? 0.05 : 0.7) } }

    /// Adds the latest fields of a fix, and returns any fixes that are now complete.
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

    /// The names of a fix's optional fields. The course is not counted, because receivers omit it when stationary.
    private static func fields(of fix: Fix) -> Set<String> { Set(fix.details.map(\.name)).subtracting(["course"]) }
}
