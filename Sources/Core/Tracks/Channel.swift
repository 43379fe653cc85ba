import Support

/// One named number that a log holds beside its positions, such as the engine's speed.
package struct Channel: Sendable {
    package let name: String
    /// As the log writes it. Empty when it names none.
    package let unit: String
    /// From the least value to the greatest.
    package let range: ClosedRange<Double>
    /// Whether it takes only a few whole values, as a gear does. Such a channel steps from each to the next.
    package let isDiscrete: Bool
    /// Added to the log's own times.
    package var offset = TimeSpan.zero
    private let times: [Instant]
    private let values: [Float]

    /// A channel has no value this long after a reading, unless another follows within it.
    private static let longestWait = TimeSpan.seconds(10)

    /// `times` are in order, with one of `values` each. NaN is no reading. Nil when there is none at all.
    package init?(name: String, unit: String, times: [Instant], values: [Float]) {
        let isFull = values.allSatisfy(\.isFinite)
        self.times = isFull ? times : zip(times, values).filter { $1.isFinite }.map(\.0)
        self.values = isFull ? values : values.filter(\.isFinite)
        guard let low = self.values.min(), let high = self.values.max() else { return nil }
        (self.name, self.unit, range) = (name, unit, Double(low)...Double(high))
        isDiscrete = high - low <= 10 && self.values.allSatisfy { $0 == $0.rounded() }
    }

    /// Straight between the readings on either side.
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
    /// What loggers call the channels that people ask for by a plain word.
    private static let synonyms = [
        "rpm": ["enginespeed", "revs"], "throttle": ["tps", "accelerator", "pedal"], "heartrate": ["hr"],
    ]

    /// The channels of this name, whatever its case and punctuation. Failing that, those with it as part of theirs.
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
