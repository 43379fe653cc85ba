/// A greyscale image with one byte for each pixel. Rows run from the top, with no padding between them.
package struct GreyImage: Equatable, Sendable {
    package let size: PixelSize
    package var bytes: [UInt8]

    package init(size: PixelSize, bytes: [UInt8]) {
        precondition(bytes.count == size.width * size.height)
        (self.size, self.bytes) = (size, bytes)
    }
}
