import LogFormats
import Platform
import Settings
import Support
import Video
import World

// Finds the instant at which the video's first frame was filmed.
extension Timing {
    mutating func findStart(video: VideoSource, embedded: Telemetry?, rider: PlacedLog?, drivers: [PlacedLog]) {
        let ownClock = zip(drivers, settings.drivers).filter { $1.offset != .start && $1.lap == nil }.map(\.0)
        let dated = ([rider].compactMap { $0 } + ownClock).filter(\.log.isDated)
        let first = dated.first { !$0.track.isTimeless || settings.video.start == .firstFix } ?? dated.first
        let firstFix = first.map { "the first fix of \(Paths.name(of: $0.path))" }
        let witnesses = dated.filter(isIndependent)
        // If the rider's log comes from another device and states no time zone, then `rider.timezone` may have been set
        // for that log alone, and may not apply to the camera.
        let isZoneTheCameras = rider.map { !isIndependent($0) || !$0.log.namesNoZone } ?? true

        var source: String
        if case .at(let start) = settings.video.start {
            (clock.start, basis, source) = (start, .setting, "video.start")
        } else if settings.video.start == .firstFix, let first, let firstFix {
            (clock.start, source) = (first.firstTime, firstFix)
        } else if let recorded = recordedStart(embedded: embedded, rider: rider) {
            (clock.start, basis, source) = (recorded.start + startCorrection, recorded.basis, recorded.source)
            wallStart = recorded.log?.wallStart.map { $0 + startCorrection }
            if let written = wallStart, written != clock.start, recorded.log?.mayKeepUTC == true {
                // A dashcam writes its creation time in local time. If that time differs from the GPS clock by the time
                // zone's offset, then the GPS clock must be in UTC.
                let zone = written - clock.start
                let isUTC = video.tags.creationTime.map { abs(($0 - written - zone).seconds) < Self.zoneSlack } ?? false
                if isLocal(
                    clock.start, ratherThan: written, byDefault: isZoneTheCameras && !isUTC, witnesses: witnesses)
                {
                    source += ", in rider.timezone"
                } else {
                    clock.start = written
                    if let rider, !isIndependent(rider) { riderShift = zone }
                }
            }
        } else if let rider, let start = recordingStart(in: rider.log) {
            (clock.start, source) = (start, "the recording of its length that \(Paths.name(of: rider.path)) marks")
        } else if let created = video.tags.creationTime {
            basis = .creationTime
            source = start(
                created: created, of: video, embedded: embedded, isZoneTheCameras: isZoneTheCameras,
                witnesses: witnesses)
            // A drone's subtitles have no time zone, but their times include fractions of a second. Use them to refine
            // the creation time, which is in whole seconds.
            if let shown = rider?.log.wallStart.map({ $0 + startCorrection }), rider?.log.clock == .video {
                let lead = (shown - clock.start).seconds.remainder(dividingBy: Self.zoneStep)
                if abs(lead) <= Self.creationSlack { clock.start = clock.start + .seconds(lead) }
                wallStart = shown
            }
        } else if let first, let firstFix {
            (clock.start, source) = (first.firstTime, firstFix)
            if !first.track.isTimeless {
                let advice =
                    rider?.log.wallStart == nil
                    ? "set video.start, or run `curbside sync`" : "set rider.timezone to use the clock in its subtitles"
                notes.append(.warning("the video has no clock, so it is taken to start with \(firstFix); \(advice)"))
                return
            }
        } else {
            clock.isDated = false
            notes.append(.note("neither the video nor a log has a date, so each log starts with the video"))
            return
        }
        if !isZoneTheCameras { wallStart = nil }
        notes.append(.note("the video starts at \(clock.start), by \(source)"))
    }

    /// Returns the video's start time according to a clock that the camera recorded along with the picture. The result
    /// also includes the log that contains that clock.
    private func recordedStart(embedded: Telemetry?, rider: PlacedLog?)
        -> (start: Instant, basis: Basis, source: String, log: Log?)?
    {
        if let embedded, let start = embedded.start {
            return (
                start, embedded.receiverClock.isEmpty ? .log : .receiver, embedded.clockName, try? embedded.log.get()
            )
        }
        guard let rider, let start = rider.log.videoStart else { return nil }
        return (start, .log, "the clock in \(Paths.name(of: rider.path))", rider.log)
    }

    /// Sets the clock's start from the video's creation time. Returns a phrase that says how that time was interpreted.
    private mutating func start(
        created: Instant, of video: VideoSource, embedded: Telemetry?, isZoneTheCameras: Bool, witnesses: [PlacedLog]
    ) -> String {
        let meaning = video.tags.clock
        let lastMoment = (video.clips.first?.span.upperBound ?? duration) - TimeSpan(microseconds: 1)
        let length = clock.pieces.piece(at: lastMoment).map {
            $0.instant(at: lastMoment + TimeSpan(microseconds: 1)) - clock.instant(at: .zero)
        }
        let written = meaning == .end ? created - (length ?? .zero) : created
        let source = meaning == .end ? "its creation time, which this camera writes at the end" : "its creation time"
        clock.start = written
        let keepsUTC = embedded?.camera?.keepsUTC
        guard meaning != .start, keepsUTC != true else { return source }
        wallStart = written
        // Older GoPros, and many other cameras, write local time in this tag although it is meant to hold UTC.
        if let local = LogOptions(timezone: settings.rider.source.timezone).instant(onWallClock: written),
            meaning == .local || keepsUTC == false
                || isLocal(
                    local, ratherThan: written, byDefault: isZoneTheCameras && meaning != .end, witnesses: witnesses)
        {
            clock.start = local
            return source + (meaning == .end ? ", in rider.timezone" : " in rider.timezone")
        }
        return meaning == .end ? source : source + ", taken as its start in UTC"
    }

    /// Decides whether a clock of unknown time zone is in `rider.timezone` rather than in UTC. The choice is whichever
    /// makes the logs in `witnesses` cover more of the video. If the coverage is equal, the result is `byDefault`.
    private func isLocal(_ local: Instant, ratherThan utc: Instant, byDefault: Bool, witnesses: [PlacedLog]) -> Bool {
        func covered(from start: Instant) -> Double {
            let filmed = range.moved(by: start - clock.start)
            return witnesses.reduce(0) { sum, log in
                sum
                    + max(
                        0,
                        (min(filmed.upperBound, log.range.upperBound) - max(filmed.lowerBound, log.range.lowerBound))
                            .seconds)
            }
        }
        let gain = covered(from: local) - covered(from: utc)
        return abs(gain) < 0.001 ? byDefault : gain > 0
    }

    /// Returns the instant at which a drone began to film. The drone's log must list exactly one recording that is as
    /// long as the video. Otherwise the result is nil.
    private func recordingStart(in log: Log) -> Instant? {
        let length = firstLength
        let alike = log.recordings.filter { abs(($0.upperBound - $0.lowerBound - length).seconds) < 2 }
        return log.isDated && alike.count == 1 && length > .seconds(4) ? alike[0].lowerBound : nil
    }
}
