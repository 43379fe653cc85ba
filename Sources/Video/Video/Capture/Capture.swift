import Foundation
import Platform
import Support
import Synchronization

/// Reads frames from a source as they arrive, on its own thread. It reopens the source whenever the source is lost.
package final class Capture: Sendable {
    package enum Event: Sendable {
        /// A new frame, which always has the same size as the first frame. Its index and time are zero unless the
        /// source is a file.
        case frame(VideoFrame)
        /// No frames are arriving, and the capture keeps retrying. The same reason is not reported twice in a row.
        case lost(reason: String)
        /// The capture has stopped with an error that a retry would not fix.
        case failed(Failure)
        case note(Note)
    }

    /// The state that the capture thread shares with the `Capture` object.
    private final class Run: Sendable {
        let stopped = Atomic(false)
        let report: @Sendable (Event) -> Void

        init(report: @escaping @Sendable (Event) -> Void) { self.report = report }

        var isStopped: Bool { stopped.load(ordering: .relaxed) }

        func sleep(until time: TimeSpan) {
            while !isStopped, case let rest = time - .uptime, rest > .zero {
                Thread.sleep(forTimeInterval: min(rest.seconds, 0.05))
            }
        }
    }

    private let run: Run
    private let worker: Worker<Void>

    /// `report` is called on the capture's thread, and must not block.
    package init(_ source: CaptureSource, report: @escaping @Sendable (Event) -> Void) {
        let run = Run(report: report)
        self.run = run
        worker = Worker("capture") {
            do throws(Failure) {
                if let video = source.footage { try Self.loop(video, run) } else { try Self.follow(source, run) }
            } catch {
                report(.failed(error))
            }
        }
    }

    deinit { run.stopped.store(true, ordering: .relaxed) }

    package func stop() {
        run.stopped.store(true, ordering: .relaxed)
        worker.wait(atMost: .seconds(1))
    }

    /// Plays footage in a loop at its own speed. Frames whose time has already passed are skipped.
    private static func loop(_ video: VideoSource, _ run: Run) throws(Failure) {
        let reader = video.reader()
        defer { for note in reader.notes { run.report(.note(note)) } }
        var frame = try reader.frame(at: 0)
        let start = TimeSpan.uptime
        // A photograph is repeated 30 times a second, so that the overlay on it can move.
        let length = video.frameTimes.count == 1 ? 1_000_000 / 30 : max(video.duration.microseconds, 1000)
        while !run.isStopped {
            run.report(.frame(frame))
            let played = (TimeSpan.uptime - start).microseconds.quotientAndRemainder(dividingBy: length)
            let next = video.frameIndex(at: TimeSpan(microseconds: played.remainder)) + 1
            let (laps, index) = next.quotientAndRemainder(dividingBy: video.frameTimes.count)
            frame = try reader.frame(at: index)
            run.sleep(until: start + TimeSpan(microseconds: (played.quotient + Int64(laps)) * length) + frame.time)
        }
    }

    private static func follow(_ source: CaptureSource, _ run: Run) throws(Failure) {
        var size: PixelSize?
        var lastReason: String?
        while !run.isStopped {
            do throws(LiveInput.Trouble) {
                let input = try LiveInput(source) { run.isStopped }
                var isNew = true
                while true {
                    let (picture, shape) = try input.next()
                    let first = size ?? shape.size
                    if exchange(&isNew, with: false), shape.size != first {
                        let text = "the picture is now \(shape.size), and is stretched to the first one's \(first)"
                        run.report(.note(Note.warning(text).about(source.name)))
                    }
                    (size, lastReason) = (first, nil)
                    let turn = shape.orientation
                    run.report(
                        .frame(VideoFrame(index: 0, time: .zero, size: first, picture: picture, orientation: turn)))
                }
            } catch {
                guard !run.isStopped else { return }
                if error.isMistake, size == nil { throw Failure(source.name, error.reason) }
                if exchange(&lastReason, with: error.reason) != error.reason { run.report(.lost(reason: error.reason)) }
            }
            run.sleep(until: .uptime + .seconds(0.5))
        }
    }
}
