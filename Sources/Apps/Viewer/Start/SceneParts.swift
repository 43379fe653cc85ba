import LogFormats
import Platform
import Projects
import SceneFile
import Settings
import Support
import Video

/// The files that have been supplied for a new scene, and the role of each.
struct SceneParts: Sendable {
    enum Owner: String, CaseIterable, Sendable { case rider, driver }

    struct Part: Sendable {
        let path: String
        let kind: DroppedFile
        /// Whether a log is the rider's or a driver's. It is nil until the user has chosen.
        var owner: Owner?
        /// Whether the camera's position is known, from a track or a tag in the video or from a log beside it.
        private(set) var hasPosition = false
        fileprivate var companion: String?

        /// Reads the file. Throws if the file cannot be used in a scene.
        init(reading path: String) throws {
            (self.path, kind) = (path, try DroppedFile(path))
            if kind == .model {
                var driver = DriverSettings(name: SettingKey.anyName)
                driver.model = Paths.resolved(path)
                _ = try ProjectLoader().model(for: driver)
            } else if kind == .video {
                let video = try VideoSource(files: [path])
                let hasTrack = (try? Telemetry(in: video)?.log.get()) != nil
                companion = Telemetry.companion(of: video)
                hasPosition = hasTrack || companion != nil || video.tags.position != nil
            }
        }
    }

    private(set) var all: [Part] = []
    /// Settings that came with some of the files, such as the start line and a log's columns.
    var keys: [Assignment] = []

    /// The videos sorted by name, which is the order in which a camera records its clips.
    var videos: [Part] { parts(.video).sorted { $0.path.compare($1.path, options: .numeric) == .orderedAscending } }
    var rider: Part? { all.first { $0.owner == .rider } }
    /// The logs whose owner is unknown. Once the rider's log is chosen, all other logs belong to drivers.
    var undecided: [Part] { rider == nil ? parts(.log).filter { $0.owner == nil } : [] }
    /// The drivers' logs, including any log whose owner has not been chosen yet.
    var drivers: [Part] { parts(.log).filter { $0.owner != .rider } }

    var hasCameraPosition: Bool { rider != nil || videos.first?.hasPosition == true }
    var canPlay: Bool { !videos.isEmpty && hasCameraPosition }
    /// Whether there are logs and no video, so that their laps can be shown alone.
    var hasOnlyLogs: Bool { videos.isEmpty && !parts(.log).isEmpty }
    var isComplete: Bool { canPlay && !drivers.isEmpty && undecided.isEmpty }

    func parts(_ kind: DroppedFile) -> [Part] { all.filter { $0.kind == kind } }

    /// Adds a file, unless it has already been added. If a scene can have only one file of this kind, the new file
    /// replaces the earlier one.
    mutating func add(_ part: Part) {
        guard !all.contains(where: { Files.areSame($0.path, part.path) }) else { return }
        if ![.video, .log, .model].contains(part.kind) { all.removeAll { $0.kind == part.kind } }
        all.append(part)
        guard let companion = videos.first?.companion else { return }
        if let own = undecided.first(where: { Files.areSame($0.path, companion) }) { give(own.path, to: .rider) }
    }

    mutating func remove(_ path: String) { all.removeAll { $0.path == path } }

    /// Sets the owner of a log. Only one log can belong to the rider.
    mutating func give(_ path: String, to owner: Owner) {
        for index in all.indices where all[index].kind == .log {
            if all[index].path == path {
                all[index].owner = owner
            } else if owner == .rider, all[index].owner == .rider {
                all[index].owner = .driver
            }
        }
    }

    /// The same files, with the first log given to the rider if the rider has none.
    var withRider: SceneParts {
        var parts = self
        if rider == nil, let first = undecided.first ?? drivers.first { parts.give(first.path, to: .rider) }
        return parts
    }

    /// A new, unsaved scene that uses these files. The models are assigned to the drivers in order.
    var document: SceneDocument {
        let clips = videos.map { SettingValue.text($0.path) }
        var assignments = clips.isEmpty ? [] : [Assignment("video.file", clips.count == 1 ? clips[0] : .list(clips))]
        let single: [(SettingKey, Part?)] = [
            ("rider.log", rider), ("rider.motion", parts(.motionLog).first),
            ("camera.profile", parts(.lensProfile).first), ("map.osm", parts(.streets).first),
        ]
        for case (let key, let part?) in single { assignments.append(Assignment(key, .text(part.path))) }
        var (names, models) = ([String](), parts(.model)[...])
        for driver in drivers {
            let given = keys.first {
                $0.key == .driver($0.key.driverName ?? "", "log") && $0.value == .text(driver.path)
            }
            let name = given?.key.driverName ?? FreeName.forDriver(withLog: driver.path, among: names)
            names.append(name)
            assignments.append(Assignment(.driver(name, "log"), .text(driver.path)))
            if let model = models.popFirst() {
                assignments.append(Assignment(.driver(name, "model"), .text(Paths.resolved(model.path))))
            }
        }
        let kept = keys.filter { $0.key.driverName.map(names.contains) ?? true }
        return SceneDocument(overrides: kept + assignments)
    }
}
