import Planning
import Projects
import Renderer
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
        while let task = wait(for: nextTask) {
            let (frame, look) = (task.footage.frame, task.request.look)
            if background?.frame != frame.index || background?.image.size != look.size {
                background = (frame.index, frame.rgba(size: look.size))
            }
            guard var image = background?.image else { continue }
            renderer.models = task.project.models
            var observations = task.footage.observations
            observations.mask = task.project.mask
            do {
                let plan = task.project.scene.plan(at: frame.time, size: look.size, observations: observations)
                image = try renderer.picture(of: plan, over: image, quality: look.isDraft ? .playback : .full)
            } catch {
                report(error)
            }
            if deliver(Picture(frame: frame.index, look: look, image: image), for: task) { wake() }
        }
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
