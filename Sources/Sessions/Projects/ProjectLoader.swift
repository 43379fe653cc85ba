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

    package init() {}

    package func load(_ settings: SceneSettings, overlap: Overlap = .required, monitor: Monitor = Monitor()) throws
        -> Project
    {
        try project(
            from: sources(settings, overlap: overlap, monitor: monitor), waits: waitsForPicture, monitor: monitor)
    }

    /// Like `load`, but the footage is never analysed: the camera's attitude is the anchor's. The logs are smoothed
    /// only around the video, and `slack` farther either way, for one who will try other offsets of its clock.
    package func loadFromLogs(
        _ settings: SceneSettings, overlap: Overlap = .required, slack: TimeSpan = .zero, monitor: Monitor = Monitor()
    ) throws -> Project {
        let sources = try sources(settings, overlap: overlap, slack: slack, monitor: monitor)
        return project(from: sources, anchor: try anchor(for: sources), solved: nil, notes: [])
    }

    /// With the picture followed, where `camera.attitude` asks for that. Unless it `waits`, the analysis goes on in the
    /// background, and the logs stand in.
    func project(from sources: SceneSources, waits: Bool, monitor: Monitor) throws -> Project {
        let anchor = try anchor(for: sources)
        let (solved, notes) = try followPicture(in: sources, anchor: anchor, waits: waits, monitor: monitor)
        return project(from: sources, anchor: anchor, solved: solved, notes: notes)
    }

    private func project(from sources: SceneSources, anchor: Anchor, solved: (any CameraTrack)?, notes: [Note])
        -> Project
    {
        let track = solved ?? sources.solverInputs.cameraTrack(facing: anchor.source, by: anchor.kind)
        let road = sources.settings.road(along: riderPath(sources.settings, log: sources.rider.smoothed))
        return Project(sources, anchor: anchor, cameraTrack: track, road: road, notes: notes)
    }

    func sources(_ settings: SceneSettings, overlap: Overlap = .required, slack: TimeSpan = .zero, monitor: Monitor)
        throws -> SceneSources
    {
        let video = try video(settings)
        let embedded = try embeddedTrack(in: video, settings: settings)
        var riderLog = try riderLog(settings, video: video, embedded: embedded)
        var driverLogs = try settings.drivers.map { try log(of: $0, in: settings) }

        let timing = Timing(settings, video: video, embedded: embedded, rider: riderLog, drivers: driverLogs)
        var notes = settings.unusedKeyNotes + video.notes + timing.notes
        notes += timing.place(rider: &riderLog, drivers: &driverLogs)
        let rider = try rider(
            settings, video: video, log: riderLog, embedded: embedded, clock: timing.clock,
            during: timing.range.widened(by: slack))
        let trajectories = try trajectories(of: driverLogs, settings: settings, rider: rider, during: timing.range)
        let mismatches = timing.mismatches(rider: riderLog, drivers: driverLogs)
        if overlap == .required, let fatal = mismatches.first(where: \.isFatal) { throw Failure(fatal.text) }
        notes += mismatches.map { .warning($0.text) } + (rider.smoothed?.notes ?? []) + trajectories.flatMap(\.notes)
        notes += rider.motion?.notes ?? []

        let models = try settings.drivers.map(model(for:))
        let drivers = settings.drivers.indices.map {
            Driver(settings: settings.drivers[$0], trajectory: trajectories[$0].trajectory, shape: models[$0].shape)
        }
        let lens = try lens(settings, video: video, embedded: embedded, notes: &notes)
        let named = [
            settings.camera.mask, settings.camera.profile, settings.map.osm, rider.motion?.path, riderLog?.path,
        ]
        return SceneSources(
            settings: settings, video: video, clock: timing.clock, lens: lens, rider: rider, drivers: drivers,
            driverLogs: driverLogs, models: Dictionary(zip(drivers.map(\.name), models)) { first, _ in first },
            mask: try mask(settings), map: try map(settings, duration: video.duration, monitor: monitor),
            notes: notes + models.flatMap(\.notes),
            files: video.files + named.compactMap { $0 } + driverLogs.map(\.path) + models.flatMap(\.files))
    }

    package func model(for driver: DriverSettings) throws -> Model {
        // Drivers that ask for the same model share it.
        let identity = Cache.Identity(driver.model, driver.node, driver.forward, driver.up)
        let slot = "model \(identity.hashValue) " + (driver.length == nil ? "" : driver.name)
        func isCurrent(_ kept: (model: Model, files: Cache.Identity)) -> Bool {
            kept.files == .init(files: kept.model.files)
        }
        return try cache.value(slot, .init(identity, driver.length), isCurrent: isCurrent) {
            let model = try Model.load(driver)
            return (model, .init(files: model.files))
        }.model
    }

    package func mask(_ settings: SceneSettings) throws -> RGBAImage? {
        try settings.camera.mask.map { path in try cache.value("mask", .init(files: [path])) { try Texture.read(path) }
        }
    }

    private func video(_ settings: SceneSettings) throws -> VideoSource {
        let files = settings.video.files
        guard !files.isEmpty else { throw Failure("the scene names no video; set video.file, or give --video") }
        if let live = files.first(where: CaptureSource.isLive) {
            throw Failure(live, "a camera or a stream needs `curbside live`; other commands take a video file")
        }
        func isCurrent(_ video: VideoSource) -> Bool { video.versions.allSatisfy(\.isCurrent) }
        return try cache.value("video", .init(files: files), isCurrent: isCurrent) {
            try VideoSource(files: files)
        }
    }

    private func riderPath(_ settings: SceneSettings, log: SmoothedLog?) -> RiderPath? {
        guard settings.placement.ground == .path, let log else { return nil }
        return cache.value("rider's path", log.identity) { RiderPath(log.own.poses) }
    }
}
