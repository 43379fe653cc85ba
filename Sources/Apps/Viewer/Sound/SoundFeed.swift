import Support
import Video

/// Keeps a device's queue filled with the sound that matches the picture. The sound follows the picture's clock, so
/// playback is the same with and without sound. Lengths are in stereo sample pairs.
struct SoundFeed {
    /// The amount of sound to keep in the queue, in sample pairs. It is a quarter of a second.
    private static let lead = SoundReader.rate / 4
    /// Thresholds for the sync error between sound and picture. The error is averaged over time, because a device
    /// consumes sound in blocks. An average above `smallError` is corrected gradually. An average above `largeError`
    /// makes the sound restart at the right position, and so does a single reading above `grossError`.
    private static let (smallError, largeError) = (SoundReader.rate / 100, SoundReader.rate / 16)
    private static let grossError = SoundReader.rate / 5
    /// For gradual correction, one sample pair in this many is dropped or repeated, which is inaudible.
    private static let easing = 500

    private let output: any SoundOutput
    private let read: (Range<Int>) throws -> [Int16]
    /// The state of the sound that is playing, or nil during silence. `error` is how far the sound is ahead of the
    /// picture.
    private var run: (jumps: Int, next: Int, error: Double)?

    init(to output: any SoundOutput, reading read: @escaping (Range<Int>) throws -> [Int16]) {
        (self.output, self.read) = (output, read)
    }

    /// Refills the queue. Call it about 50 times a second. A nil cue silences the sound. `now` returns the uptime.
    mutating func follow(_ cue: Playback.Cue?, now: () -> TimeSpan) throws {
        guard let cue else { return stop() }
        let end = SoundReader.position(at: cue.end)
        func due() -> Int { SoundReader.position(at: cue.time + (now() - cue.uptime)) }

        guard var run, run.jumps == cue.jumps else {
            stop()
            let start = min(due(), end)
            let next = min(start + Self.lead, end)
            let samples = try read(start..<next)
            // Skip the samples whose time passed during the seek.
            output.queue(Array(samples.dropFirst(2 * max(due() - start, 0))))
            self.run = (cue.jumps, next, 0)
            return
        }
        guard run.next < end else { return }
        let queued = output.queued
        let error = run.next - queued - due()
        run.error += (Double(error) - run.error) / 25
        guard abs(error) < Self.grossError, abs(run.error) < Double(Self.largeError) else { return stop() }

        let count = min(max(Self.lead - queued, 0) / Self.easing * Self.easing, end - run.next)
        if count > 0 {
            let samples = try read(run.next..<run.next + count)
            output.queue(abs(run.error) > Double(Self.smallError) ? eased(samples, longer: run.error > 0) : samples)
            run.next += count
        }
        self.run = run
    }

    private mutating func stop() {
        if run.take() != nil { output.clear() }
    }

    private func eased(_ samples: [Int16], longer: Bool) -> [Int16] {
        var result: [Int16] = []
        for start in stride(from: 0, to: samples.count, by: 2 * Self.easing) {
            let part = samples[start...].prefix(2 * Self.easing)
            result += longer ? part : part.dropLast(2)
            if longer { result += part.suffix(2) }
        }
        return result
    }
}
