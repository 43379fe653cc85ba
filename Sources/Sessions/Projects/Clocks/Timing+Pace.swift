import LogFormats
import Settings
import Support
import Video
import World

// The pauses and changes of speed that the footage itself tells of.
extension Timing {
    /// Seconds by which creation times may disagree with clips that run on: they are whole, and written late.
    private static let creationSlack = 2.5

    mutating func findPace(video: VideoSource, embedded: Telemetry?, rider: PlacedLog?) {
        let isRateGiven = settings.given.contains("video.rate")
        let shown = [rider?.log, try? embedded?.log.get()].compactMap { $0?.videoPace }.first { !$0.isEmpty } ?? []
        var (pieces, source) = (embedded?.receiverClock ?? [], "the video's GPS clock")
        if pieces.isEmpty, shown.count > 1 { (pieces, source) = (shown, "the clock in its subtitles") }
        if pieces.isEmpty, shown.isEmpty { (pieces, source) = (self.pieces(of: video), "the clips' creation times") }
        if isRateGiven {
            // One rate for all leaves the pauses, and says that there are no changes of speed.
            let isEven = pieces.allSatisfy { abs($0.rate / pieces[0].rate - 1) < 0.05 }
            pieces = pieces.prefix(isEven ? pieces.count : 0).map {
                ClockPiece(videoTime: $0.videoTime, instant: $0.instant, rate: clock.rate)
            }
        }
        clock.takePace(of: pieces)
        if pieces.count > 1 {
            if settings.video.sync.count < 2 { notes.append(.note("by \(source), " + Self.changes(in: pieces))) }
        } else if !isRateGiven, clock.rate != 1 {
            notes.append(.note("video.rate is \(clock.rate.trimmed(places: 4)), by \(source)"))
        } else if !isRateGiven, let filmed = video.tags.captureRate, abs(video.frameRate / filmed - 1) > 0.3 {
            let rate = (video.frameRate / filmed).trimmed(places: 4)
            notes.append(
                .warning("the video was filmed at \(filmed.trimmed()) frames a second; set video.rate = \(rate)"))
        }
    }

    /// How long the first recording lasted, up to any pause.
    var firstLength: TimeSpan {
        let pieces = clock.pieces
        return (pieces.count > 1 ? pieces[1].videoTime : duration) * clock.rate
    }

    /// A piece for each clip that did not follow straight on from the one before.
    private func pieces(of video: VideoSource) -> [ClockPiece] {
        var pieces = [ClockPiece(videoTime: .zero, instant: .epoch, rate: clock.rate)]
        // The last clip that began a piece or had a stamp of its own, with its start on the pieces' clock.
        var known: (created: Instant, length: TimeSpan, start: Instant)?
        for (span, tags) in video.clips {
            guard let created = tags.creationTime, created != known?.created else { continue }
            let length = (span.upperBound - span.lowerBound) * clock.rate
            var start = pieces[pieces.count - 1].instant(at: span.lowerBound)
            if let known {
                let byStart = known.start + (created - known.created)
                let byEnd = byStart + known.length - length
                let readings = tags.clock == .end ? [byEnd] : tags.clock == .unknown ? [byStart, byEnd] : [byStart]
                let runsOn = readings.contains { abs(($0 - start).seconds) <= Self.creationSlack }
                // Stamps that overlap are those of a program that cut one recording up, and not a camera's.
                let isApart = readings[0] > start || readings[0] + length <= known.start
                if !runsOn, isApart {
                    start = readings[0]
                    pieces.append(ClockPiece(videoTime: span.lowerBound, instant: start, rate: clock.rate))
                }
            }
            known = (created, length, start)
        }
        return pieces
    }

    private static func changes(in pieces: [ClockPiece]) -> String {
        let changes = zip(pieces, pieces.dropFirst()).map { before, after -> String in
            let (place, step) = (after.videoTime.spoken, after.instant - before.instant(at: after.videoTime))
            if abs(after.rate / before.rate - 1) > 0.05, abs(step.seconds) < 1 {
                return "runs at \(after.rate.trimmed(places: 2)) times real speed from \(place)"
            }
            return step > .zero ? "skips \(step.spoken) at \(place)" : "goes back \((.zero - step).spoken) at \(place)"
        }
        let more = changes.count > 4 ? ", and has \((changes.count - 4).counted("more change"))" : ""
        return "the video " + changes.prefix(4).joined(separator: ", ") + more
    }
}
