import CScenery
import Support

extension Grey {
    /// Without `bytes`, C is told only the size.
    init(_ size: PixelSize, bytes: UnsafePointer<UInt8>?) {
        self.init(width: Int32(size.width), height: Int32(size.height), bytes: bytes)
    }
}
