import Foundation
import Platform
import Support
import Video

/// Plays one video's sound on its own thread, so that the sound device and the window cannot delay each other.
final class Sound: @unchecked Sendable {
    enum Status: Equatable {
        /// The device is still being opened, or there is no sound to play at the moment.
        case quiet
        case playing
        /// Sound cannot be played. The value is a sentence that gives the reason.
        case unavailable(String)
    }

    private let condition = NSCondition()
    private var state: (cue: Playback.Cue?, status: Status, isStopped: Bool) = (nil, .quiet, false)
    private let wake: @Sendable () -> Void
    private var worker: Worker<Void>?

    /// `wake` is called from another thread when `status` has changed. A video with no sound opens no device.
    init(of video: VideoSource, wake: @escaping @Sendable () -> Void) {
        self.wake = wake
        worker = Worker("sound") { self.play(video) }
    }

    var status: Status { condition.withLock { state.status } }

    /// Passes the video's playback position to the sound thread. A nil `cue` silences the sound.
    func follow(_ cue: Playback.Cue?) {
        condition.withLock {
            if exchange(&state.cue, with: cue)?.jumps != cue?.jumps { condition.signal() }
        }
    }

    /// Ends the thread, and waits for it to close the device.
    func stop() {
        condition.withLock {
            state.isStopped = true
            condition.signal()
        }
        _ = try? worker?.wait()
    }

    private func play(_ video: VideoSource) {
        guard let reader = SoundReader(video) else { return report(.unavailable("The video has no sound")) }
        guard let speaker = Speaker.open() else { return report(.unavailable("There is no sound device")) }
        var feed = SoundFeed(to: speaker) { try reader.samples(in: $0) }
        var cue: Playback.Cue?
        while waitForTurn(&cue) {
            do {
                try feed.follow(cue) { .uptime }
            } catch {
                return report(.unavailable("There is no sound: \(error)"))
            }
            report(cue == nil ? .quiet : .playing)
        }
    }

    /// Waits until the sound queue needs attention, and then updates `cue`. The wait is 20 ms while sound is playing.
    /// During silence it lasts until playback starts. Returns false after `stop` has been called.
    private func waitForTurn(_ cue: inout Playback.Cue?) -> Bool {
        condition.withLock {
            if !state.isStopped, state.cue?.jumps == cue?.jumps {
                if cue == nil { condition.wait() } else { _ = condition.wait(until: Date(timeIntervalSinceNow: 0.02)) }
            }
            cue = state.cue
            return !state.isStopped
        }
    }

    private func report(_ status: Status) {
        if condition.withLock({ exchange(&state.status, with: status) }) != status { wake() }
    }
}
