import Support

/// Lowers the preview's resolution when the machine cannot keep up with playback, and raises it again when it can.
struct PreviewQuality {
    /// The possible sizes of the preview, as fractions of the full width and height.
    private static let levels = [1, 0.7, 0.5]
    /// The target rate, in pictures a second.
    private static let enough = 30.0
    private static let period = TimeSpan.seconds(1)

    private var level = 0
    private var count: (since: TimeSpan, pictures: Int)?
    private var goodPeriods = 0
    /// The number of consecutive periods in which playback must keep up before a larger size is tried. The number
    /// doubles each time the size is reduced, so that the size does not oscillate.
    private var patience = 2

    func size(forFull size: PixelSize) -> PixelSize {
        func side(_ length: Int) -> Int { max(Int(Double(length) * Self.levels[level]) & ~1, 2) }
        return PixelSize(width: side(size.width), height: side(size.height))
    }

    /// Discards the current measurement. Call it after a pause or a seek, whose delay does not reflect the machine's
    /// speed.
    mutating func interrupt() { count = nil }

    /// Records that a picture was shown. `rate` is the number of frames a second that playback requires.
    mutating func pictureShown(at now: TimeSpan, rate: Double) {
        guard let (since, before) = count else {
            count = (now, 0)
            return
        }
        count = (since, before + 1)
        guard now - since >= Self.period else { return }
        count = (now, 0)
        if Double(before + 1) / (now - since).seconds < 0.85 * min(rate, Self.enough) {
            if level + 1 < Self.levels.count { (level, patience) = (level + 1, min(patience * 2, 64)) }
            goodPeriods = 0
        } else if level > 0 {
            goodPeriods += 1
            if goodPeriods >= patience { (level, goodPeriods) = (level - 1, 0) }
        }
    }
}
