import CScenery
import Support

extension GreyImage? {
    /// Lends the pixels to C. With no image, only the size is lent.
    func withGrey<Result>(orSize fallback: PixelSize = PixelSize(width: 1, height: 1), _ body: (Grey) -> Result)
        -> Result
    {
        let size = self?.size ?? fallback
        return (self?.bytes ?? []).withUnsafeBufferPointer {
            body(Grey(width: Int32(size.width), height: Int32(size.height), bytes: $0.isEmpty ? nil : $0.baseAddress))
        }
    }
}
