import Geometry
import LogFormats
import Planning
import Platform
import Settings
import Support
import Tracks
import Video
import World

extension ProjectLoader {
    /// Reads and filters the log of the rider or a driver. The result is still on the log's own clock.
    package func log(at path: String, source: SourceSettings, role: LogOptions.Role, in settings: SceneSettings) throws
        -> PlacedLog
    {
        if let given = logsInMemory[path] { return try filtered(given, from: path, role: role, in: settings) }
        var options = LogOptions(source, role: role)
        options.keepsChannels = alwaysKeepsChannels || (role == .rider && !settings.hud.channels.isEmpty)
        let step = LogReading(file: FileVersion(path), options: options)
        return try filtered(cache.result(of: step, slot: "\(role)"), from: path, role: role, in: settings)
    }

    package func log(of driver: DriverSettings, in settings: SceneSettings) throws -> PlacedLog {
        guard let path = driver.source.log else {
            let key = SettingKey.driver(driver.name, "log")
            if driver.source.feed != nil { throw Failure("\(key) is not set, and a feed needs `curbside live`") }
            let others = settings.drivers.filter { $0.source.log != nil }.map(\.name)
            let advice = driver.name.nearest(in: others).map { "did you mean the driver \($0.quoted)?" }
            throw Failure("\(key) is not set; \(advice ?? "name the driver's log")")
        }
        return try log(at: path, source: driver.source, role: .driver(driver.name), in: settings)
    }

    /// Returns a driver's log. If the rider's log is joined from several clips, the first file stands for all of them.
    /// So a ghost can drive any of the rider's laps.
    func log(of driver: DriverSettings, in settings: SceneSettings, sharing rider: PlacedLog?, in video: VideoSource)
        throws -> PlacedLog
    {
        guard let rider, let path = driver.source.log, Files.areSame(path, rider.path), video.files.count > 1,
            rider.path == video.files[0] || !rider.laterPaths.isEmpty
        else { return try log(of: driver, in: settings) }
        return try filtered(rider.read, from: rider.path, role: .driver(driver.name), in: settings)
    }

    /// Returns the rider's log, or nil if the rider has only a fixed position from the scene or the video's tags.
    func riderLog(_ settings: SceneSettings, video: VideoSource, embedded: Cached<Telemetry?>) throws -> PlacedLog? {
        let companions = Telemetry.companions(of: video)
        if let path = settings.rider.source.log {
            // If `rider.log` names the log beside the first clip, the logs beside all of the clips are joined.
            guard companions.count > 1, Files.areSame(path, companions[0].path) else {
                return try log(at: path, source: settings.rider.source, role: .rider, in: settings)
            }
            return try log(joining: companions, of: video, in: settings)
        }
        guard settings.rider.position == nil else { return nil }
        let hasTrack = (try? embedded.value?.log.get()) != nil
        if !hasTrack, let path = companions.first?.path,
            !settings.drivers.contains(where: { $0.source.log.map { Files.areSame($0, path) } ?? false }),
            let log = try? log(joining: companions, of: video, in: settings)
        {
            return log
        }
        guard embedded.value != nil, hasTrack || video.tags.position == nil else { return nil }
        let log = try cache.result(of: EmbeddedLog(telemetry: embedded))
        return try filtered(log, from: video.files[0], role: .rider, in: settings)
    }

    /// Joins the log files beside the video's clips into the rider's log. `companions` must not be empty.
    private func log(
        joining companions: [(path: String, span: Range<TimeSpan>)], of video: VideoSource, in settings: SceneSettings
    ) throws -> PlacedLog {
        let path = companions[0].path
        guard video.files.count > 1 else {
            return try log(at: path, source: settings.rider.source, role: .rider, in: settings)
        }
        let read = try cache.result(of: EmbeddedLog(telemetry: telemetry(joining: companions, in: settings)))
        var log = try filtered(read, from: path, role: .rider, in: settings)
        log.laterPaths = companions.dropFirst().map(\.path)
        return log
    }

    /// Returns the combined telemetry of the files beside a video's clips. The cached value is nil if there are no
    /// files.
    func telemetry(joining companions: [(path: String, span: Range<TimeSpan>)], in settings: SceneSettings) throws
        -> Cached<Telemetry?>
    {
        try cache.result(
            of: CompanionReading(
                files: companions.map { FileVersion($0.path) }, spans: companions.map(\.span),
                options: LogOptions(settings.rider.source, role: .rider)))
    }

    /// Returns the recording speed in the metadata of each of the video's files. `embedded` has only the first file's
    /// tags, so the other files are read separately. If the video has a GPS clock, the speed is measured from that
    /// clock, and every element of the result is nil.
    func statedSpeeds(of video: VideoSource, embedded: Telemetry?) throws -> [CameraRecord.Speed?] {
        guard let camera = embedded?.camera, embedded?.receiverClock.isEmpty == true else {
            return video.versions.map { _ in nil }
        }
        return try [camera.speed]
            + video.versions.dropFirst().map { try cache.result(of: SpeedReading(file: $0), slot: $0.path).value }
    }

    func embeddedTrack(in video: VideoSource, settings: SceneSettings) throws -> Cached<Telemetry?> {
        let options = LogOptions(timezone: settings.rider.source.timezone, role: .rider)
        return try cache.result(of: TelemetryReading(video: video, options: options))
    }

    func rider(
        _ settings: SceneSettings, video: VideoSource, log: PlacedLog?, embedded: Cached<Telemetry?>, clock: VideoClock,
        during span: ClosedRange<Instant>
    )
        throws -> Rider
    {
        let motion = try motion(settings, video: video, log: log, embedded: embedded, clock: clock, during: span)
        if let log {
            let first = log.track.fixes[0]
            var pose = VehicleState(coordinate: first.coordinate)
            (pose.altitude, pose.accuracy) = (first.altitude, first.accuracy)
            let part = smoothed(log, during: span, in: settings)
            return Rider(log: log, smoothed: part, standing: settings.rider.isFixed ? pose : nil, cachedMotion: motion)
        }
        guard let position = settings.rider.position ?? video.tags.position else {
            if settings.rider.source.feed != nil {
                throw Failure("rider.log is not set, and a feed needs `curbside live`")
            }
            throw Failure(
                video.files[0],
                "it holds no GPS track; give the camera's log with --rider or rider.log, or set rider.position")
        }
        var pose = VehicleState(coordinate: position)
        if settings.rider.position == nil { pose.altitude = video.tags.altitude }
        return Rider(log: nil, smoothed: nil, standing: pose, cachedMotion: motion)
    }

    /// If the rider's log is timed in video time, as subtitles are, applies the video's pauses and changes of speed to
    /// the log's times. Any other log is returned unchanged.
    func paced(_ log: PlacedLog, by clock: VideoClock, in settings: SceneSettings) throws -> PlacedLog {
        let pace = VideoClock(pacedAs: clock)
        guard log.log.clock == .video, pace != VideoClock(start: .epoch, rate: settings.video.rate) else { return log }
        var paced = try filtered(log.read, from: log.path, role: log.role, pace: pace, in: settings)
        paced.laterPaths = log.laterPaths
        return paced
    }

    /// Converts a driver's altitudes to the rider's vertical datum. The conversion is made only if both logs state
    /// their datum and `placement.ground` is "logged", because only that setting compares the two altitudes. `rider` is
    /// nil if the rider has no log. The rider's altitude then comes from the video, and is relative to sea level.
    func levelled(_ log: PlacedLog, with rider: PlacedLog?, in settings: SceneSettings) throws -> PlacedLog {
        guard settings.placement.ground == .logged,
            let change = DatumChange(from: log.log, to: rider?.log)
        else { return log }
        return try filtered(log.read, from: log.path, role: log.role, datumChange: change, in: settings)
    }

    private func filtered(
        _ log: Cached<Log>, from path: String, role: LogOptions.Role, pace: VideoClock? = nil,
        datumChange: DatumChange? = nil,
        in settings: SceneSettings
    ) throws -> PlacedLog {
        // Subtitles are timed in video time, which differs from real time in a time-lapse.
        let rate = role == .rider && log.value.clock == .video ? settings.video.rate : 1
        do {
            let adjustment = LogAdjustment(
                pace: pace ?? VideoClock(start: .epoch, rate: rate), datumChange: datumChange)
            let step = Filtering(log: log, adjustment: adjustment, filter: settings.filter)
            let track = try cache.result(
                of: step, slot: "\(role)\(pace == nil && datumChange == nil ? "" : " adjusted")")
            return PlacedLog(path: path, role: role, read: log, adjustment: adjustment, filtered: track)
        } catch {
            throw Failure(path, error.message)
        }
    }
}

private struct LogReading: LoadingStep {
    let file: FileVersion
    let options: LogOptions

    func make() throws -> Log {
        // A video from another camera can be used as a log, if it has a GPS track.
        guard FileKind(of: file.path) == .footage, !Files.isFolder(file.path) else {
            return try Log.read(file.path, options: options)
        }
        guard let embedded = try Telemetry(in: VideoSource(files: [file.path]), options: options) else {
            throw Failure(file.path, "this is a video with no GPS track inside; give a log")
        }
        return try embedded.log.get()
    }
}

private struct CompanionReading: LoadingStep {
    let files: [FileVersion]
    let spans: [Range<TimeSpan>]
    let options: LogOptions

    func make() throws -> Telemetry? {
        try Telemetry.read(clips: zip(files, spans).map { (path: $0.path, span: $1) }, options: options)
    }
}

private struct SpeedReading: LoadingStep {
    let file: FileVersion

    func make() throws -> CameraRecord.Speed? { try Telemetry(in: VideoSource(files: [file.path]))?.camera?.speed }
}

private struct TelemetryReading: LoadingStep {
    let video: VideoSource
    let options: LogOptions

    func make() throws -> Telemetry? { try Telemetry(in: video, options: options) }
}

private struct EmbeddedLog: LoadingStep {
    let telemetry: Cached<Telemetry?>

    func make() throws -> Log {
        guard let log = telemetry.value?.log else { throw Failure("the video holds no GPS track") }
        return try log.get()
    }
}

private struct Filtering: LoadingStep {
    let log: Cached<Log>
    let adjustment: LogAdjustment
    let filter: FilterSettings

    func make() throws(Failure) -> Track { try Track(adjustment.applied(to: log.value.freshFixes), filter: filter) }
}

/// The changes that put a log's times on a real clock, and its altitudes in the rider's datum.
struct LogAdjustment: Equatable, Sendable {
    let pace: VideoClock
    let datumChange: DatumChange?

    func applied(to logged: [Fix]) -> [Fix] {
        var fixes = logged
        if pace != VideoClock(start: .epoch) {
            for index in fixes.indices { fixes[index].time = pace.instant(at: fixes[index].time.sinceEpoch) }
            fixes = fixes.inOrder(by: \.time)
        }
        if let datumChange {
            for index in fixes.indices {
                fixes[index].altitude = fixes[index].altitude.map {
                    $0 + datumChange.metres(at: fixes[index].coordinate)
                }
            }
        }
        return fixes
    }
}

extension Array {
    /// Returns the elements sorted by time, keeping only the first of those with equal times. Equal times occur when
    /// clips overlap.
    func inOrder(by time: (Element) -> Instant) -> [Element] {
        guard zip(self, dropFirst()).contains(where: { time($1) <= time($0) }) else { return self }
        return sorted { time($0) < time($1) }.reduce(into: []) { kept, next in
            if kept.last.map(time) != time(next) { kept.append(next) }
        }
    }
}

extension LogOptions {
    package init(_ source: SourceSettings, role: Role) {
        self.init(columns: source.columns, timezone: source.timezone, interval: source.interval, role: role)
    }
}
