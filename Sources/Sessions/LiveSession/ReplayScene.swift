import Geometry
import Live
import Platform
import SceneFile
import Settings
import Support
import Video

/// A scene that replays a live session, by drawing the recorded fixes over the footage that was saved without an
/// overlay.
struct ReplayScene: Equatable, Sendable {
    /// The tables and keys that are left out of the replay scene, because they apply only to the live session or to its
    /// original logs. They include the keys for streams, feeds and Pusher, which can hold passwords. The
    /// recording already has any delay that `placement.latency` made, so that key is left out too.
    private static let liveTables: Set = ["video", "pusher"]
    private static let liveFields: Set = [
        "feed", "log", "columns", "timezone", "date_order", "interval", "lap", "motion", "axes",
    ]

    private var assignments: [Assignment]

    /// A driver that is not in `recorded` is left out, because the recording has no track for that driver.
    init(
        of project: LiveProject, footage: String, recording: String, recorded: Set<Subject>, start: Instant, lens: Lens,
        width: Int, foundHeading: Angle?
    ) {
        let settings = project.settings
        assignments = SceneSettings.inForce(project.assignments).filter { assignment in
            let key = assignment.key
            guard let name = key.driverName else {
                return !Self.liveTables.contains(key.parts[0]) && !Self.holdsKey(assignment)
                    && key != "placement.latency"
                    && !(key.parts[0] == "rider" && Self.liveFields.contains(key.parts[1]))
            }
            let isApplied =
                key.parts[2] == "offset" && (project.isSampled(.driver(name)) || assignment.value.number == nil)
            return recorded.contains(.driver(name)) && !Self.liveFields.contains(key.parts[2]) && !isApplied
        }
        set("video.file", .text(footage))
        set("video.start", .instant(start))
        if project.pictureOffset != .zero { set("video.offset", .number(project.pictureOffset.seconds)) }
        for (subject, origin) in settings.subjects {
            let isHeard =
                subject == .rider ? origin.feed != nil || project.isSampled(.rider) : recorded.contains(subject)
            if isHeard { set(subject.key("log"), .text(recording)) }
        }
        // Preserve the order of the drivers. A scene orders its drivers by first mention, and assigns colours in that
        // order.
        let order = settings.drivers.map(\.name)
        assignments =
            assignments.filter { $0.key.driverName == nil }
            + order.flatMap { name in assignments.filter { $0.key.driverName == name } }
        if project.isSampled(.rider) {
            set("camera.attitude", .text("logged"))
        } else if settings.camera.attitude == .sensors {
            set("camera.attitude", .text("auto"))
        }
        if settings.camera.heading == nil, let heading = project.source.footage?.tags.heading ?? foundHeading {
            set("camera.heading", .number(heading.positive.degrees))
        }
        // The clean footage does not keep the source file's lens tags, so the scene must state the lens.
        if lens.model == .equirectangular {
            set("camera.lens", .text("equirectangular"))
        } else if !settings.camera.hasFocalLength, settings.camera.profile == nil {
            if case .fisheye = lens.model { set("camera.lens", .text("fisheye")) }
            set("camera.fov", .number((lens.fieldOfView(width: width).degrees * 1000).rounded() / 1000))
        }
    }

    func write(to path: String) throws(Failure) {
        try Files.writeAtomically(Array(SceneTemplate.text(for: assignments, at: path, remarks: []).utf8), to: path)
    }

    private mutating func set(_ key: SettingKey, _ value: SettingValue) { assignments.append(Assignment(key, value)) }

    /// Whether an assignment is a tile URL that may contain an API key, either in its query or before its host.
    private static func holdsKey(_ assignment: Assignment) -> Bool {
        assignment.key == "map.tiles" && assignment.value.text?.contains(where: "?@".contains) == true
    }
}
