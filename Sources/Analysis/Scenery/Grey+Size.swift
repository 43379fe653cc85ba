import CScenery
import Support

extension Grey {
    /// Describes a picture to C. When `bytes` is nil, only the size is passed.
    init(_ size: PixelSize, bytes: UnsafePointer<UInt8>?) {
        self.init(width: Int32(size.width), height: Int32(size.height), bytes: bytes)
    }
}
