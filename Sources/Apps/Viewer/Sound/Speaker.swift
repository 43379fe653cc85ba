import CWindow
import Video

/// Plays a queue of pairs of samples, at about `SoundReader.rate` by a clock of its own.
protocol SoundOutput {
    /// The pairs that it has yet to play.
    var queued: Int { get }

    func queue(_ samples: [Int16])
    func clear()
}

/// The system's sound device. It belongs to the thread that made it.
final class Speaker: SoundOutput {
    private let device: UInt32

    /// Nil where there is none.
    init?() {
        let opened = cw_open_sound(Int32(SoundReader.rate))
        guard opened != 0 else { return nil }
        device = opened
    }

    deinit { cw_close_sound(device) }

    var queued: Int { Int(cw_queued_sound(device)) }

    func queue(_ samples: [Int16]) { cw_queue_sound(device, samples, Int32(samples.count / 2)) }
    func clear() { cw_clear_sound(device) }
}
