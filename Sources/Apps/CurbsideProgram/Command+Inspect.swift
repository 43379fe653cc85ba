import LogFormats
import Models
import Projects
import SceneFile
import Settings
import Video

extension Command {
    static let inspect = Command(
        name: "inspect", summary: "Explains what a log, video, model or scene holds, and what is wrong with it.",
        details: [
            "For a scene, it draws a timeline of the video and the logs, lists the laps, and reports how "
                + "the camera was solved from the picture. For a log, it lists the channels that a gauge can "
                + "show. With a log, --set accepts laps.line and the rider's keys, such as rider.timezone and "
                + "rider.columns.latitude."
        ],
        operands: Operands(name: "[FILE]", count: 0...1), flags: Flag.scene + [.json],
        examples: [
            "curbside inspect friend.gpx", "curbside inspect GX010042.MP4 --json", "curbside inspect drive.toml",
        ]
    ) { arguments in
        let report = try Inspection(of: arguments)
        if arguments.has(.json) {
            try Terminal.output(report.json)
        } else {
            try Terminal.output(report.lines)
            Terminal.show(report.notes)
        }
    }
}

extension Inspection {
    fileprivate init(of arguments: Arguments) throws {
        guard let path = arguments.operands.first, FileKind(of: path) != .scene else {
            guard !arguments.operands.isEmpty || Flag.scene.contains(where: arguments.has) else {
                throw UsageError("inspect needs a FILE")
            }
            let settings = try arguments.sceneDocument().settings()
            let (loader, monitor) = (ProjectLoader(), Terminal.monitor)
            let project = try loader.loadFromLogs(settings, overlap: .optional, monitor: monitor)
            let solves = loader.isQuickToSolve(project)
            self.init(
                scene: solves ? try loader.load(settings, overlap: .optional, monitor: monitor) : project,
                isSolved: solves, loader: loader)
            return
        }
        let kind = FileKind(of: path)
        let modelKeys = ["node", "forward", "up", "length"].map { SettingKey.driver(SettingKey.anyName, $0) }
        let settings = try arguments.settings(
            for: path, using: kind == .model ? modelKeys : SettingKey.logReading + ["filter", "laps"])
        var options = LogOptions(settings.drivers.first?.source ?? settings.rider.source, role: .any)
        options.keepsChannels = true
        switch kind {
        case .model:
            var driver = settings.drivers.first ?? DriverSettings(name: SettingKey.anyName)
            driver.model = path
            self.init(model: try Model.load(driver))
        case .footage:
            let video = try VideoSource(files: [path])
            self.init(video: video, track: try Telemetry(in: video, options: options), settings: settings)
        case .log where options.columns["ax"] != nil:
            self.init(motion: try MotionLog.read(path, options: options), settings: settings)
        case .log, .scene:
            let telemetry = try Telemetry.read(path, options: options)
            if let motion = telemetry.motion, telemetry.camera == nil {
                self.init(motion: motion, settings: settings)
            } else {
                self.init(log: try telemetry.log.get(), settings: settings)
            }
        }
    }
}
