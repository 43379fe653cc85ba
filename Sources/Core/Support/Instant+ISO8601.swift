extension Instant {
    /// Reads `2024-05-01T12:00:00.5+02:00` strictly, as people write it in a scene or a tag. A space may stand for the
    /// `T`, the seconds may be left out, and no zone means UTC. Logs have a more forgiving reader of their own.
    package init?(iso8601 text: String) {
        var rest = Array(text.utf8)[...]
        func take(_ choices: String) -> UInt8? {
            guard let next = rest.first, choices.utf8.contains(next) else { return nil }
            return rest.removeFirst()
        }
        func digits(_ count: Int) -> Int? {
            let run = rest.prefix(count)
            guard run.count == count, run.allSatisfy({ (48...57).contains($0) }) else { return nil }
            rest = rest.dropFirst(count)
            return run.reduce(0) { $0 * 10 + Int($1 - 48) }
        }
        guard let year = digits(4), take("-") != nil, let month = digits(2), take("-") != nil, let day = digits(2),
            take("Tt ") != nil, let hour = digits(2), take(":") != nil, let minute = digits(2), hour < 24, minute < 60
        else { return nil }
        var seconds = Double(hour * 3600 + minute * 60)
        if take(":") != nil {
            guard let second = digits(2), second <= 60 else { return nil }
            seconds += Double(second)
            if take(".,") != nil {
                var weight = 0.1
                while let digit = digits(1) {
                    seconds += Double(digit) * weight
                    weight /= 10
                }
            }
        }
        if let sign = take("+-") {
            guard let hours = digits(2), hours < 24 else { return nil }
            _ = take(":")
            let minutes = digits(2) ?? 0
            guard minutes < 60 else { return nil }
            seconds -= Double(hours * 3600 + minutes * 60) * (sign == UInt8(ascii: "-") ? -1 : 1)
        } else {
            _ = take("Zz")
        }
        guard rest.isEmpty else { return nil }
        self.init(year: year, month: month, day: day, timeOfDay: .seconds(seconds))
    }
}
