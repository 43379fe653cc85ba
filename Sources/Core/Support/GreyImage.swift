/// One byte a pixel, top row first, no padding.
package struct GreyImage: Equatable, Sendable {
    package let size: PixelSize
    package var bytes: [UInt8]

    package init(size: PixelSize, bytes: [UInt8]) {
        precondition(bytes.count == size.width * size.height)
        (self.size, self.bytes) = (size, bytes)
    }
}
