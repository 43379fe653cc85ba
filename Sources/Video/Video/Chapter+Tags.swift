import Platform
import Support

extension Chapter {
    /// The tolerance, in seconds, for matching the time in a file's name to the file's creation time. It is needed
    /// because both times are rounded to whole seconds, and a camera takes a moment to start and to finish a file.
    private static let nameSlack = 3.0
    /// Every time zone's offset from UTC is a multiple of this many seconds.
    private static let zoneStep = 900.0

    /// Returns the container's tags, and works out whether the creation time marks the recording's start or its end.
    /// Phones and dashcams put the start time in the file's name, so the creation time is compared with that. The
    /// comparison works even if the two times are in different zones.
    func tags(size: PixelSize) -> VideoTags {
        var tags = VideoTags(metadata: metadata, size: size)
        guard tags.clock != .start, let created = tags.creationTime, let named = namedTime else { return tags }
        func isCreated(after seconds: Double) -> Bool {
            let lag = (created - named).seconds - seconds
            return abs(lag) < 15 * 3600 && abs(lag.remainder(dividingBy: Self.zoneStep)) <= Self.nameSlack
        }
        let (isStart, isEnd) = (isCreated(after: 0), isCreated(after: index.duration.seconds))
        // A clip of only a few seconds matches both the start and the end, so its `clock` is left unchanged.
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
