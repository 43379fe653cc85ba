import Alignment
import Geometry
import Models
import Planning
import Platform
import Settings
import Support
import Tracks
import Video
import World

/// Reads the files that a scene names. Loading again is cheap: only what changed is read or worked out again.
package final class ProjectLoader: Sendable {
    /// What to do when a log and the video share no time.
    package enum Overlap: Sendable {
        case required
        /// Warn, for those who are about to mend the clock.
        case optional
    }

    let cache = Cache()
    let picture = PictureWork()

    /// Whether the rider's laps are sought even where the scene does not use them. It takes a pass over the whole log.
    let alwaysFindsLaps: Bool

    package init(alwaysFindsLaps: Bool = false) { self.alwaysFindsLaps = alwaysFindsLaps }

    package func load(_ settings: SceneSettings, overlap: Overlap = .required, monitor: Monitor = Monitor()) throws
        -> Project
    {
        try project(
            from: sources(settings, overlap: overlap, monitor: monitor), waits: waitsForPicture, monitor: monitor)
    }

    /// Like `load`, but the footage is never analysed: the camera's attitude is the prior's. The logs are smoothed
    /// only around the video, and `slack` farther either way, for one who will try other offsets of its clock.
    package func loadFromLogs(
        _ settings: SceneSettings, overlap: Overlap = .required, slack: TimeSpan = .zero, monitor: Monitor = Monitor()
    ) throws -> Project {
        let sources = try sources(settings, overlap: overlap, slack: slack, monitor: monitor)
        return Project(
            sources, prior: try prior(for: sources), solved: Solved(isPending: true), path: riderPath(for: sources))
    }

    /// With the camera solved, where `camera.attitude` asks for that. Unless it `waits`, the analysis goes on in the
    /// background, and the logs stand in.
    func project(from sources: SceneSources, waits: Bool, monitor: Monitor) throws -> Project {
        let prior = try prior(for: sources)
        let solved = try solveCamera(in: sources, prior: prior, waits: waits, monitor: monitor)
        return Project(sources, prior: prior, solved: solved, path: riderPath(for: sources))
    }

    func sources(_ settings: SceneSettings, overlap: Overlap = .required, slack: TimeSpan = .zero, monitor: Monitor)
        throws -> SceneSources
    {
        let video = try video(settings)
        let embedded = try embeddedTrack(in: video, settings: settings)
        try video.requireOnePicture(settings, record: embedded.value?.camera)
        var riderLog = try riderLog(settings, video: video, embedded: embedded)
        var driverLogs = try settings.drivers.map {
            try levelled(log(of: $0, in: settings), with: riderLog, in: settings)
        }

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

        let models = try settings.drivers.map(model(for:))
        let drivers = settings.drivers.indices.map {
            Driver(
                settings: settings.drivers[$0], trajectory: trajectories[$0].trajectory, shape: models[$0].shape,
                gaps: trajectories[$0].gaps)
        }
        let record = cameraRecord(settings, video: video, embedded: embedded.value)
        let mask = try footageMask(settings, video: video, rider: rider, during: timing.range, notes: &notes)
        var (lens, sought) = try lens(settings, video: video, record: record, notes: &notes)
        // The usual lens spans the picture, and not the bars beside it.
        if sought.isAssumed { lens.focal = lens.focal * (Double(mask.value.picture.width) / Double(video.size.width)) }
        let depth = try companion("occlusion.depth", at: settings.occlusion.depth, of: video)
        let matte = try companion("occlusion.matte", at: settings.occlusion.matte, of: video)
        let named = [
            settings.camera.maskFile, settings.camera.profile, settings.map.osm, settings.marksFile,
            rider.motion?.path,
            riderLog?.path,
        ]
        return SceneSources(
            settings: settings, video: video, clock: timing.clock, cameraRecord: record, lens: lens,
            zoom: Zoom(record, on: timing.clock), soughtLens: sought, rider: rider, drivers: drivers,
            driverLogs: driverLogs, models: Dictionary(zip(drivers.map(\.name), models)) { first, _ in first },
            mask: mask, depth: depth, matte: matte, map: try map(settings, duration: video.duration, monitor: monitor),
            marks: try Mark.all(in: settings, frameCount: video.frameTimes.count),
            notes: notes + models.flatMap(\.notes),
            files: [video, depth, matte].flatMap { $0?.files ?? [] } + named.compactMap { $0 } + driverLogs.map(\.path)
                + (riderLog?.laterPaths ?? []) + models.flatMap(\.files), dashboard: dashboard)
    }

    package func model(for driver: DriverSettings) throws -> Model {
        // Drivers that ask for the same model share it.
        var wanted = DriverSettings(name: "")
        (wanted.model, wanted.node, wanted.length) = (driver.model, driver.node, driver.length)
        // A real car's arrow floats over a car of the usual size.
        if driver.model == DriverSettings.noModel {
            (wanted.model, wanted.node) = (DriverSettings(name: "").model, nil)
        }
        (wanted.forward, wanted.up) = (driver.forward, driver.up)
        let slot = driver.length == nil ? "\(wanted.hashValue)" : driver.name
        return try cache.result(of: ModelReading(wanted: wanted, name: Unkeyed(value: driver.name)), slot: slot).value
            .model
    }

    private func video(_ settings: SceneSettings) throws -> VideoSource {
        let files = settings.video.files
        guard !files.isEmpty else { throw Failure("the scene names no video; set video.file, or give --video") }
        if let live = files.first(where: CaptureSource.isLive) {
            throw Failure(live, "a camera or a stream needs `curbside live`; other commands take a video file")
        }
        return try cache.result(of: VideoOpening(files: files.map(FileVersion.init), held: settings.video.duration))
            .value
    }

    private func riderPath(for sources: SceneSources) -> RiderPath? {
        guard sources.settings.placement.ground == .path, let log = sources.rider.smoothed else { return nil }
        return cache.result(of: PathIndexing(log: log.cached)).value
    }
}

private struct ModelReading: LoadingStep {
    let wanted: DriverSettings
    /// The driver whose keys an error names.
    let name: Unkeyed<String>

    func make() throws -> (model: Model, files: [FileVersion]) {
        let model = try Model(wanted, keyPrefix: "driver.\(name.value).")
        return (model, model.files.map(FileVersion.init))
    }

    func isCurrent(_ value: (model: Model, files: [FileVersion])) -> Bool { value.files.allSatisfy(\.isCurrent) }
}

struct VideoOpening: LoadingStep {
    let files: [FileVersion]
    /// The seconds for which a photograph is held.
    let held: Double?

    func make() throws -> VideoSource { try VideoSource(files: files.map(\.path)).held(for: held) }
    func isCurrent(_ value: VideoSource) -> Bool { value.versions.allSatisfy(\.isCurrent) }
}

private struct PathIndexing: LoadingStep {
    let log: Cached<LoggedTrajectory>

    func make() -> RiderPath { RiderPath(log.value.poses) }
}
