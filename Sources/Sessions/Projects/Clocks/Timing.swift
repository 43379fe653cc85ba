import LogFormats
import Platform
import Settings
import Support
import Tracks
import Video
import World

/// Finds the video's clock, and sets each log on it.
struct Timing {
    /// What the video's start rests on.
    enum Basis {
        case setting, receiver, log
        /// Cameras write it in different ways, and their clocks are often wrong.
        case creationTime
    }

    var clock: VideoClock
    var notes: [Note] = []
    var basis = Basis.log
    /// Where a log with no date begins. That is the video's start, until `video.sync` moves the video against it.
    var undatedStart = Instant.epoch

    let settings: SceneSettings
    let duration: TimeSpan

    init(
        _ settings: SceneSettings, video: VideoSource, embedded: Telemetry?, rider: PlacedLog?, drivers: [PlacedLog]
    ) throws(Failure) {
        (self.settings, duration) = (settings, video.duration)
        clock = VideoClock(start: .epoch, offset: .seconds(settings.video.offset), rate: settings.video.rate)
        if let rider, settings.rider.source.log == nil, rider.path != video.files[0] {
            notes.append(.note("rider.log is not set, so it is \(rider.path), which lies beside the video"))
        }
        findPace(video: video, embedded: embedded, rider: rider)
        let notesOnPace = notes
        findStart(video: video, embedded: embedded, rider: rider, drivers: drivers)
        undatedStart = clock.start
        guard !settings.video.sync.isEmpty else { return }
        notes = notesOnPace
        try applySync(reference: Self.reference(rider: rider, drivers: drivers, settings: settings))
    }

    /// The video's earliest and latest instants.
    var range: ClosedRange<Instant> { clock.range(lasting: duration) }

    /// Sets each log's offset.
    func place(rider: inout PlacedLog?, drivers: inout [PlacedLog]) -> [Note] {
        var notes: [Note] = []
        if var log = rider {
            log.offset = log.log.isDated ? .zero : offset(ofUndated: log.log)
            if log.log.clock == .own { notes += undatedNote(log, of: nil) }
            rider = log
        }
        for (index, driver) in settings.drivers.enumerated() where driver.lap == nil {
            let log = drivers[index].log
            guard case .seconds(let seconds) = driver.offset else {
                drivers[index].offset = clock.instant(at: .zero) - drivers[index].firstTime
                continue
            }
            if let start = log.videoStart, clock.isDated {
                drivers[index].offset = start.sinceEpoch
            } else if !log.isDated {
                drivers[index].offset = offset(ofUndated: log)
                notes += undatedNote(drivers[index], of: driver)
            }
            drivers[index].offset += .seconds(seconds)
        }
        return notes
    }

    private func offset(ofUndated log: Log) -> TimeSpan {
        log.clock == .video ? clock.start.sinceEpoch : undatedStart - log.origin
    }

    private mutating func findStart(
        video: VideoSource, embedded: Telemetry?, rider: PlacedLog?, drivers: [PlacedLog]
    ) {
        let ownClock = zip(drivers, settings.drivers).filter { $1.offset != .start && $1.lap == nil }.map(\.0)
        let dated = ([rider].compactMap { $0 } + ownClock).filter(\.log.isDated)
        let first = dated.first { !$0.track.isTimeless || settings.video.start == .firstFix } ?? dated.first
        let firstFix = first.map { "the first fix of \(Paths.name(of: $0.path))" }

        let source: String
        if case .at(let start) = settings.video.start {
            (clock.start, basis, source) = (start, .setting, "video.start")
        } else if settings.video.start == .firstFix, let first, let firstFix {
            (clock.start, source) = (first.firstTime, firstFix)
        } else if let embedded, let start = embedded.start {
            (clock.start, basis, source) = (
                start, embedded.receiverClock.isEmpty ? .log : .receiver, embedded.clockName
            )
        } else if let rider, let start = rider.log.videoStart {
            (clock.start, source) = (start, "the clock in \(Paths.name(of: rider.path))")
        } else if let rider, let start = recordingStart(in: rider.log) {
            (clock.start, source) = (start, "the recording of its length that \(Paths.name(of: rider.path)) marks")
        } else if let created = video.tags.creationTime {
            let isLocal = embedded?.camera?.keepsUTC == false
            let length = (video.clips.first?.span.upperBound ?? duration) * clock.rate
            (clock.start, source) = start(created: created, video.tags.clock, length: length, isLocal: isLocal)
            basis = .creationTime
        } else if let first, let firstFix {
            (clock.start, source) = (first.firstTime, firstFix)
            if !first.track.isTimeless {
                let advice = "set video.start, or run `curbside sync`"
                notes.append(.warning("the video has no clock, so it is taken to start with \(firstFix); \(advice)"))
                return
            }
        } else {
            clock.isDated = false
            notes.append(.note("neither the video nor a log has a date, so each log starts with the video"))
            return
        }
        notes.append(.note("the video starts at \(clock.start), by \(source)"))
    }

    /// `length` is how long the first file lasted.
    private func start(created: Instant, _ meaning: VideoTags.Clock, length: TimeSpan, isLocal: Bool) -> (
        Instant, source: String
    ) {
        switch meaning {
        case .start: return (created, "its creation time")
        case .end: return (created - length, "its creation time, which this camera writes at the end")
        case .local, .unknown:
            // An older GoPro writes its own wall clock where UTC belongs.
            guard meaning == .local || isLocal,
                let start = LogOptions(timezone: settings.rider.source.timezone).instant(onWallClock: created)
            else { return (created, "its creation time, taken as its start in UTC") }
            return (start, "its creation time in rider.timezone")
        }
    }

    /// When a drone began to film, if its log marks just one recording that is as long as the video.
    private func recordingStart(in log: Log) -> Instant? {
        let length = firstLength
        let alike = log.recordings.filter { abs(($0.upperBound - $0.lowerBound - length).seconds) < 2 }
        return log.isDated && alike.count == 1 && length > .seconds(4) ? alike[0].lowerBound : nil
    }

    private func undatedNote(_ log: PlacedLog, of driver: DriverSettings?) -> [Note] {
        guard clock.isDated, settings.video.sync.isEmpty else { return [] }
        var text = "\(Paths.name(of: log.path)) has no date, so it starts with the video"
        // Many loggers keep the time of day alone.
        let (origin, length) = (log.log.origin, log.range.upperBound - log.range.lowerBound)
        let lead = (clock.start.timeOfDay - origin.sinceEpoch).seconds.remainder(dividingBy: 86400)
        if log.log.clock == .own, (60..<86400).contains(origin.unixSeconds), abs(lead) > 0.001,
            (-duration.seconds...length.seconds).contains(lead)
        {
            let key = driver.map { SettingKey.driver($0.name, "offset") } ?? "video.offset"
            let value = (driver == nil ? lead : -lead).trimmed(places: 3)
            text += "; if its times are times of day in UTC, set \(key) = \(value)"
        }
        return [.note(text)]
    }
}
