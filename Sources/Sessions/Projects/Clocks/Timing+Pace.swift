import LogFormats
import Settings
import Support
import Video
import World

// Finds the video's pauses and changes of speed, from the footage's own metadata.
extension Timing {
    /// Two clips are treated as one continuous recording if the gap between them, according to their creation times, is
    /// at most this many seconds. The tolerance is needed because cameras write creation times in whole seconds, and
    /// with a delay.
    static let creationSlack = 2.5
    /// The capture rates, in frames a second, that are used both for ordinary video and for slow motion. A higher rate
    /// is used only for slow motion.
    private static let doubtfulCaptureRates = 31.0..<100

    /// Sets the clock's pauses and rates. `speeds` has the recording speed from each clip's data track, or nil for a
    /// clip that records no speed.
    mutating func findPace(video: VideoSource, embedded: Telemetry?, speeds: [CameraRecord.Speed?], rider: PlacedLog?) {
        let (isRateGiven, givenRate) = (settings.given.contains("video.rate"), clock.rate)
        let rates = zip(video.clips, speeds).map { clip, speed -> Double in
            if isRateGiven { return givenRate }
            switch speed {
            case .times(let factor): return factor
            case .frameInterval(let seconds): return seconds * video.frameRate
            case .varying, nil: return Self.rate(of: clip, in: video) ?? givenRate
            }
        }
        let byTags = rates.isEmpty ? clock.pieces : Self.pieces(of: video, rates: rates)

        let own = try? embedded?.log.get()
        var (pieces, source) = (embedded?.receiverClock ?? [], "the video's GPS clock")
        var tiedTimes = own?.tiedTimes ?? []
        if pieces.isEmpty, let shown = [rider?.log, own].compactMap(\.self).first(where: { !$0.videoPace.isEmpty }) {
            (pieces, source, tiedTimes) = (shown.videoPace, "the clock in its subtitles", shown.tiedTimes)
        }
        if let measuredStart = pieces.first?.instant {
            pieces = Self.placingUntiedClips(of: video, in: pieces, tiedTimes: tiedTimes, by: byTags)
            startCorrection = pieces[0].instant - measuredStart
        } else {
            (pieces, source) = (byTags, byTags.steps.isEmpty ? "the video's tags" : "the clips' creation times")
            if !isRateGiven, speeds.contains(.varying), settings.video.sync.count < 2 {
                notes.append(
                    .warning(
                        "the video is a time-lapse whose speed varies, and it has no GPS clock to tell how; "
                            + "give the times of some frames in video.sync"))
            }
        }
        if isRateGiven {
            // An explicit `video.rate` applies to the whole video. The clock's jumps are kept, but not its changes of
            // speed.
            let starts = [(TimeSpan.zero, pieces[0].instant)] + pieces.steps.map { ($0.videoTime, $0.to) }
            pieces = starts.map { ClockPiece(videoTime: $0, instant: $1, rate: givenRate) }
        }
        clock.takePace(of: pieces)
        guard settings.video.sync.count < 2 else { return }
        if pieces.count > 1, let changes = Self.changes(in: pieces) {
            notes.append(.note("by \(source), the video \(changes)"))
        } else if !isRateGiven, clock.rate != 1 {
            notes.append(.note("video.rate is \(clock.rate.trimmed(places: 4)), by \(source)"))
        }
    }

    /// The real time that passed from the first frame to the first pause, or to the end if there is no pause.
    var firstLength: TimeSpan { (clock.steps.first?.from ?? clock.instant(at: duration)) - clock.instant(at: .zero) }

    /// Returns the real seconds per second of video for a phone's slow motion or time-lapse, or nil for ordinary video.
    /// The rate is computed from the capture frame rate in the clip's tags.
    private static func rate(of clip: (span: Range<TimeSpan>, tags: VideoTags), in video: VideoSource) -> Double? {
        guard let filmed = clip.tags.captureRate else { return nil }
        let times = video.frameTimes[video.frameIndex(at: clip.span.lowerBound)...].prefix { $0 < clip.span.upperBound }
        guard let interval = zip(times, times.dropFirst()).map({ ($1 - $0).seconds }).median, interval > 0 else {
            return nil
        }
        // Round the playback frame rate to a whole number, to remove the rounding error in the frames' timestamps.
        let rate = max((1 / interval).rounded(), 1) / filmed
        // In poor light, ordinary video may drop to half of its frame rate or less, and could then be mistaken for slow
        // motion. Slow motion has no audio, so a clip with audio needs a higher capture rate to be treated as slow
        // motion.
        let isSlow =
            rate < 0.6 && filmed >= (video.hasAudio ? doubtfulCaptureRates.upperBound : doubtfulCaptureRates.lowerBound)
        return isSlow || rate > 1.4 ? min(rate, 100_000) : nil
    }

    /// Builds the clock's pieces from the clips' tags. A new piece starts at each clip that has a different rate from
    /// the previous clip, or that was filmed after a pause.
    private static func pieces(of video: VideoSource, rates: [Double]) -> [ClockPiece] {
        var pieces: [ClockPiece] = []
        // The most recent clip that had a creation time of its own. `start` is the instant at which that clip starts,
        // on the clock that is being built.
        var known: (created: Instant, length: TimeSpan, start: Instant)?
        for ((span, tags), rate) in zip(video.clips, rates) {
            let expected = pieces.last?.instant(at: span.lowerBound) ?? .epoch
            var start = expected
            if let created = tags.creationTime, created != known?.created {
                let length = (span.upperBound - span.lowerBound) * rate
                if let known {
                    let byStart = known.start + (created - known.created)
                    let byEnd = byStart + known.length - length
                    let readings = tags.clock == .end ? [byEnd] : tags.clock == .unknown ? [byStart, byEnd] : [byStart]
                    let runsOn = readings.contains { abs(($0 - start).seconds) <= creationSlack }
                    // If the creation times make two clips overlap, they were written by a program that split one
                    // recording, and not by a camera. Such times are ignored.
                    let isApart = readings[0] > start || readings[0] + length <= known.start
                    if !runsOn, isApart { start = readings[0] }
                }
                known = (created, length, start)
            }
            if start != expected || rate != pieces.last?.rate {
                pieces.append(ClockPiece(videoTime: span.lowerBound, instant: start, rate: rate))
            }
        }
        return pieces
    }

    /// Returns the `measured` pieces, extended to the clips that have no measured clock, such as clips filmed before
    /// the GPS receiver had a fix. Each such clip is placed by its creation time, relative to the nearest earlier
    /// measured clip. If no measured clip is earlier, the first measured clip is used.
    private static func placingUntiedClips(
        of video: VideoSource, in measured: [ClockPiece], tiedTimes: [TimeSpan], by tags: [ClockPiece]
    ) -> [ClockPiece] {
        let spans = video.clips.map(\.span)
        let tied = spans.filter { span in tiedTimes.contains { span.contains(max($0, .zero)) } }.map(\.lowerBound)
        func restarted(_ pieces: [ClockPiece], at time: TimeSpan) -> ClockPiece? {
            pieces.piece(at: time).map { ClockPiece(videoTime: time, instant: $0.instant(at: time), rate: $0.rate) }
        }
        guard tied.count < spans.count, !tags.steps.isEmpty, let firstTied = tied.first else { return measured }
        return spans.flatMap { span -> [ClockPiece] in
            let anchor = tied.last { $0 <= span.lowerBound } ?? firstTied
            guard let known = restarted(measured, at: anchor) else { return [] }
            if anchor == span.lowerBound {
                return [known] + measured.filter { $0.videoTime > anchor && $0.videoTime < span.upperBound }
            }
            guard var piece = restarted(tags, at: span.lowerBound), let tagged = restarted(tags, at: anchor) else {
                return []
            }
            piece.instant = known.instant + (piece.instant - tagged.instant)
            return [piece]
        }
    }

    /// Describes the clock's jumps and speeds, as in `skips 22 s at 6 s, runs at 1 to 10 times real speed`. Returns nil
    /// for a video that has no jumps and runs at real speed.
    private static func changes(in pieces: [ClockPiece]) -> String? {
        let (steps, listed) = (pieces.steps, 4)
        var changes = steps.prefix(listed).map {
            ($0.jump > .zero ? "skips \($0.jump.spoken)" : "goes back \((.zero - $0.jump).spoken)")
                + " at \($0.videoTime.spoken)"
        }
        if steps.count > listed { changes.append("has \((steps.count - listed).counted("more step"))") }
        let speeds = [pieces.map(\.rate).min(), pieces.map(\.rate).max()].map { ($0 ?? 1).trimmed(places: 2) }
        if speeds != ["1", "1"] {
            changes.append(
                "runs at \(speeds[0] == speeds[1] ? speeds[0] : speeds.joined(separator: " to ")) times real speed")
        }
        return changes.isEmpty ? nil : changes.joined(separator: ", ")
    }
}
