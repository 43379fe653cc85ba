import Support
import Video

extension Arguments {
    /// Parses a flag's value as a picture size, `WxH`. Returns nil when the flag is absent.
    func size(_ flag: Flag) throws(UsageError) -> PixelSize? {
        guard let text = value(flag) else { return nil }
        let sides = text.split(omittingEmptySubsequences: false, whereSeparator: "xX×".contains).map { Int($0) ?? 0 }
        guard sides.count == 2, sides.allSatisfy((16...PictureLimits.side).contains) else {
            throw UsageError(
                "\(flag.name) takes a width and a height from 16 to \(PictureLimits.side), such as 1280x720, "
                    + "not \(text.quoted)")
        }
        return PixelSize(width: sides[0], height: sides[1])
    }

    /// Parses a flag's value as the name of one of `fits`. Returns nil when the flag is absent.
    func fit(_ flag: Flag, from fits: [Framing.Fit]) throws(UsageError) -> Framing.Fit? {
        guard let text = value(flag) else { return nil }
        guard let fit = fits.first(where: { $0.rawValue == text.lowercased() }) else {
            let names = fits.map(\.rawValue).joined(separator: ", ")
            throw UsageError("\(flag.name) takes one of \(names), not \(text.quoted)")
        }
        return fit
    }

    /// Parses a flag's value as seconds, optionally preceded by minutes and hours: `90`, `1:30` or `1:02:03.5`.
    func time(_ flag: Flag) throws(UsageError) -> TimeSpan? {
        guard let text = value(flag) else { return nil }
        let fields = text.split(separator: ":", omittingEmptySubsequences: false).map { Double($0) ?? .nan }
        guard fields.count <= 3, fields.allSatisfy((0..<1e8).contains), fields.dropFirst().allSatisfy({ $0 < 60 })
        else {
            throw UsageError("\(flag.name) takes seconds from 0, such as 12.5 or 1:30, not \(text.quoted)")
        }
        return .seconds(fields.reduce(0) { $0 * 60 + $1 })
    }
}
