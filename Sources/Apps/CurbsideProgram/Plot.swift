import Foundation
import Planning
import Platform
import Renderer
import Support
import Video

/// Colours and helpers that are shared by the charts of `--plot`.
enum Plot {
    static let ink = Color(hex: 0x20242A)
    static let faint = Color(hex: 0xDDE1E6)

    /// Returns about five to twelve round values between `low` and `high`, for the ticks of an axis.
    static func ticks(from low: Double, to high: Double) -> [Double] {
        let decade = pow(10, log10((high - low) / 5).rounded(.down))
        let step = [5, 2, 1].map { $0 * decade }.first { (high - low) / $0 >= 5 } ?? decade
        return stride(from: (low / step).rounded(.up), through: high / step, by: 1).map { $0 * step }
    }

    static func save(_ shapes: (PixelSize) -> [FlatShape], size: PixelSize, to path: String) throws(Failure) {
        let picture = FlatPainter().picture(of: shapes(size), size: size)
        let bytes = Paths.suffix(of: path) == "png" ? try picture.png(keepsAlpha: false) : try picture.jpeg()
        try Files.writeAtomically(bytes, to: path)
        Terminal.say("Wrote \(path).")
    }
}

extension Arguments {
    /// Returns the path of the PNG or JPEG file that a flag names, or nil when the flag is absent.
    func picturePath(_ flag: Flag) throws(UsageError) -> String? {
        guard let path = value(flag) else { return nil }
        guard ["png", "jpg", "jpeg"].contains(Paths.suffix(of: path)) else {
            throw UsageError("\(flag.name) needs a name that ends in .png or .jpg")
        }
        return path
    }
}
