import LogFormats
import Platform
import Settings
import Support
import Video
import World

// The instant of the video's first frame.
extension Timing {
    mutating func findStart(video: VideoSource, embedded: Telemetry?, rider: PlacedLog?, drivers: [PlacedLog]) {
        let ownClock = zip(drivers, settings.drivers).filter { $1.offset != .start && $1.lap == nil }.map(\.0)
        let dated = ([rider].compactMap { $0 } + ownClock).filter(\.log.isDated)
        let first = dated.first { !$0.track.isTimeless || settings.video.start == .firstFix } ?? dated.first
        let firstFix = first.map { "the first fix of \(Paths.name(of: $0.path))" }
        let witnesses = dated.filter(isIndependent)
        // Where `rider.timezone` is needed for the rider's own log, it may say nothing of the camera.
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
                // A dashcam's creation time is local. If that is a zone ahead of its GPS clock, the GPS clock is UTC.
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
            // A drone's subtitles name no zone, but they give the fraction of a second that a creation time lacks.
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

    /// The start by a clock that the camera recorded beside its picture, and the log that came with that clock.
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

    /// Sets the start from the creation time, and says how that was read.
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
        // An older GoPro writes its own wall clock where UTC belongs, and so do many other cameras.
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

    /// Whether a clock that may be in either zone is in `rider.timezone` and not in UTC. The reading under which the
    /// `witnesses` cover more of the video wins, and `byDefault` settles a tie.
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

    /// When a drone began to film, if its log marks just one recording that is as long as the video.
    private func recordingStart(in log: Log) -> Instant? {
        let length = firstLength
        let alike = log.recordings.filter { abs(($0.upperBound - $0.lowerBound - length).seconds) < 2 }
        return log.isDated && alike.count == 1 && length > .seconds(4) ? alike[0].lowerBound : nil
    }
}
