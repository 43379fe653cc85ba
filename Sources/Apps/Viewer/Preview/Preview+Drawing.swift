import Planning
import Projects
import Renderer
import Support
import Video

extension Preview {
    private struct Task {
        let footage: MeasuredFrame
        let request: Request
        let project: Project
        let held: Project?
        /// Whether the frame is due now. It is false for a frame that is drawn in advance.
        let isDue: Bool
    }

    /// The renderer and decoder for one project. In an A/B comparison each project has its own `Side`, so that drawing
    /// one project does not clear the other's caches.
    private final class Side {
        let renderer: Renderer
        /// A separate decoder, so that a paused frame gets exactly the same observations as in an export.
        let footage: DecodedFootage
        var observedFrame: Int?
        /// The last picture that was drawn from exact observations. It saves redrawing side A while the user adjusts B.
        var kept: Picture?

        init(_ video: VideoSource) throws { (renderer, footage) = (try Renderer(), DecodedFootage(video)) }
    }

    private static let picturesAhead = 4

    func drawUntilStopped() {
        do {
            let own = try Side(video)
            var other: Side?
            // The footage of a paused frame, kept for reuse while the settings are adjusted.
            var background: (frame: Int, image: RGBAImage)?
            while let task = wait(for: nextTask) {
                let (frame, size) = (task.footage.frame, task.request.look.size)
                if background?.frame != frame.index || background?.image.size != size {
                    background = (frame.index, frame.rgba(size: size))
                }
                guard let image = background?.image else { continue }
                other = try task.held == nil ? nil : other ?? Side(video)
                // Measuring the footage exactly as an export does is slow after a seek. So first draw a draft from the
                // frames that are already decoded, and then draw the exact picture.
                for mustBeExact in [false, true] {
                    let picture = draw(task, over: image, with: own, and: other, mustBeExact: mustBeExact)
                    if deliver(picture, for: task) { wake() }
                    guard picture.look != task.request.look, isStillWanted(task.request) else { break }
                }
            }
        } catch {
            report(error)
        }
    }

    /// Draws the frame, and also side A if there is a comparison. The result is marked as a draft unless every side
    /// used exact observations, which are the same measurements of the footage that an export uses.
    private func draw(_ task: Task, over image: RGBAImage, with own: Side, and other: Side?, mustBeExact: Bool)
        -> Picture
    {
        let (frame, wanted) = (task.footage.frame, task.request.look)
        var shown = wanted
        func picture(of project: Project, revision: Int, with side: Side) -> RGBAImage {
            let look = Look(revision: revision, size: wanted.size, isDraft: wanted.isDraft)
            if let kept = side.kept, kept.frame == frame.index, kept.look == look { return kept.image }
            let observer = FrameObserver(project)
            let needsCompanions = !observer.companions.isEmpty
            let isExact = mustBeExact || side.observedFrame == frame.index || needsCompanions && task.request.isPlaying
            if mustBeExact { side.observedFrame = frame.index }
            if !isExact { shown.isDraft = true }
            do {
                let observations: FrameObservations
                if isExact {
                    observations = try side.footage.observations(ofFrame: frame.index, by: [observer], size: look.size)[
                        0]
                } else {
                    let atHand = FramesAtHand(task.footage, others: read { $0.frames }, picture: image)
                    observations = try observer.observations(from: atHand, size: look.size)
                }
                let effort: FramePlan.Effort = isExact && !look.isDraft ? .full : .playback
                let plan = project.scene.plan(
                    at: frame.time, size: look.size, observations: observations, effort: effort)
                side.renderer.models = project.models
                let drawn = try side.renderer.picture(of: plan, over: image)
                if isExact { side.kept = Picture(frame: frame.index, look: look, image: drawn) }
                return drawn
            } catch {
                report(error)
                return image
            }
        }
        let present = picture(of: task.project, revision: wanted.revision, with: own)
        var held: RGBAImage?
        if let other, let project = task.held, let revision = wanted.heldRevision {
            held = picture(of: project, revision: revision, with: other)
        }
        return Picture(frame: frame.index, look: shown, image: present, held: held)
    }

    /// Waits briefly, and returns whether the request is still current. If the user is stepping through frames, the
    /// request changes during the wait, and the slow exact drawing is skipped.
    private func isStillWanted(_ request: Request) -> Bool {
        wait(upTo: 0.15) { $0.request != request ? true : nil } == nil && read { !$0.isStopped }
    }

    private func nextTask(_ state: inout State) -> Task? {
        var request = state.request
        let due = state.frames.keys.filter { $0 <= request.frame }.max().flatMap { state.frames[$0] } ?? state.standIn
        if !state.frames.isEmpty { state.standIn = nil }
        // A placeholder for the requested frame is drawn at draft quality.
        if due?.frame.index != request.frame { request.look.isDraft = true }
        if let due, state.current?.frame != due.frame.index || state.current?.look != request.look {
            return Task(footage: due, request: request, project: state.project, held: state.held, isDue: true)
        }
        guard request.isPlaying else { return nil }
        let next = state.frames.keys.filter { $0 > request.frame }.sorted().prefix(Self.picturesAhead)
            .first { state.upcoming[$0] == nil }
        return next.flatMap { state.frames[$0] }.map {
            Task(footage: $0, request: request, project: state.project, held: state.held, isDue: false)
        }
    }

    /// Stores or discards a finished picture. Returns true if the picture should be shown now.
    private func deliver(_ picture: Picture, for task: Task) -> Bool {
        change { state in
            let request = state.request
            let isSameRun = request.jumps == task.request.jumps
            if !task.isDue {
                guard isSameRun, request.isPlaying, request.look == picture.look else { return false }
                guard picture.frame <= request.frame else {
                    state.upcoming[picture.frame] = picture
                    return false
                }
            }
            // Discard this picture if a later frame was shown while it was being drawn, so that playback never steps
            // back.
            if let shown = state.current?.frame, shown > picture.frame, shown <= request.frame,
                state.frames[shown] != nil
            {
                return false
            }
            (state.current, state.isCurrentTaken) = (picture, false)
            return true
        }
    }
}
