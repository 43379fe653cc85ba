import Alignment
import Geometry
import LogFormats
import Models
import Planning
import Platform
import Settings
import Support
import Tracks
import Video
import World

/// Reads the files that a scene names. Reloading is cheap, because only the steps whose inputs changed are repeated.
package final class ProjectLoader: Sendable {
    /// What to do when a log and the video do not overlap in time.
    package enum Overlap: Sendable {
        case required
        /// Warn instead of failing. This suits commands that help the user to correct the clock.
        case optional
    }

    let cache = Cache()
    let picture = PictureWork()

    /// Whether to find the rider's laps even if the scene does not use them. Finding laps costs a pass over the whole
    /// log.
    let alwaysFindsLaps: Bool
    /// Whether to read every log's channels, even if no gauge shows them.
    let alwaysKeepsChannels: Bool

    /// Logs that are not in files, by the name that the settings give in place of a path.
    let logsInMemory: [String: Cached<Log>]

    package init(alwaysFindsLaps: Bool = false, alwaysKeepsChannels: Bool = false, logsInMemory: [String: Log] = [:]) {
        (self.alwaysFindsLaps, self.logsInMemory) = (alwaysFindsLaps, logsInMemory.mapValues(Cached.init))
        self.alwaysKeepsChannels = alwaysKeepsChannels
    }

    package func load(_ settings: SceneSettings, overlap: Overlap = .required, monitor: Monitor = Monitor()) throws
        -> Project
    {
        try project(
            from: sources(settings, overlap: overlap, monitor: monitor), waits: waitsForPicture, monitor: monitor)
    }

    /// Loads a project without analysing the footage, so the camera's attitude comes from the logs. The logs are
    /// smoothed only near the video's time range. A caller that will try other clock offsets can pass `slack`, which
    /// extends the smoothed part of the rider's log at both ends.
    package func loadFromLogs(
        _ settings: SceneSettings, overlap: Overlap = .required, slack: TimeSpan = .zero, monitor: Monitor = Monitor()
    ) throws -> Project {
        let sources = try sources(settings, overlap: overlap, slack: slack, monitor: monitor)
        return Project(
            sources, prior: try prior(for: sources), solved: Solved(isPending: true), path: riderPath(for: sources),
            live: liveRider(for: sources), cache: cache)
    }

    /// Builds the project, and solves the camera if `camera.attitude` asks for that. If `waits` is false, the analysis
    /// runs in the background, and the attitude comes from the logs until the analysis is done.
    func project(from sources: SceneSources, waits: Bool, monitor: Monitor) throws -> Project {
        let prior = try prior(for: sources)
        let solved = try solveCamera(in: sources, prior: prior, waits: waits, monitor: monitor)
        return Project(
            sources, prior: prior, solved: solved, path: riderPath(for: sources), live: liveRider(for: sources),
            cache: cache)
    }

    func sources(_ settings: SceneSettings, overlap: Overlap = .required, slack: TimeSpan = .zero, monitor: Monitor)
        throws -> SceneSources
    {
        func report(_ share: Double) throws {
            monitor.progress("Loading", share)
            try monitor.checkCancelled()
        }
        try report(0)
        let video = try video(settings)
        try report(0.25)
        let embedded = try embeddedTrack(in: video, settings: settings)
        try video.requireOnePicture(settings, record: embedded.value?.camera)
        var riderLog = try riderLog(settings, video: video, embedded: embedded)
        var driverLogs = try settings.drivers.map {
            try levelled(log(of: $0, in: settings, sharing: riderLog, in: video), with: riderLog, in: settings)
        }
        try report(0.5)

        let timing = try Timing(
            settings, video: video, embedded: embedded.value, speeds: statedSpeeds(of: video, embedded: embedded.value),
            rider: riderLog, drivers: driverLogs)
        riderLog = try riderLog.map { try paced($0, by: timing.clock, in: settings) }
        var notes = settings.unusedKeyNotes + video.notes + timing.notes
        if settings.video.duration != nil, video.kind != .photograph {
            notes.append(.warning("video.duration is ignored, because video.file is not one photograph"))
        }
        notes += timing.place(rider: &riderLog, drivers: &driverLogs)
        let rider = try rider(
            settings, video: video, log: riderLog, embedded: embedded, clock: timing.clock,
            during: timing.range.widened(by: slack))
        let laps = riderLaps(rider, drivers: driverLogs, in: settings)
        let trajectories = try trajectories(
            of: driverLogs, settings: settings, rider: rider, laps: laps, during: timing.range)
        let dashboard = try dashboard(of: rider, laps: laps, in: settings, notes: &notes)
        let mismatches = timing.mismatches(rider: riderLog, drivers: driverLogs)
        if overlap == .required, let fatal = mismatches.first(where: \.isFatal) { throw Failure(fatal.text) }
        notes += mismatches.map { .warning($0.text) } + (rider.smoothed?.notes ?? []) + trajectories.flatMap(\.notes)
        notes += rider.motion?.notes ?? []
        try report(0.75)

        let models = try settings.drivers.map(model(for:))
        let drivers = settings.drivers.indices.map {
            Driver(
                settings: settings.drivers[$0], trajectory: trajectories[$0].trajectory, shape: models[$0].shape,
                gaps: trajectories[$0].gaps)
        }
        let record = cameraRecord(settings, video: video, embedded: embedded.value)
        let mask = try footageMask(settings, video: video, rider: rider, during: timing.range, notes: &notes)
        var (lens, sought) = try lens(settings, video: video, record: record, notes: &notes)
        // The default field of view applies to the picture between the black bars, and not to the whole frame.
        if sought.isAssumed { lens.focal = lens.focal * (Double(mask.value.picture.width) / Double(video.size.width)) }
        let depth = try companion("occlusion.depth", at: settings.occlusion.depth, of: video)
        let matte = try companion("occlusion.matte", at: settings.occlusion.matte, of: video)
        let detections = try detections(settings, video: video)
        try report(1)
        let named = [
            settings.camera.maskFile, settings.camera.profile, settings.map.osm, settings.marksFile,
            settings.detectionsFile,
            rider.motion?.path,
            riderLog?.path,
        ]
        return SceneSources(
            settings: settings, video: video, clock: timing.clock, cameraRecord: record, lens: lens,
            zoom: Zoom(record, on: timing.clock), soughtLens: sought, rider: rider, drivers: drivers,
            driverLogs: driverLogs, models: Dictionary(zip(drivers.map(\.name), models)) { first, _ in first },
            mask: mask, depth: depth, matte: matte, map: try map(settings, duration: video.duration, monitor: monitor),
            marks: try Mark.all(in: settings, frameCount: video.frameTimes.count), detections: detections,
            notes: notes + (detections?.value.notes ?? []) + models.flatMap(\.notes),
            files: [video, depth, matte].flatMap { $0?.files ?? [] } + named.compactMap { $0 } + driverLogs.map(\.path)
                + (riderLog?.laterPaths ?? []) + models.flatMap(\.files), dashboard: dashboard,
            spreadKeyframes: cache.result(of: KeyframeSpreading(video: video)).value)
    }

    package func model(for driver: DriverSettings) throws -> Model {
        // Copy only the settings that affect the model, so that drivers with the same model share one cached copy.
        var wanted = DriverSettings(name: "")
        (wanted.model, wanted.node, wanted.length) = (driver.model, driver.node, driver.length)
        // A driver with no model still needs the default model's size, which sets the height of the arrow over the real
        // car.
        if driver.model == DriverSettings.noModel {
            (wanted.model, wanted.node) = (DriverSettings(name: "").model, nil)
        }
        (wanted.forward, wanted.up) = (driver.forward, driver.up)
        let slot = driver.length == nil ? "\(wanted.hashValue)" : driver.name
        return try cache.result(of: ModelReading(wanted: wanted, name: Unkeyed(value: driver.name)), slot: slot).value
            .model
    }

    /// Opens the scene's video, and reads none of its other files.
    package func video(_ settings: SceneSettings) throws -> VideoSource {
        let files = settings.video.files
        guard !files.isEmpty else { throw Failure("the scene names no video; set video.file, or give --video") }
        if let live = files.first(where: CaptureSource.isLive) {
            throw Failure(live, "a camera or a stream needs `curbside live`; other commands take a video file")
        }
        return try cache.result(of: VideoOpening(files: files.map(FileVersion.init), held: settings.video.duration))
            .value
    }

    private func riderPath(for sources: SceneSources) -> RiderPath? {
        let placement = sources.settings.placement
        guard placement.ground == .path, placement.motion != .live, let log = sources.rider.smoothed else { return nil }
        return cache.result(of: PathIndexing(log: log.cached)).value
    }
}

private struct ModelReading: LoadingStep {
    let wanted: DriverSettings
    /// The driver's name, which is used only to name the right key in an error message.
    let name: Unkeyed<String>

    func make() throws -> (model: Model, files: [FileVersion]) {
        let model = try Model(wanted, keyPrefix: "driver.\(name.value).")
        return (model, model.files.map(FileVersion.init))
    }

    func isCurrent(_ value: (model: Model, files: [FileVersion])) -> Bool { value.files.allSatisfy(\.isCurrent) }
}

struct VideoOpening: LoadingStep {
    let files: [FileVersion]
    /// How long to show the picture, in seconds, if the file is a photograph.
    let held: Double?

    func make() throws -> VideoSource { try VideoSource(files: files.map(\.path)).held(for: held) }
    func isCurrent(_ value: VideoSource) -> Bool { value.versions.allSatisfy(\.isCurrent) }
}

private struct PathIndexing: LoadingStep {
    let log: Cached<LoggedTrajectory>

    func make() -> RiderPath { RiderPath(log.value.poses) }
}
