extension CameraRecord.Speed {
    /// The values of GoPro's `CMOD` tag for ordinary video, looping video and slow motion. All three are stored at real
    /// speed.
    private static let realTimeModes: Set<Double> = [12, 15, 27]
    /// The highest sensor rate that a time-lapse can have, in samples per second of video. A time-lapse has one motion
    /// sample for each frame, whereas ordinary video has 200 a second.
    private static let mostLapseSamples = 100.0

    /// Reads the speed from a GoPro's `RATE` tag, and returns nil for real speed. The tag is `15X` or `AUTO` for a
    /// TimeWarp, and `2_1SEC` for a time-lapse of 2 frames a second. An ordinary clip may still carry the tag of an
    /// earlier time-lapse, so the mode in `CMOD` is checked too. If there is no mode, a time-lapse is recognised by a
    /// low `sensorRate`, the number of motion samples per second of video.
    init?(goProHeader header: [GPMFItem], sensorRate: Double) {
        func find(_ key: StaticString, in items: [GPMFItem], depth: Int = 0) -> GPMFItem? {
            items.first { $0.key == key }
                ?? (depth < 2 ? items.lazy.compactMap { find(key, in: $0.children, depth: depth + 1) }.first : nil)
        }
        let mode = find("CMOD", in: header)?.numbers().first
        guard let text = find("RATE", in: header)?.text.uppercased(), mode.map(Self.realTimeModes.contains) != true
        else {
            return nil
        }
        let numbers = text.split { !$0.isNumber && $0 != "." }.compactMap { Double($0) }.filter {
            (0.1...3600).contains($0)
        }
        if text == "AUTO" {
            self = .varying
        } else if text.hasSuffix("X") || text.hasPrefix("X"), numbers.count == 1, numbers[0] > 1 {
            self = .times(numbers[0])
        } else if let unit = text.hasSuffix("SEC") ? 1.0 : text.hasSuffix("MIN") ? 60 : nil, let last = numbers.last,
            mode != nil || sensorRate <= Self.mostLapseSamples
        {
            self = .frameInterval(last * unit / (numbers.count > 1 ? numbers[0] : 1))
        } else {
            return nil
        }
    }
}
