import Support

/// Why a reading was dropped instead of becoming one of the log's fixes.
enum DropReason: Int, CaseIterable {
    case void, zero, noPosition, noTime, repeated, outOfRange, badTime, damaged, badChecksum, yearsOff, otherTrack

    /// Whether the user is warned about readings dropped for this reason. Only reasons that never occur in a healthy
    /// log cause a warning.
    var deservesWarning: Bool { rawValue >= Self.outOfRange.rawValue || self == .noTime }

    /// The description that follows the number of dropped readings in a message, as in `3 with no GPS lock`.
    var phrase: String {
        switch self {
        case .void: "with no GPS lock"
        case .zero: "at 0, 0"
        case .noPosition: "with no position"
        case .noTime: "with no time"
        case .repeated: "with a repeated time"
        case .outOfRange: "with a latitude or longitude out of range"
        case .badTime: "with a time that cannot be read"
        case .damaged: "that cannot be read"
        case .badChecksum: "with a wrong checksum"
        case .yearsOff: "dated years from the rest"
        case .otherTrack: "of another track at the same time"
        }
    }
}

/// How many readings were dropped for each reason, with the first example of each.
struct DropTally {
    private var counts = [Int](repeating: 0, count: DropReason.allCases.count)
    private var examples: [DropReason: String] = [:]

    subscript(reason: DropReason) -> Int { counts[reason.rawValue] }

    mutating func add(_ reason: DropReason, count: Int = 1, example: @autoclosure () -> String? = nil) {
        if self[reason] == 0, count > 0 { examples[reason] = example() }
        counts[reason.rawValue] += count
    }

    /// A short phrase for each reason that occurred, such as `3 with no GPS lock`.
    var phrases: [String] { reasons.map { "\(self[$0]) \($0.phrase)" } }

    /// A longer phrase for each reason that occurred, such as `3 readings with no time (the first: line 7)`.
    var explanations: [String] { reasons.map(explanation) }

    var warnings: [Note] { reasons.filter(\.deservesWarning).map { .warning("dropped " + explanation($0)) } }

    private var reasons: [DropReason] { DropReason.allCases.filter { self[$0] > 0 } }

    private func explanation(_ reason: DropReason) -> String {
        let example = examples[reason].map { self[reason] == 1 ? " (\($0))" : " (the first: \($0))" } ?? ""
        return "\(self[reason].counted("reading")) \(reason.phrase)\(example)"
    }
}
