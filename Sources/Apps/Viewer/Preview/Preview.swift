import Foundation
import Platform
import Projects
import Support
import Video

/// Makes the pictures that the window shows. One thread decodes and another draws, each a few frames ahead of the
/// clock, so that the window's own thread only ever takes a finished picture.
final class Preview: @unchecked Sendable {
    /// Everything that affects how a picture looks, other than the frame number.
    struct Look: Equatable, Sendable {
        /// A counter that increases whenever the project changes.
        var revision: Int
        var size: PixelSize
        var isDraft: Bool
        /// The same kind of counter for side A of an A/B comparison. It is nil when there is no comparison.
        var heldRevision: Int?
    }

    struct Request: Equatable, Sendable {
        var look: Look
        var frame: Int
        var isPlaying: Bool
        /// The number of seeks so far, copied from `Playback.jumps`.
        var jumps: Int
    }

    struct Picture: Sendable {
        let frame: Int
        let look: Look
        let image: RGBAImage
        /// The same frame drawn with side A's settings. It is nil unless an A/B comparison is shown.
        var held: RGBAImage?
    }

    /// The state that the window, decoding and drawing threads share. The lock of `condition` protects it.
    struct State {
        var request: Request
        var project: Project
        var held: Project?
        /// The consecutive decoded frames around the requested frame.
        var frames: [Int: MeasuredFrame] = [:]
        /// Whether the decoder must seek to the requested frame.
        var needsSeek = true
        /// A placeholder that is shown until the requested frame is decoded.
        var standIn: MeasuredFrame?
        /// The picture that should be on screen, and the pictures that follow it.
        var current: Picture?
        var upcoming: [Int: Picture] = [:]
        var isCurrentTaken = false
        var failure: (any Error)?
        var isStopped = false
    }

    let video: VideoSource
    let wake: @Sendable () -> Void
    private let condition = NSCondition()
    private var state: State
    private var workers: [Worker<Void>] = []

    /// `wake` is called from another thread when there is a picture to take.
    init(project: Project, held: Project? = nil, request: Request, wake: @escaping @Sendable () -> Void) {
        (video, self.wake) = (project.video, wake)
        state = State(request: request, project: project, held: held)
        workers = [Worker("decode") { self.decodeUntilStopped() }, Worker("draw") { self.drawUntilStopped() }]
    }

    /// Sets the current request. Returns the picture to show, if there is a new one.
    func update(_ request: Request, project: Project, held: Project? = nil) -> Picture? {
        ask(for: request, project: project, held: held)
        return read { exchange(&$0.isCurrentTaken, with: true) ? nil : $0.current }
    }

    func ask(for request: Request, project: Project, held: Project?) {
        change { state in
            let old = exchange(&state.request, with: request)
            (state.project, state.held) = (project, held)
            let hasJumped = request.jumps != old.jumps
            if hasJumped || old.isPlaying && !request.isPlaying, state.frames[request.frame] == nil {
                (state.frames, state.needsSeek) = ([:], true)
            }
            if hasJumped || request.look != old.look { state.upcoming = [:] }
            if let due = state.upcoming.keys.filter({ $0 <= request.frame }).max() {
                (state.current, state.isCurrentTaken) = (state.upcoming[due], false)
                state.upcoming = state.upcoming.filter { $0.key > due }
            }
        }
    }

    func takeFailure() -> (any Error)? { read { $0.failure.take() } }

    /// Ends both threads, and waits for them.
    func stop() {
        change { $0.isStopped = true }
        for worker in workers { _ = try? worker.wait() }
    }

    /// Accesses the state under the lock. Unlike `change`, it does not wake any thread.
    func read<Value>(_ body: (inout State) -> Value) -> Value { condition.withLock { body(&state) } }

    func change<Value>(_ body: (inout State) -> Value) -> Value {
        condition.withLock {
            defer { condition.broadcast() }
            return body(&state)
        }
    }

    /// Waits until `next` returns a task. Returns nil if the preview is stopped or `seconds` have passed.
    func wait<Task>(upTo seconds: Double? = nil, for next: (inout State) -> Task?) -> Task? {
        let deadline = seconds.map { Date(timeIntervalSinceNow: $0) }
        return condition.withLock {
            while !state.isStopped {
                if let task = next(&state) { return task }
                guard let deadline else {
                    condition.wait()
                    continue
                }
                if !condition.wait(until: deadline) { break }
            }
            return nil
        }
    }

    func report(_ error: any Error) {
        change { $0.failure = error }
        wake()
    }
}
