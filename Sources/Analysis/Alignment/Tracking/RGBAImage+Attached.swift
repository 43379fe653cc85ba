import CVision
import Support

extension RGBAImage {
    /// Two frames whose levels differ by less than this on average were filmed while the camera stood.
    private static let leastChange = 3
    /// With fewer frames, the world's own edges seem to last.
    private static let fewestFrames = 6

    /// White where something is attached to the camera, by frames of one size that are spread over a video. Nil when
    /// nothing is, or too few frames were filmed on the move.
    package init?(attachedIn all: [GreyImage]) {
        let frames = zip(all, all.dropFirst()).filter { before, frame in
            // One pixel in 13 is enough to tell, and falls in every column in turn.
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
