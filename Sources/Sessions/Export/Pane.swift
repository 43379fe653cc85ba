import Planning
import Projects
import Support
import Video

/// The area of an exported picture that shows one scene. It is the whole picture, or one half in a comparison.
struct Pane: Sendable {
    let project: Project
    let caption: [String]
    /// How the footage is placed in the pane when the crop does not move.
    let centred: Framing
    private let frames: Range<Int>
    /// The framing of each of `frames` when the crop follows the car. It is nil when the crop does not move.
    private let followed: [Framing]?

    init(_ project: Project, framing: Framing, follows: Bool = false, caption: [String] = [], frames: Range<Int>) {
        (self.project, self.caption, self.frames, centred) = (project, caption, frames, framing)
        followed = follows ? project.scene.following(framing, frames: frames, times: project.video.frameTimes) : nil
    }

    func framing(ofFrame index: Int) -> Framing { followed?[index - frames.lowerBound] ?? centred }
}
