import CFFmpeg
import Support

/// Keeps audio in sync in a file whose clock restarts, as happens in concatenated files. The audio's timestamps get the
/// same offsets that `FrameIndex` added to the video's. Every audio packet from the start of the file must be passed to
/// `restamp`, so that no restart is missed.
struct GluedClock {
    /// A backward jump larger than this is a restart of the clock, rather than packets being out of order.
    static let leastJump = TimeSpan.seconds(0.5)

    /// The offsets to add to timestamps. The first applies now, and each later offset applies after one more restart.
    private var shifts: ArraySlice<TimeSpan>
    private var last: Int64?

    init(_ index: FrameIndex) { shifts = index.clockShifts[...] }

    /// Shifts a packet's timestamps. Does nothing if the file's clock never restarts.
    mutating func restamp(_ packet: Packet, in timeBase: AVRational) {
        guard !shifts.isEmpty, let stamp = packet.shown ?? packet.decoded else { return }
        let hasJumped = last.map { timeBase.span($0) - timeBase.span(stamp) > Self.leastJump } ?? false
        if hasJumped, shifts.count > 1 { shifts.removeFirst() }
        last = stamp
        let moved = timeBase.ticks(timeBase.span(stamp) + shifts[shifts.startIndex])
        (packet.pointer.pointee.pts, packet.pointer.pointee.dts) = (moved, moved)
    }
}
