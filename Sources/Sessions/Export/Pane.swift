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

    /// The caption gives the values of `keys`.
    init(_ project: Project, size: PixelSize, fit: Framing.Fit = .stretch, keys: [SettingKey] = [], frames: Range<Int>)
    {
        let (video, settings) = (project.video, project.settings)
        (self.project, self.frames, centred) = (project, frames, Framing(video.size, in: size, fit: fit))
        followed = fit == .follow ? project.scene.following(centred, frames: frames, times: video.frameTimes) : nil
        caption = keys.map { key in
            settings[key].map { "\(key) = \($0.caption(for: key))" } ?? "\(key) unset"
        }
    }

    func framing(ofFrame index: Int) -> Framing { followed?[index - frames.lowerBound] ?? centred }
}

extension SettingValue {
    /// As a person would type it, and with no folders before a file's name.
    fileprivate func caption(for key: SettingKey) -> String {
        let named = (try? Setting.named(key))?.kind.mappingPaths(in: self, Paths.name(of:)) ?? self
        return named.text ?? named.description
    }
}
