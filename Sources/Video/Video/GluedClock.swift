import CFFmpeg
import Support

/// Puts the sound of a file whose clock starts again, as when files were glued together, where its frames were put.
/// It counts the track's own jumps, so it must be given every packet from the file's start.
struct GluedClock {
    /// A stamp that is this much before the last one is a new start, and not mere disorder.
    static let leastJump = TimeSpan.seconds(0.5)

    /// What to add to the stamps of the present run, and of each later one.
    private var shifts: ArraySlice<TimeSpan>
    private var last: Int64?

    init(_ index: FrameIndex) { shifts = index.clockShifts[...] }

    /// A file with one clock is left as it is.
    mutating func restamp(_ packet: Packet, in timeBase: AVRational) {
        guard !shifts.isEmpty, let stamp = packet.shown ?? packet.decoded else { return }
        let hasJumped = last.map { timeBase.span($0) - timeBase.span(stamp) > Self.leastJump } ?? false
        if hasJumped, shifts.count > 1 { shifts.removeFirst() }
        last = stamp
        let moved = timeBase.ticks(timeBase.span(stamp) + shifts[shifts.startIndex])
        (packet.pointer.pointee.pts, packet.pointer.pointee.dts) = (moved, moved)
    }
}
