import Planning
import Projects
import Support
import Tracks
import World

extension Player {
    /// The rider's laps that are at least partly in the video, each with its range of video time.
    var lapsInVideo: [(lap: Laps.Lap, span: ClosedRange<TimeSpan>)] {
        let (clock, whole) = (project.scene.clock, TimeSpan.zero...playback.duration)
        return (project.scene.dashboard.laps?.whole ?? []).compactMap { lap in
            let span = (clock.videoTime(at: lap.start)...clock.videoTime(at: lap.end)).clamped(to: whole)
            return span.lowerBound < span.upperBound ? (lap, span) : nil
        }
    }

    /// Goes to the first frame of a lap. Stepping back from the middle of a lap goes to the start of that same lap.
    func stepLap(isForward: Bool) throws {
        let starts = lapsInVideo.map { lap, span in
            (lap: lap, frame: min(playback.frameTimes.partitionPoint { $0 >= span.lowerBound }, playback.lastFrame))
        }
        guard !starts.isEmpty else { throw Failure("the video shows no whole lap of the rider's") }
        // During playback, search backwards from one second ago. Otherwise a second key press would find the same lap
        // start again, because playback has already moved past it.
        let before = playback.isPlaying ? playback.frame(at: time - .seconds(1)) : playback.frame
        guard
            let (lap, frame) = isForward
                ? starts.first(where: { $0.frame > playback.frame }) : starts.last(where: { $0.frame < before })
        else { return }
        playback.seek(to: frame)
        message = Message(text: "Lap \(lap.number), of \(lap.duration.lapTime)")
    }
}
