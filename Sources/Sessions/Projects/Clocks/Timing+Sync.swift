import LogFormats
import Settings
import Support
import World

// Applies `video.sync`, in which the user gives pairs of a video time and the matching log time.
extension Timing {
    /// Returns the first log that has its own clock. When a `video.sync` pair gives its log time as a number of
    /// seconds, those seconds refer to this log.
    static func reference(rider: PlacedLog?, drivers: [PlacedLog], settings: SceneSettings) -> PlacedLog? {
        let own = zip(drivers, settings.drivers).filter { $1.offset != .start && $1.lap == nil }.map(\.0)
        return ([rider].compactMap { $0 } + own).first { $0.log.clock != .video && !$0.track.isTimeless }
    }

    /// Applies the `video.sync` pairs. A single pair shifts the clock. With several pairs, the clock is interpolated
    /// between the pairs, and is extrapolated beyond them at the first and last rates.
    mutating func applySync(reference: PlacedLog?) throws(Failure) {
        let pairs = settings.video.sync.map {
            (video: TimeSpan.seconds($0.videoTime), log: instant(of: $0, in: reference))
        }
        .sorted { ($0.video, $0.log) < ($1.video, $1.log) }
        guard let first = pairs.first else { return }
        var pieces: [ClockPiece] = []
        // The rates that may be used to extrapolate. Two pairs that are very close in the video describe a pause, so
        // the rate between them is left out.
        var rates: [Double] = []
        for (from, to) in zip(pairs, pairs.dropFirst()) where to.video > from.video {
            let rate = (to.log - from.log).seconds / (to.video - from.video).seconds
            guard rate > 0 else {
                let times = [from, to].map { $0.video.seconds.trimmed() + " s" }
                throw Failure(
                    "video.sync", "the log time at \(times[1]) is no later than at \(times[0]); check both pairs")
            }
            pieces.append(ClockPiece(videoTime: from.video, instant: from.log, rate: rate))
            if to.video - from.video >= .seconds(0.5) { rates.append(rate) }
        }
        if pairs.count > 1, let last = pairs.last {
            let before = ClockPiece(videoTime: first.video, instant: first.log, rate: rates.first ?? clock.rate)
            pieces.append(ClockPiece(videoTime: last.video, instant: last.log, rate: rates.last ?? clock.rate))
            clock.takePace(of: (first.video > .zero ? [before] : []) + pieces)
        }
        let anchor = pairs.last { $0.video == first.video } ?? first
        clock.start = anchor.log - clock.elapsed(at: anchor.video)
        basis = .setting
        let isDated = settings.video.sync.contains { if case .at = $0.logTime { true } else { false } }
        if isDated || reference?.log.isDated == true { (clock.isDated, undatedStart) = (true, clock.start) }
        let start = clock.isDated ? "starts at \(clock.start), by" : "is set against the logs by"
        notes.append(.note("the video \(start) video.sync"))
    }

    private func instant(of point: VideoSettings.SyncPoint, in reference: PlacedLog?) -> Instant {
        switch point.logTime {
        case .at(let instant): return instant
        case .seconds(let seconds):
            if let log = reference?.log, !log.isDated {
                return undatedStart + .seconds(seconds) - log.origin.sinceEpoch
            }
            // A number this large is read as Unix time, as it would be in a log.
            return seconds >= 1e8
                ? Instant(unixSeconds: seconds) : (reference?.firstTime ?? undatedStart) + .seconds(seconds)
        }
    }
}

extension Project {
    /// Returns the `video.sync` pair that would keep the frame at `videoTime` at its current log time. The pair
    /// includes the effect of `video.offset`.
    package func syncPoint(at videoTime: TimeSpan) -> VideoSettings.SyncPoint {
        let instant = scene.clock.instant(at: videoTime)
        let reference = Timing.reference(rider: rider.log, drivers: driverLogs, settings: settings)
        guard let reference, !reference.log.isDated else {
            return .init(videoTime: videoTime.seconds, logTime: .at(instant))
        }
        // Leave the driver's own `offset` out of the pair, because that key moves only this driver and will still
        // apply.
        var offset = reference.offset
        if case .driver(let name) = reference.role { offset -= settings[driver: name].delay }
        return .init(videoTime: videoTime.seconds, logTime: .seconds((instant - offset).unixSeconds))
    }
}
