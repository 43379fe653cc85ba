import Alignment
import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks
import World

extension Inspection {
    /// `isSolved` is false when the video analysis was skipped because the video is long.
    init(scene project: Project, isSolved: Bool, loader: ProjectLoader) {
        self.init(notes: project.notes)
        let (scene, video) = (project.scene, project.video)
        let fieldOfView = scene.lens.fieldOfView(width: scene.size.width).degrees.trimmed(places: 1)
        lines = ["Video: \(video.files[0])"] + Self.lines(of: video).prefix(2).map { "  " + $0 }
        lines.append("Camera: \(fieldOfView)° across")
        lines += Self.cameraLines(of: project, isAnalysed: isSolved).map { "  " + $0 }
        let light = Inspection(lightOf: project)
        lines += light.lines
        notes += light.notes

        let (line, own) = (scene.settings.lapLine, scene.dashboard.laps)
        let rider = project.rider.log.map {
            Logged($0, Itinerary($0.track, settings: scene.settings), own, line != nil || own != nil)
        }
        let drivers = zip(project.driverLogs, scene.drivers).map { log, driver in
            let hasLaps = line != nil || driver.settings.lap != nil
            let laps = hasLaps ? loader.laps(of: log, in: scene.settings, beside: own) : nil
            return Logged(log, Itinerary(log.track, settings: scene.settings), laps, hasLaps)
        }
        lines += rider.map { Self.lines(of: $0, title: "Rider") } ?? ["Rider: stands at one position"]
        if let motion = project.rider.motion {
            let isOwn = motion.path == video.files[0]
            let held = motion.orientation.map { "held \($0.rawValue), so " } ?? ""
            lines.append(
                "  Motion: \(motion.count.counted("sample"))"
                    + (isOwn ? " from the camera" : "; \(held)rider.axes is \"\(motion.axes)\""))
        }
        for (driver, log) in zip(scene.drivers, drivers) {
            lines += Self.lines(of: log, title: "Driver \(driver.name)")
            lines.append("  Model: \(driver.settings.model), \(driver.shape.length.trimmed(places: 2)) m long")
        }

        let logs =
            [("rider", rider)]
            + zip(scene.drivers, drivers).filter { $0.0.settings.lap == nil }.map { ($0.name, $1) }
        var rows: [(name: String, ranges: [ClosedRange<Instant>]?)] =
            [("video", [project.timeRange])] + logs.map { ($0, $1.flatMap(Self.coverage)) }
        if let motion = project.rider.motion { rows.insert(("motion", [motion.range]), at: 2) }
        lines += [""] + Timeline(rows: rows, isDated: scene.clock.isDated).lines
        // The loader has already warned about logs that do not overlap the video.
        func isApart(_ log: PlacedLog) -> Bool { !log.track.isTimeless && !log.range.overlaps(project.timeRange) }
        let isExplained =
            project.rider.log.map(isApart) == true
            || (!project.driverLogs.isEmpty && project.driverLogs.allSatisfy(isApart))
        if !isExplained || line != nil || own != nil, let reason = scene.whyNothingAppears(at: video.frameTimes) {
            notes.append(.warning("no car appears: " + reason))
        }

        func json(_ logged: Logged) -> String {
            Self.object(
                [("file", logged.log.path.quoted)] + Self.fields(of: logged.log.log)
                    + (logged.listsLaps ? [("laps", Self.json(of: logged.laps))] : []))
        }
        let times = [("start", "\"\(project.timeRange.lowerBound)\""), ("end", "\"\(project.timeRange.upperBound)\"")]
        fields = [
            ("format", "\"scene\""), ("video", Self.object(Self.fields(of: video) + times)),
            ("camera", Self.object(Self.cameraFields(of: project))), ("light", Self.object(light.fields)),
            ("rider", rider.map(json) ?? "null"),
            ("drivers", Self.object(zip(scene.drivers, drivers).map { ($0.name, json($1)) })),
        ]
    }

    private typealias Logged = (log: PlacedLog, itinerary: Itinerary, laps: Laps?, listsLaps: Bool)

    /// Returns the time ranges in which the log has fixes, on the scene's clock. Returns nil for a log with a single
    /// fix, because such a log gives the same position at all times.
    private static func coverage(of logged: Logged) -> [ClosedRange<Instant>]? {
        logged.log.track.isTimeless ? nil : logged.itinerary.coverage.map { $0.moved(by: logged.log.offset) }
    }

    private static func lines(of logged: Logged, title: String) -> [String] {
        let (log, itinerary, laps, listsLaps) = logged
        var facts = [log.track.fixes.count.counted("fix", "fixes")]
        if let coverage = coverage(of: logged) {
            facts += ["\(log.track.usualInterval.spoken) apart", "\(itinerary.length.fixed(0)) m driven"]
            if coverage.count > 1 { facts.append((coverage.count - 1).counted("gap")) }
        }
        return ["\(title): \(log.path)"]
            + ([facts.joined(separator: ", ")] + (listsLaps ? lines(of: laps) : [])).map { "  " + $0 }
    }
}
