import Support

/// A named quantity that a log records over time along with its positions, such as the engine's speed.
package struct Channel: Sendable {
    package let name: String
    /// The unit as the log writes it. Empty if the log gives no unit.
    package let unit: String
    /// The range from the channel's smallest value to its largest.
    package let range: ClosedRange<Double>
    /// Whether the channel has only a few integer values, as a gear does. Such a channel is not interpolated.
    package let isDiscrete: Bool
    /// The offset that is added to the log's times.
    package var offset = TimeSpan.zero
    private let times: [Instant]
    private let values: [Float]

    /// If two readings are farther apart in time than this, the channel has no value in the gap between them.
    private static let longestWait = TimeSpan.seconds(10)

    /// `times` must be in order, with one entry of `values` for each. NaN marks a missing reading. Returns nil if every
    /// reading is missing.
    package init?(name: String, unit: String, times: [Instant], values: [Float]) {
        let isFull = values.allSatisfy(\.isFinite)
        self.times = isFull ? times : zip(times, values).filter { $1.isFinite }.map(\.0)
        self.values = isFull ? values : values.filter(\.isFinite)
        guard let low = self.values.min(), let high = self.values.max() else { return nil }
        (self.name, self.unit, range) = (name, unit, Double(low)...Double(high))
        isDiscrete = high - low <= 10 && self.values.allSatisfy { $0 == $0.rounded() }
    }

    /// The value at an instant, interpolated linearly unless the channel is discrete. Nil in a gap or outside the log.
    package func value(at instant: Instant) -> Double? {
        let time = instant - offset
        let next = times.partitionPoint { $0 > time }
        guard next > 0 else { return times[0] - time < .seconds(1) ? Double(values[0]) : nil }
        let (last, since) = (Double(values[next - 1]), time - times[next - 1])
        guard next < times.count, times[next] - times[next - 1] <= Self.longestWait else {
            return since < .seconds(1) ? last : nil
        }
        let share = since.seconds / (times[next] - times[next - 1]).seconds
        return isDiscrete ? last : last.mixed(with: Double(values[next]), share)
    }

    /// The name, with the unit in brackets.
    package var title: String { unit.isEmpty ? name : "\(name) (\(unit))" }
}

extension [Channel] {
    /// For each common name that a user may type, the other names that loggers give that channel.
    private static let synonyms = [
        "rpm": ["enginespeed", "revs"], "throttle": ["tps", "accelerator", "pedal"], "heartrate": ["hr"],
    ]

    /// Finds the channel called `name`, ignoring case and punctuation. If there is no such channel, returns all the
    /// channels whose names contain `name`.
    package func matching(_ name: String) -> [Channel] {
        func plain(_ text: String) -> String { text.lowercased().filter { $0.isLetter || $0.isNumber } }
        if let same = first(where: { $0.name == name }) { return [same] }
        let words = [plain(name)] + (Self.synonyms[plain(name)] ?? [])
        for word in words where !word.isEmpty {
            if let same = first(where: { plain($0.name) == word || plain($0.title) == word }) { return [same] }
            let holders = filter { plain($0.name).contains(word) }
            if word.count > 2, !holders.isEmpty { return holders }
        }
        return []
    }
}
