import Live
import LogFormats
import Models
import Planning
import Platform
import Projects
import SceneFile
import Settings
import Support
import Tracks
import Video
import World

/// A live scene with its files loaded. It contains everything except the incoming video and the feeds.
struct LiveProject: Sendable {
    /// The motion of a rider or driver that has no live feed.
    enum Part: Sendable {
        case standing(VehicleState)
        /// A log that is played back, starting from its first fix when the first video frame arrives.
        case played(any Trajectory, start: Instant)
        /// A lap that starts each time that the rider crosses `line`.
        case lap(EndlessLap, start: Instant, line: TimingLine)
        /// Motion that was logged together with the footage. It follows the footage's clock, and loops when the footage
        /// loops.
        case filmed(any Trajectory)
    }

    let assignments: [Assignment]
    let settings: SceneSettings
    let source: CaptureSource
    let models: [String: Model]
    let mask: RGBAImage?
    private(set) var map = MapData()
    private(set) var parts: [Subject: Part] = [:]
    /// The footage and its logs, loaded as for a replay. It is nil unless logs were recorded together with the footage.
    private(set) var filmed: Project?
    private(set) var notes: [Note] = []
    private(set) var inputFiles: [String] = []

    init(_ document: SceneDocument, source: CaptureSource, loader: ProjectLoader, monitor: Monitor) throws {
        let settings = try document.settings()
        (assignments, self.settings, self.source) = (document.assignments, settings, source)
        models = try Dictionary(settings.drivers.map { ($0.name, try loader.model(for: $0)) }) { first, _ in first }
        mask = try loader.mask(settings)
        notes = settings.unusedKeyNotes + settings.drivers.flatMap { models[$0.name]?.notes ?? [] }
        if settings.camera.mask == CameraSettings.automaticMask || settings.occlusion.depth != nil
            || settings.occlusion.matte != nil
        {
            notes.append(.note("live, only a camera.mask image and the buildings of map.osm can hide a car"))
        }
        let named = [document.path, settings.camera.maskFile, settings.camera.profile, settings.map.osm]
        inputFiles = (named + settings.subjects.map(\.source.log)).compactMap { $0 } + models.values.flatMap(\.files)
        inputFiles += source.footage?.files ?? []

        guard source.footage != nil || (-60...5).contains(settings.video.offset) else {
            throw Failure("video.offset", "when live it is minus the picture's delay, from -60 to 5 s; set it to 0")
        }
        map = try loader.map(settings, duration: nil, monitor: monitor)
        try loadFilmed(with: loader, monitor: monitor)
        for (subject, origin) in settings.subjects where origin.feed == nil && parts[subject] == nil {
            parts[subject] = try part(of: subject, from: origin, loader: loader)
        }
        if !isAttitudeFilmed, [.picture, .sensors].contains(settings.camera.attitude) || settings.rider.motion != nil {
            notes.append(.note("when live, the camera faces by the rider's heading or course, or by camera.heading"))
        }
        if settings.hud.gauges.contains(where: { ![.speed, .g].contains(HUDSettings.Panel(gauge: $0)) }) {
            notes.append(.note("when live, only the speed and g gauges have readings"))
        }
        if settings.placement.latency > 0, settings.drivers.contains(where: { $0.source.feed != nil }) {
            notes.append(.note("placement.latency delays only logs, because a feed's fixes are already late"))
        }
        if settings.placement.ground == .path, settings.placement.motion != .live || filmed == nil,
            !(filmed?.scene.road is PathRoad)
        {
            notes.append(.note("when live, the rider's path ahead is not known, so the ground is flat"))
        }
    }

    /// Whether the camera's attitude comes from the logs that were recorded with the footage.
    var isAttitudeFilmed: Bool { filmed.map { $0.prior.kind != .fixed } ?? false }

    /// Whether the motion of `subject` must be sampled into the recording, because it has no feed whose fixes a replay
    /// could use.
    func isSampled(_ subject: Subject) -> Bool {
        parts[subject] != nil && (subject != .rider || settings.rider.position == nil || isAttitudeFilmed)
    }

    /// The offset between the picture's clock and the feeds' clock. It is zero when a file is played, because
    /// `video.offset` then relates the file to its own logs and not to the feeds.
    var pictureOffset: TimeSpan { source.footage == nil ? .seconds(settings.video.offset) : .zero }

    private mutating func loadFilmed(with loader: ProjectLoader, monitor: Monitor) throws {
        var logged = settings
        logged.drivers.removeAll { $0.source.feed != nil || $0.source.log == nil }
        guard let footage = source.footage, footage.kind != .photograph, settings.rider.source.feed == nil,
            settings.rider.position == nil || settings.rider.motion != nil || !logged.drivers.isEmpty
        else { return }
        let project = try loader.loadFromLogs(logged, overlap: .optional, monitor: monitor)
        filmed = project
        parts[.rider] = .filmed(project.scene.rider)
        for driver in project.scene.drivers { parts[.driver(driver.name)] = .filmed(driver.trajectory) }
        // A live picture is never analysed, so drop the note which says that the lens will be estimated from the
        // picture.
        let moot = [CameraSettings.soughtLensNote] + (isAttitudeFilmed ? [] : project.prior.notes)
        notes += project.notes.filter { !moot.contains($0) }
        inputFiles += project.inputFiles
    }

    private mutating func part(of subject: Subject, from origin: SourceSettings, loader: ProjectLoader) throws -> Part {
        guard let path = origin.log else {
            if subject == .rider, let position = settings.rider.position ?? source.footage?.tags.position {
                return .standing(VehicleState(coordinate: position))
            }
            let others = subject == .rider ? "rider.position" : "\(subject.key("log"))"
            throw Failure(
                "\(subject.key("feed")) is not set; name a feed, such as \"pusher\" or a device, or \(others)")
        }
        let role = subject.driverName.map(LogOptions.Role.driver) ?? .rider
        let log = try loader.log(at: path, source: origin, role: role, in: settings)
        notes += log.log.notes
        let first = VehicleState(coordinate: log.track.fixes[0].coordinate)
        if subject == .rider, settings.rider.isFixed { return .standing(first) }
        // Smooth the whole log, because a session has no fixed length and may reach any part of it.
        let whole = loader.smoothed(log, during: log.range, in: settings, for: "live").own
        if let name = subject.driverName, let choice = settings[driver: name].lap {
            let (lap, laps) = try loader.lap(choice, of: log, for: name, in: settings)
            return .lap(EndlessLap(whole, lap: lap, isCircuit: laps.finish == nil), start: lap.start, line: laps.line)
        }
        if !log.track.isTimeless { notes.append(.note("\(Paths.name(of: path)) is played from the first picture on")) }
        guard subject != .rider else { return .played(whole, start: log.range.lowerBound) }
        let motion = loader.motion(ofDriver: log, during: log.range, in: settings, for: "live").trajectory
        return .played(motion, start: log.range.lowerBound)
    }
}
