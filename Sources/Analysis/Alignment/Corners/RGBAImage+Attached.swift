import COpenCV
import Support

extension RGBAImage {
    /// White where something rides along with the camera, by frames of one size that were taken on the move. Nil when
    /// nothing does, or there are too few frames to tell.
    package init?(attachedIn frames: [GreyImage]) {
        guard frames.count >= 6, let size = frames.first?.size else { return nil }
        var mask = [UInt8](repeating: 0, count: size.width * size.height)
        guard
            find_attached_region(
                frames.flatMap(\.bytes), Int32(frames.count), Int32(size.width), Int32(size.height), &mask)
        else { return nil }
        self.init(size: size, bytes: mask.flatMap { [$0, $0, $0, 255] })
    }
}
