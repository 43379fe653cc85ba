import CFFmpeg
import Support

extension Encoding {
    /// Whether this encoding works on this machine, tested by encoding a small picture. FFmpeg lists hardware encoders
    /// even when their hardware is absent.
    package var works: Bool {
        let size = PixelSize(width: 256, height: 256)
        let shape = PictureShape(of: RawFrame(RGBAImage(size: size)), orientation: .upright)
        guard
            let encoder = try? VideoEncoder(
                shape: shape, size: nil, container: .mkv, encoding: self, timeBase: AVRational(num: 1, den: 30),
                frameRate: 30),
            let early = try? encoder.encode(ComposedPicture(overlay: [], as: encoder.format), at: .zero),
            let late = try? encoder.encode(nil, at: .zero)
        else { return false }
        return !(early + late).isEmpty
    }
}
