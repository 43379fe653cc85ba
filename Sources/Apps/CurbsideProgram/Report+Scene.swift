import Geometry
import Planning
import Platform
import Projects
import Settings
import Support
import Tracks

extension Report {
    init(scene project: Project) {
        self.init(notes: project.notes)
        let (scene, video) = (project.scene, project.video)
        let fieldOfView = scene.lens.fieldOfView(width: scene.size.width).degrees.trimmed(places: 1)
        let method = scene.settings.camera.attitude
        let usesPicture = method == .picture || (method == .auto && project.anchor.kind != .logged)
        lines = ["Video: \(video.files[0])"] + Self.lines(of: video).prefix(2).map { "  " + $0 }
        lines.append(
            "Camera: \(fieldOfView)° across; attitude from \(usesPicture ? "the picture, held by " : "")"
                + project.anchor.kind.rawValue)

        let line = scene.settings.lapLine
        var rider = project.rider.log
        if let line, let log = rider { rider?.laps = Laps(log.own, line: line) }
        lines += rider.map { Self.lines(of: $0, title: "Rider") } ?? ["Rider: stands at one position"]
        if let motion = project.rider.motion {
            let isOwn = motion.path == video.files[0]
            let held = motion.orientation.map { "held \($0.rawValue), so " } ?? ""
            lines.append(
                "  Motion: \(motion.samples.count.counted("sample"))"
                    + (isOwn ? " from the camera" : "; \(held)rider.axes is \"\(motion.axes)\""))
        }
        for (driver, log) in zip(scene.drivers, project.driverLogs) {
            lines += Self.lines(of: log, title: "Driver \(driver.name)")
            lines.append("  Model: \(driver.settings.model), \(driver.shape.length.trimmed(places: 2)) m long")
        }

        let logs =
            [("rider", rider)]
            + zip(scene.drivers, project.driverLogs).filter { $0.0.settings.lap == nil }.map { ($0.name, $1) }
        var rows: [(name: String, ranges: [ClosedRange<Instant>]?)] =
            [("video", [project.timeRange])] + logs.map { ($0, $1?.coverage) }
        if let samples = project.rider.motion?.samples, let first = samples.first, let last = samples.last {
            rows.insert(("motion", [first.time...last.time]), at: 2)
        }
        lines += [""] + Timeline(rows: rows, isDated: scene.clock.isDated).lines
        // Logs that do not overlap the video have been warned of already.
        func isApart(_ log: PlacedLog) -> Bool { log.coverage != nil && !log.range.overlaps(project.timeRange) }
        let isExplained =
            rider.map(isApart) == true || (!project.driverLogs.isEmpty && project.driverLogs.allSatisfy(isApart))
        if !isExplained || line != nil, let reason = scene.whyNothingAppears(at: video.frameTimes) {
            notes.append(.warning("no car appears: " + reason))
        }

        func json(_ log: PlacedLog) -> String {
            Self.object(
                [("file", log.path.quoted)] + Self.fields(of: log.log)
                    + (log.laps.map { [("laps", Self.json(of: $0))] } ?? []))
        }
        let times = [("start", "\"\(project.timeRange.lowerBound)\""), ("end", "\"\(project.timeRange.upperBound)\"")]
        fields = [
            ("format", "\"scene\""), ("video", Self.object(Self.fields(of: video) + times)),
            ("rider", rider.map(json) ?? "null"),
            ("drivers", Self.object(zip(scene.drivers, project.driverLogs).map { ($0.name, json($1)) })),
        ]
    }

    private static func lines(of log: PlacedLog, title: String) -> [String] {
        var facts = [log.own.track.fixes.count.counted("fix", "fixes")]
        if let coverage = log.coverage {
            facts += ["\(log.own.track.usualInterval.spoken) apart", "\(log.own.length.fixed(0)) m driven"]
            if coverage.count > 1 { facts.append((coverage.count - 1).counted("gap")) }
        }
        return ["\(title): \(log.path)"]
            + ([facts.joined(separator: ", ")] + (log.laps.map(lines(of:)) ?? [])).map { "  " + $0 }
    }
}
