import CFFmpeg
import Support

/// Keeps audio in sync in a file whose clock restarts, as it does in concatenated files. It shifts the audio's
/// timestamps as the frames' were shifted. It counts the restarts, so it must see every packet from the file's start.
struct GluedClock {
    /// A backward jump larger than this is a restart of the clock, rather than packets being out of order.
    static let leastJump = TimeSpan.seconds(0.5)

    /// The time to add to the timestamps of the current run, followed by the times for the later runs.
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
