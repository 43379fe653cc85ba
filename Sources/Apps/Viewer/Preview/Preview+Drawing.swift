import Planning
import Projects
import Renderer
import Scenery
import Support
import Video

extension Preview {
    private struct Task {
        let footage: ObservedFrame
        let request: Request
        let project: Project
        /// Whether its time has come, rather than being drawn ahead.
        let isDue: Bool
    }

    private static let picturesAhead = 4

    func drawUntilStopped() {
        let renderer: Renderer
        do {
            renderer = try Renderer()
        } catch {
            return report(error)
        }
        // Kept while a paused frame is tuned.
        var background: (frame: Int, image: RGBAImage)?
        // A paused frame is observed as an export observes it, through a decoder of its own. That takes a moment after a
        // jump, so a picture from what is at hand comes first.
        let footage = ObservedFootage(video)
        var observedFrame: Int?
        while let task = wait(for: nextTask) {
            let (frame, look) = (task.footage.frame, task.request.look)
            if background?.frame != frame.index || background?.image.size != look.size {
                background = (frame.index, frame.rgba(size: look.size))
            }
            guard let image = background?.image else { continue }
            renderer.models = task.project.models
            func show(isFinal: Bool = true, _ observe: () throws -> FrameObservations) {
                var (picture, look) = (image, look)
                if !isFinal { look.isDraft = true }
                do {
                    let plan = task.project.scene.plan(at: frame.time, size: look.size, observations: try observe())
                    picture = try renderer.picture(of: plan, over: image, quality: look.isDraft ? .playback : .full)
                } catch {
                    report(error)
                }
                if deliver(Picture(frame: frame.index, look: look, image: picture), for: task) { wake() }
            }
            let needsCompanions =
                task.project.settings.occlusion.depth != nil || task.project.settings.occlusion.matte != nil
            let exact = { try footage.observations(ofFrame: frame.index, for: task.project, size: look.size) }
            if observedFrame == frame.index || needsCompanions && task.request.isPlaying {
                show(exact)
                continue
            }
            show(isFinal: false) { observationsAtHand(for: task, background: image) }
            guard !look.isDraft, isStillWanted(task.request) else { continue }
            show(exact)
            observedFrame = frame.index
        }
    }

    /// Waits a moment, so that stepping through frames is not held up by the slower observations of each.
    private func isStillWanted(_ request: Request) -> Bool {
        wait(upTo: 0.15) { $0.request != request ? true : nil } == nil && read { !$0.isStopped }
    }

    /// From the pictures that the window holds anyway. To keep up with play, only earlier frames are compared.
    private func observationsAtHand(for task: Task, background: RGBAImage) -> FrameObservations {
        let (frame, frames) = (task.footage.frame, read { $0.frames })
        var observations = task.footage.observations
        observations.mask = task.project.mask
        guard let reduced = task.footage.reduced, reduced.size == task.project.parallaxSize else { return observations }
        observations.parallax = task.project.parallax(ofFrame: frame.index, reach: 4) {
            $0 < frame.index ? frames[$0]?.reduced : nil
        }
        let green = [UInt8](unsafeUninitializedCapacity: background.bytes.count / 4) { green, count in
            count = background.bytes.count / 4
            for index in 0..<count { green[index] = background.bytes[4 * index + 1] }
        }
        observations.pictures = LumaPair(reduced: reduced, full: GreyImage(size: background.size, bytes: green))
        return observations
    }

    private func nextTask(_ state: inout State) -> Task? {
        var request = state.request
        let due = state.frames.keys.filter { $0 <= request.frame }.max().flatMap { state.frames[$0] } ?? state.standIn
        if !state.frames.isEmpty { state.standIn = nil }
        // A frame that only stands in for the wanted one is not worth full quality.
        if due?.frame.index != request.frame { request.look.isDraft = true }
        if let due, state.current?.frame != due.frame.index || state.current?.look != request.look {
            return Task(footage: due, request: request, project: state.project, isDue: true)
        }
        guard request.isPlaying else { return nil }
        let next = state.frames.keys.filter { $0 > request.frame }.sorted().prefix(Self.picturesAhead)
            .first { state.upcoming[$0] == nil }
        return next.flatMap { state.frames[$0] }.map {
            Task(footage: $0, request: request, project: state.project, isDue: false)
        }
    }

    /// True when the picture belongs on screen now.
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
            // Play never steps back: a later picture may have come due while this one was drawn.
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
