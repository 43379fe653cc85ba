import Planning
import Projects
import Support
import Video

/// One scene's part of an export's picture: all of it, or a half of a comparison.
struct Pane: Sendable {
    let project: Project
    let caption: [String]
    /// How the footage lies in the pane when the crop does not move.
    let centred: Framing
    private let frames: Range<Int>
    /// One for each of `frames`, where the crop moves.
    private let followed: [Framing]?

    init(_ project: Project, framing: Framing, follows: Bool = false, caption: [String] = [], frames: Range<Int>) {
        (self.project, self.caption, self.frames, centred) = (project, caption, frames, framing)
        followed = follows ? project.scene.following(framing, frames: frames, times: project.video.frameTimes) : nil
    }

    func framing(ofFrame index: Int) -> Framing { followed?[index - frames.lowerBound] ?? centred }
}
