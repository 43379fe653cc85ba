import Planning
import Platform
import Projects
import Settings
import Support
import Video

/// One scene's part of an export's picture: all of it, or a half of a comparison.
struct Pane: Sendable {
    let project: Project
    let caption: [String]
    private let centred: Framing
    private let frames: Range<Int>
    /// One for each of `frames`, where the crop moves.
    private let followed: [Framing]?

    init(_ project: Project, framing: Framing, follows: Bool = false, caption: [String] = [], frames: Range<Int>) {
        (self.project, self.caption, self.frames, centred) = (project, caption, frames, framing)
        followed = follows ? project.scene.following(framing, frames: frames, times: project.video.frameTimes) : nil
    }

    func framing(ofFrame index: Int) -> Framing { followed?[index - frames.lowerBound] ?? centred }

    /// A setting as a person would type it, with no folders before a file's name.
    static func caption(_ key: SettingKey, _ value: SettingValue?) -> String {
        guard let value else { return "\(key) unset" }
        let shown = (try? Setting.named(key))?.kind.mappingPaths(in: value, Paths.name(of:)) ?? value
        return "\(key) = \(shown.text ?? shown.description)"
    }
}
