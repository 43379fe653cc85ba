import LogFormats
import Platform
import Settings
import Support
import Tracks
import Video
import World

/// Works out the video's clock, and the offset that aligns each log with that clock.
struct Timing {
    /// The source of the video's start time.
    enum Basis {
        case setting, receiver, log
        /// The file's creation time. It is unreliable, because cameras write it in different ways and their clocks are
        /// often wrong.
        case creationTime
    }

    /// The offset of every time zone from UTC is a multiple of this many seconds.
    static let zoneStep = 900.0
    /// A camera's time zone is recognised only if its clock is within this many seconds of the correct time in that
    /// zone.
    static let zoneSlack = 300.0

    var clock: VideoClock
    var notes: [Note] = []
    var basis = Basis.log
    /// The instant at which a log with no date begins. It is the video's start, unless `video.sync` shifts the video
    /// relative to such a log.
    var undatedStart = Instant.epoch
    /// The time on the camera's clock at the first frame, read as if it were UTC. It is nil unless `rider.timezone` can
    /// apply to that clock.
    var wallStart: Instant?
    /// A correction to the start time that the camera recorded. It is needed when the first clip has no recorded clock
    /// and is followed by a pause.
    var startCorrection = TimeSpan.zero
    /// A correction to the times in the camera's own GPS track. It is needed when those times were read in
    /// `rider.timezone` but turn out to be UTC.
    var riderShift = TimeSpan.zero

    let settings: SceneSettings
    private let videoPath: String
    let duration: TimeSpan

    init(
        _ settings: SceneSettings, video: VideoSource, embedded: Telemetry?, speeds: [CameraRecord.Speed?],
        rider: PlacedLog?, drivers: [PlacedLog]
    ) throws(Failure) {
        (self.settings, duration, videoPath) = (settings, video.duration, video.files[0])
        clock = VideoClock(start: .epoch, offset: .seconds(settings.video.offset), rate: settings.video.rate)
        try LogOptions(timezone: settings.rider.source.timezone, role: .rider).requireValidTimezone()
        if let rider, !rider.laterPaths.isEmpty {
            let files = "\(rider.path) and \(rider.laterPaths.count.counted("more file"))"
            notes.append(.note("the rider's log is joined from \(files), which lie beside the video's clips"))
            if case let missing = video.files.count - 1 - rider.laterPaths.count, missing > 0 {
                notes.append(
                    .warning("no log lies beside \(missing.counted("clip")) of the video, so no car is drawn there"))
            }
        } else if let rider, settings.rider.source.log == nil, rider.path != video.files[0] {
            notes.append(.note("rider.log is not set, so it is \(rider.path), which lies beside the video"))
        }
        findPace(video: video, embedded: embedded, speeds: speeds, rider: rider)
        let notesOnPace = notes
        findStart(video: video, embedded: embedded, rider: rider, drivers: drivers)
        undatedStart = clock.start
        guard !settings.video.sync.isEmpty else { return }
        notes = notesOnPace
        try applySync(reference: Self.reference(rider: rider, drivers: drivers, settings: settings))
    }

    /// The video's earliest and latest instants.
    var range: ClosedRange<Instant> { clock.range(lasting: duration) }

    /// Sets each log's offset, which converts the log's own times to the scene's clock.
    func place(rider: inout PlacedLog?, drivers: inout [PlacedLog]) -> [Note] {
        var notes: [Note] = []
        if var log = rider {
            log.offset = log.log.isDated ? riderShift : offset(ofUndated: log.log)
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

    /// Whether a log's times come from a device other than the camera.
    func isIndependent(_ log: PlacedLog) -> Bool { log.path != videoPath && log.log.clock != .video }

    private func undatedNote(_ log: PlacedLog, of driver: DriverSettings?) -> [Note] {
        guard clock.isDated, settings.video.sync.isEmpty else { return [] }
        var text = "\(Paths.name(of: log.path)) has no date, so it starts with the video"
        // Many loggers record only the time of day. If this log seems to do so, suggest the offset that would align it.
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
