import Geometry
import Support

/// What a GoPro says of its lens and of what it did to the picture.
package struct GoProCamera: Equatable, Sendable {
    /// `HERO11 Black`.
    package private(set) var model: String?
    /// The lens mode: `Wide`, `Linear`, `SuperView`, `HyperView`, `Max SuperView`, `Narrow` or `Medium`.
    package private(set) var lensMode: String?
    /// Across the picture's diagonal.
    package private(set) var diagonalFieldOfView: Angle?
    /// The picture does not move as the camera's body does. Nil when the file does not say.
    package private(set) var isStabilised: Bool?
    /// `U` when the picture was stored as the camera stands upright; `D`, `L` or `R` when it was turned.
    private(set) var orientation: String?
    /// Whether the video's creation time is in UTC, as it is on cameras that name their zone.
    package private(set) var keepsUTC = false
    private var description = GoProLens()

    /// Whether the file describes its lens's curve, as newer cameras do.
    package var describesLens: Bool { description.isDescribed }

    /// The lens that the file describes, for upright pictures of this size. Nil when it describes none that is sound.
    package func lens(for size: PixelSize) -> Lens? { description.lens(for: size) }

    /// Takes the tags among `items`, at any depth.
    mutating func take(_ items: [GPMFItem], depth: Int = 0) {
        for item in items {
            switch item.key {
            case "DEVC", "STRM": if depth < 2 { take(item.children, depth: depth + 1) }
            case "MINF": model = item.text.printable
            case "DVNM":
                if model == nil, ["hero", "max", "fusion", "gopro"].contains(where: item.text.lowercased().contains) {
                    model = item.text.printable
                }
            case "VFOV": lensMode = Self.lensModes[item.text]
            case "ZFOV": diagonalFieldOfView = item.numbers().first.flatMap { $0 > 10 && $0 < 200 ? .degrees($0) : nil }
            case "OREN": orientation = item.text
            case "EISE": isStabilised = isStabilised ?? (item.text == "Y")
            // What was applied outranks what was enabled.
            case "EISA": isStabilised = !["N", "N/A", ""].contains(item.text)
            case "TZON": keepsUTC = true
            default: description.take(item)
            }
        }
    }

    /// One line for people, or nil when the file says nothing.
    package var summary: String? {
        let parts = [
            model, lensMode.map { $0 + " lens" },
            diagonalFieldOfView.map { $0.degrees.trimmed(places: 1) + "° across the diagonal" },
            isStabilised.map { $0 ? "stabilised" : "not stabilised" },
        ].compactMap(\.self)
        return parts.isEmpty ? nil : "Camera: " + parts.joined(separator: ", ")
    }

    private static let lensModes = [
        "W": "Wide", "L": "Linear", "S": "SuperView", "H": "HyperView", "X": "Max SuperView", "N": "Narrow",
        "M": "Medium",
    ]
}
