import CVision
import Support

/// Follows what is inside a box through a few frames, by optical flow.
package final class BoxFollower {
    private let handle: OpaquePointer?
    private let count: Int

    /// There must be at least one frame, and all must have the same size.
    package init(frames: [GreyImage]) {
        let size = frames[0].size
        count = frames.count
        let bytes = frames.reduce(into: [UInt8]()) { $0 += $1.bytes }
        handle = box_follower_create(bytes, Int32(count), Int32(size.width), Int32(size.height))
    }

    deinit { box_follower_destroy(handle) }

    /// Follows a box from the first frame, or backwards from the last. Returns its left, top, right and bottom edges in
    /// each frame, in the order of the frames. They are nil beyond the frame where the object is lost.
    package func follow(_ edges: SIMD4<Double>, isBackwards: Bool) -> [SIMD4<Double>?] {
        let box = BoxEdges(left: edges.x, top: edges.y, right: edges.z, bottom: edges.w)
        var boxes = [BoxEdges](repeating: box, count: count)
        let followed = handle.map { Int(box_follower_follow($0, box, isBackwards, &boxes)) } ?? 1
        let path = boxes.enumerated().map { step, box in
            step < followed ? SIMD4(box.left, box.top, box.right, box.bottom) : nil
        }
        return isBackwards ? path.reversed() : path
    }
}
