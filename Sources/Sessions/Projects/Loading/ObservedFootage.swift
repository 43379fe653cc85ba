import Planning
import Support
import Video

/// A project's footage, with the observations of each frame. Use it from one thread at a time.
package final class ObservedFootage {
    /// Frames that are sampled come from this reader too. Ask for a frame's observations before its picture, and no
    /// frame is decoded twice.
    package let reader: VideoReader
    private let project: Project
    private var observer = FrameObserver()

    package init(_ project: Project) { (self.project, reader) = (project, project.video.reader()) }

    /// A frame's observations, which do not depend on what was asked for before.
    package func observations(ofFrame index: Int) throws -> FrameObservations {
        let video = project.video
        return try observer.observations(
            at: video.frameTimes[index], until: video.end(ofFrame: index), mask: project.mask
        ) {
            try reader.frame(at: video.frameIndex(at: $0)).meanColor
        }
    }
}
