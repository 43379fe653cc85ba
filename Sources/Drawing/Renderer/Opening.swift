import CGraphics

/// The samples in which something may show.
struct Opening {
    /// Around them all.
    let rect: PixelRect
    private let buffer: (depths: [UInt32], rect: SampleRect, limit: UInt32)?

    init(allOf rect: PixelRect) { (self.rect, buffer) = (rect, nil) }

    /// Those of `read` that nothing drawn hides at `depth`, which runs from 0 to 1. Nil when all are hidden.
    init?(in read: PixelRect, depths: [UInt32], atDepth depth: Double) {
        // The buffer has 24 bits, so the limit is eased by two of its steps.
        let limit = UInt32((depth * Double(UInt32.max) - 512).integer(in: 0...Int(UInt32.max)))
        let open = boundOpenSamples(depths, SampleRect(read), limit)
        guard
            let rect = PixelRect(
                left: Int(open.left), top: Int(open.top), right: Int(open.right), bottom: Int(open.bottom))
        else { return nil }
        (self.rect, buffer) = (rect, (depths, SampleRect(read), limit))
    }

    /// As `tallyOpenSamples` gives it. Nil when the whole rectangle is open.
    func tally() -> [UInt32]? {
        guard let buffer else { return nil }
        var tally = [UInt32](repeating: 0, count: (rect.size.width + 1) * (rect.size.height + 1))
        tallyOpenSamples(buffer.depths, buffer.rect, buffer.limit, SampleRect(rect), &tally)
        return tally
    }
}

extension SampleRect {
    init(_ rect: PixelRect) {
        self.init(left: Int32(rect.left), top: Int32(rect.top), right: Int32(rect.right), bottom: Int32(rect.bottom))
    }
}
