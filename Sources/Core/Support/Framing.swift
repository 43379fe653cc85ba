/// The size and position of the footage within an output picture, which may have another aspect ratio.
package struct Framing: Equatable, Sendable {
    package enum Fit: String, CaseIterable, Sendable {
        case stretch, crop, pad
        /// A crop that moves with the car.
        case follow
    }

    /// The picture's size.
    package let size: PixelSize
    /// The size to which the whole footage is scaled. The scaled footage may extend beyond the picture, or be smaller
    /// and leave black bars.
    package let footage: PixelSize
    /// Where the footage's top left pixel lies in the picture.
    package var left: Int
    package var top: Int

    /// A framing in which the footage and the picture have the same size.
    package init(_ size: PixelSize) { self.init(size, in: size, fit: .stretch) }

    /// Centres footage of size `source` in a picture of size `size`. `fit` selects how the footage is scaled.
    package init(_ source: PixelSize, in size: PixelSize, fit: Fit) {
        let (across, down) = (Double(size.width) / Double(source.width), Double(size.height) / Double(source.height))
        let scale = fit == .pad ? min(across, down) : max(across, down)
        func scaled(_ side: Int) -> Int { (Double(side) * scale).integer(in: 1...1 << 30) }
        self.size = size
        let fitted = PixelSize(width: scaled(source.width), height: scaled(source.height))
        // A size such as 854x480 has the footage's own aspect ratio, except for rounding to even numbers. The footage
        // then fills the picture, instead of leaving a bar one pixel wide.
        let isSameShape = abs(fitted.width - size.width) <= 1 && abs(fitted.height - size.height) <= 1
        footage = fit == .stretch || isSameShape ? size : fitted
        (left, top) = ((size.width - footage.width) / 2, (size.height - footage.height) / 2)
    }

    /// Whether the footage fills the picture exactly, with no cropping and no bars.
    package var isWhole: Bool { footage == size }
}
