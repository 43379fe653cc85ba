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
    /// A log file, read for the rider or a driver, and still on its own clock.
    package func log(at path: String, source: SourceSettings, role: LogOptions.Role, in settings: SceneSettings) throws
        -> PlacedLog
    {
        let identity = Cache.Identity(Cache.Identity(files: [path]), source)
        let log = try cache.value("log \(role)", identity) {
            // Another camera's video serves as a log too.
            let options = LogOptions(source, role: role)
            guard FileKind(of: path) == .footage, !Files.isFolder(path) else {
                return try Log.read(path, options: options)
            }
            guard let embedded = try Telemetry(in: VideoSource(files: [path]), options: options) else {
                throw Failure(path, "this is a video with no GPS track inside; give a log")
            }
            return try embedded.log.get()
        }
        return try filtered(log, from: path, identity: identity, role: role, in: settings)
    }

    func log(of driver: DriverSettings, in settings: SceneSettings) throws -> PlacedLog {
        guard let path = driver.source.log else {
            let key = SettingKey.driver(driver.name, "log")
            if driver.source.feed != nil { throw Failure("\(key) is not set, and a feed needs `curbside live`") }
            let others = settings.drivers.filter { $0.source.log != nil }.map(\.name)
            let advice = driver.name.nearest(in: others).map { "did you mean the driver \($0.quoted)?" }
            throw Failure("\(key) is not set; \(advice ?? "name the driver's log")")
        }
        return try log(at: path, source: driver.source, role: .driver(driver.name), in: settings)
    }

    /// Nil for a rider that has only a position, from the scene or the video's tags.
    func riderLog(_ settings: SceneSettings, video: VideoSource, embedded: Telemetry?) throws -> PlacedLog? {
        if let path = settings.rider.source.log {
            return try log(at: path, source: settings.rider.source, role: .rider, in: settings)
        }
        guard settings.rider.position == nil else { return nil }
        let hasTrack = (try? embedded?.log.get()) != nil
        if !hasTrack, let path = Telemetry.companion(of: video),
            !settings.drivers.contains(where: { $0.source.log.map { Files.areSame($0, path) } ?? false }),
            let log = try? log(at: path, source: settings.rider.source, role: .rider, in: settings)
        {
            return log
        }
        guard let embedded, hasTrack || video.tags.position == nil else { return nil }
        let identity = Cache.Identity(files: video.files)
        return try filtered(embedded.log.get(), from: video.files[0], identity: identity, role: .rider, in: settings)
    }

    func embeddedTrack(in video: VideoSource, settings: SceneSettings) throws -> Telemetry? {
        let options = LogOptions(timezone: settings.rider.source.timezone, role: .rider)
        return try cache.value("embedded track", .init(Cache.Identity(files: video.files), options)) {
            try Telemetry(in: video, options: options)
        }
    }

    func rider(
        _ settings: SceneSettings, video: VideoSource, log: PlacedLog?, embedded: Telemetry?, clock: VideoClock,
        during span: ClosedRange<Instant>
    )
        throws -> Rider
    {
        let motion = try motion(settings, video: video, log: log, embedded: embedded, clock: clock, during: span)
        if let log {
            let first = log.track.fixes[0]
            var pose = Pose(coordinate: first.coordinate)
            (pose.altitude, pose.accuracy) = (first.altitude, first.accuracy)
            let part = smoothed(log, during: span, in: settings)
            let trajectory = settings.rider.isFixed ? Standing(pose) : part.trajectory
            return Rider(trajectory: trajectory, log: log, smoothed: part, motion: motion)
        }
        guard let position = settings.rider.position ?? video.tags.position else {
            if settings.rider.source.feed != nil {
                throw Failure("rider.log is not set, and a feed needs `curbside live`")
            }
            throw Failure(
                video.files[0],
                "it holds no GPS track; give the camera's log with --rider or rider.log, or set rider.position")
        }
        var pose = Pose(coordinate: position)
        if settings.rider.position == nil { pose.altitude = video.tags.altitude }
        return Rider(trajectory: Standing(pose), log: nil, smoothed: nil, motion: motion)
    }

    private func filtered(
        _ log: Log, from path: String, identity: Cache.Identity, role: LogOptions.Role, in settings: SceneSettings
    )
        throws -> PlacedLog
    {
        // Subtitles keep the video's time, which in a time-lapse is not the world's.
        let rate = role == .rider && log.clock == .video ? settings.video.rate : 1
        let identity = Cache.Identity(
            identity, rate, settings.filter, settings.placement.motion, settings.placement.tween)
        let track = try cache.value("track \(role)", identity) {
            do throws(Failure) {
                var fixes = log.freshFixes
                for index in fixes.indices where rate != 1 {
                    fixes[index].time = .epoch + fixes[index].time.sinceEpoch * rate
                }
                return try Track(fixes, filter: settings.filter)
            } catch {
                throw Failure(path, error.message)
            }
        }
        return PlacedLog(path: path, log: log, track: track, role: role, identity: identity)
    }

    private func motion(
        _ settings: SceneSettings, video: VideoSource, log: PlacedLog?, embedded: Telemetry?, clock: VideoClock,
        during span: ClosedRange<Instant>
    )
        throws -> PlacedMotion?
    {
        let given = try settings.rider.axes.map(DeviceAxes.init)
        guard let path = settings.rider.motion else {
            guard let embedded, let motion = embedded.motion else { return nil }
            // The camera's own sensors keep the video's time, whatever the logs' clock says.
            let identity = Cache.Identity(Cache.Identity(files: video.files), clock, given)
            return cache.value("placed motion", identity) {
                let samples = motion.samples.map { sample in
                    var sample = (given ?? .canonical).aligned(sample)
                    sample.time = clock.instant(at: sample.time.sinceEpoch)
                    return sample
                }
                return PlacedMotion(
                    path: video.files[0], samples: samples, count: samples.count,
                    range: samples[0].time...max(samples[0].time, samples[samples.count - 1].time),
                    axes: given ?? .canonical, orientation: nil,
                    isStabilised: embedded.isStabilised, notes: [], identity: identity)
            }
        }
        let options = LogOptions(settings.rider.source, role: .rider)
        let file = Cache.Identity(Cache.Identity(files: [path]), options)
        let read = try cache.value("motion", file) { try MotionLog.read(path, options: options) }
        // A phone's two logs with no date count from one moment, so they keep in step with each other.
        let shared = log.flatMap { $0.log.isDated ? nil : $0.offset }
        let offset = read.isDated ? .zero : shared ?? clock.start - read.samples[0].time
        let wanted = read.samples.indices(neededDuring: span.moved(by: .zero - offset), by: \.time)
        let range = (read.samples[0].time...read.samples[read.samples.count - 1].time).moved(by: offset)
        let identity = Cache.Identity(file, offset, given, wanted)
        return cache.value("placed motion", identity) {
            let orientation = DeviceOrientation(read.samples[wanted])
            let samples = read.samples[wanted].map { sample in
                var sample = (given ?? orientation.axes).aligned(sample)
                sample.time = sample.time + offset
                return sample
            }
            return PlacedMotion(
                path: path, samples: samples, count: read.samples.count, range: range, axes: given ?? orientation.axes,
                orientation: given == nil ? orientation : nil,
                isStabilised: embedded?.isStabilised ?? false, notes: read.notes, identity: identity)
        }
    }
}

extension LogOptions {
    package init(_ source: SourceSettings, role: Role) {
        self.init(columns: source.columns, timezone: source.timezone, interval: source.interval, role: role)
    }
}
