import Platform
import Support

extension Chapter {
    /// The most, in seconds, that the time in a file's name and its creation time may differ and still count as the
    /// same moment. Both are rounded to whole seconds, and a camera takes a moment to start and to finish a file.
    private static let nameSlack = 3.0
    /// Every time zone's offset from UTC is a multiple of this many seconds.
    private static let zoneStep = 900.0

    /// The container's tags. Phones and dashcams name a file after the time at which it began. Comparing that time with
    /// the creation time shows whether the creation time marks the start or the end, even if their zones differ.
    func tags(size: PixelSize) -> VideoTags {
        var tags = VideoTags(metadata: metadata, size: size)
        guard tags.clock != .start, let created = tags.creationTime, let named = namedTime else { return tags }
        func isCreated(after seconds: Double) -> Bool {
            let lag = (created - named).seconds - seconds
            return abs(lag) < 15 * 3600 && abs(lag.remainder(dividingBy: Self.zoneStep)) <= Self.nameSlack
        }
        let (isStart, isEnd) = (isCreated(after: 0), isCreated(after: index.duration.seconds))
        // For a clip of only a few seconds, both tests pass and nothing is learned.
        if isStart != isEnd { tags.clock = isEnd ? .end : .unknown }
        return tags
    }

    /// The date and time in a name such as `PXL_20240518_120000123` or `2024_0518_140000_001F`, as if it were UTC.
    private var namedTime: Instant? {
        let groups = Paths.stem(of: path).split { !("0"..."9").contains($0) }
        for first in groups.indices where groups[first].hasPrefix("20") {
            let digits = groups[first...].joined().prefix(14).compactMap(\.wholeNumberValue)
            guard digits.count == 14 else { continue }
            let pairs = stride(from: 2, to: 14, by: 2).map { 10 * digits[$0] + digits[$0 + 1] }
            guard pairs[3] < 24, pairs[4] < 60, pairs[5] < 60 else { continue }
            let seconds: Int = pairs[3] * 3600 + pairs[4] * 60 + pairs[5]
            let clock = TimeSpan.seconds(Double(seconds))
            if let time = Instant(year: 2000 + pairs[0], month: pairs[1], day: pairs[2], timeOfDay: clock) {
                return time
            }
        }
        return nil
    }
}
