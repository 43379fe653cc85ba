import Support

/// Why a message or its fix was not used. The raw value is printed after a count, as in `3 malformed`.
package enum DropCause: String, CaseIterable, Sendable {
    case malformed
    case oversized
    case flooding
    case unclaimed = "of someone else"
    case stale
    case early = "from the future"
    case outOfOrder = "out of order"
    case inaccurate
    case jump = "impossibly far"

    /// The warning that is shown the first time that a message is dropped for this cause.
    package var warning: String {
        switch self {
        case .malformed: "dropped a message that holds no readable position"
        case .oversized: "dropped an oversized message"
        case .flooding: "dropping messages that come faster than any receiver makes them"
        case .unclaimed:
            "dropped a fix of someone who is not in the scene; give each driver a [driver.NAME] with this feed"
        case .stale: "dropped a fix older than filter.age; if all are, check both clocks or raise that key"
        case .early: "dropped a fix dated in the future; check both clocks"
        case .outOfOrder: "dropped a fix that is no newer than the one before"
        case .inaccurate: "dropped a fix whose accuracy is negative or worse than filter.accuracy"
        case .jump: "dropped a fix that is impossibly far from the one before"
        }
    }
}

/// Counts how many of one feed's messages were used, and how many were dropped for each cause.
package struct Tally: Equatable, Sendable, CustomStringConvertible {
    package var used = 0
    package var dropped: [DropCause: Int] = [:]

    package init(used: Int = 0, dropped: [DropCause: Int] = [:]) { (self.used, self.dropped) = (used, dropped) }

    /// A summary such as `120 fixes; dropped 2 malformed, 1 stale`.
    package var description: String {
        let losses = DropCause.allCases.compactMap { kind in dropped[kind].map { "\($0) \(kind.rawValue)" } }
        return used.counted("fix", "fixes") + (losses.isEmpty ? "" : "; dropped " + losses.joined(separator: ", "))
    }
}
