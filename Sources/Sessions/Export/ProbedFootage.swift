import Planning
import Support
import Video

/// Reads footage forwards, and takes the colour probe's samples on the way. Only the frames that are sampled or asked
/// for are converted, and the samples are the same wherever reading starts.
package final class ProbedFootage {
    package let reader: VideoReader
    private let video: VideoSource
    private var probe = ColorProbe()
    /// The first frame that the probe has not been offered.
    private var next = 0

    package init(_ video: VideoSource) { (self.video, reader) = (video, video.reader()) }

    /// The samples that this frame depends on. Ask for frames in rising order, and before reading them.
    package func probe(forFrame index: Int) throws -> ColorProbe {
        next = max(next, video.frameIndex(at: ColorProbe.firstSampleTime(for: video.frameTimes[index])))
        while next <= index {
            try probe.add(frameAt: video.frameTimes[next], until: video.end(ofFrame: next)) {
                try reader.frame(at: next).meanColor
            }
            next += 1
        }
        return probe
    }
}
