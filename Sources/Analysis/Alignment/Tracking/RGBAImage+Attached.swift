import CVision
import Support

extension RGBAImage {
    /// If two frames differ by fewer grey levels than this on average, the camera is taken to have been stationary.
    private static let leastChange = 3
    /// At least this many frames are needed. With fewer frames, an edge in the scenery could stay in one place by
    /// chance, and be mistaken for something attached to the camera.
    private static let fewestFrames = 6

    /// Makes a mask that is white where something is attached to the camera, from equally sized frames sampled across a
    /// video. Returns nil if nothing is attached, or if too few frames were filmed while moving.
    package init?(attachedIn all: [GreyImage]) {
        let frames = zip(all, all.dropFirst()).filter { before, frame in
            // Sampling every 13th pixel is enough, and a prime stride spreads the samples over the columns.
            let indices = stride(from: 0, to: frame.bytes.count, by: 13)
            let change = indices.reduce(0) { $0 + abs(Int(frame.bytes[$1]) - Int(before.bytes[$1])) }
            return change * 13 >= Self.leastChange * frame.bytes.count
        }.map(\.1)
        guard frames.count >= Self.fewestFrames, let size = frames.first?.size else { return nil }
        var mask = [UInt8](repeating: 0, count: size.width * size.height)
        guard
            find_attached_region(
                frames.flatMap(\.bytes), Int32(frames.count), Int32(size.width), Int32(size.height), &mask)
        else { return nil }
        self.init(size: size, bytes: mask.flatMap { [$0, $0, $0, 255] })
    }
}
