import Support
import Video

extension Arguments {
    /// A picture's size, typed as `WxH`. Nil when the flag is absent.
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
}
