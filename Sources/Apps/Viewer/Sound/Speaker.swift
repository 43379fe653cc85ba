import CWindow
import Video

/// Plays a queue of stereo sample pairs. The device has its own clock, so its rate is only close to `SoundReader.rate`.
protocol SoundOutput {
    /// The number of sample pairs that have not been played yet.
    var queued: Int { get }

    func queue(_ samples: [Int16])
    func clear()
}

/// The system's sound device. Only one `Speaker` may exist at a time, and only the thread that opened it may use it.
final class Speaker: SoundOutput {
    /// Opens the sound device, or returns nil if there is none.
    static func open() -> Speaker? { cw_open_sound(Int32(SoundReader.rate)) ? Speaker() : nil }

    private init() {}

    deinit { cw_close_sound() }

    var queued: Int { Int(cw_queued_sound()) }

    func queue(_ samples: [Int16]) { cw_queue_sound(samples, Int32(samples.count / 2)) }
    func clear() { cw_clear_sound() }
}
