import Export
import Projects
import Settings
import Support
import Video

extension Command {
    private static let output = Flag(
        "--output", short: "-o", value: "OUT", isRequired: true, help: "What to write. Its name decides the form.")
    private static let at = Flag("--at", value: "S", help: "Write the one frame that shows at this time, in seconds.")
    static let from = Flag("--from", value: "S", help: "Start at this time.")
    static let to = Flag("--to", value: "S", help: "Stop before this time.")
    private static let lap = Flag(
        "--lap", value: "N",
        help: "Write one of the rider's laps: a lap number, or `best` for the best lap in the video.")
    private static let leadIn = Flag(
        "--lead-in", value: "S", help: "With --lap: start so many seconds before the line.")
    private static let leadOut = Flag(
        "--lead-out", value: "S", help: "With --lap: go on for so many seconds, with the lap's result on the gauges.")
    static let size = Flag("--size", value: "WxH", help: "The picture's size, if not the video's own.")
    private static let fit = Flag(
        "--fit", value: "HOW",
        help:
            "For a --size of another shape: pad (the default), crop, follow (a crop that keeps the car in view), or stretch."
    )
    private static let compare = Flag(
        "--compare", value: "KEY=VALUE", isRepeatable: true,
        help: "Show the scene twice, side by side, with this change on the right.")
    private static let geotag = Flag(
        "--geotag", help: "Put the camera's position and heading in a JPEG's tags, and its position in an .eml draft.")
    private static let plate = Flag(
        "--plate", help: "Write the footage alone, undistorted and centred, as the camera of a .glb sees it.")
    private static let overlayOnly = Flag(
        "--overlay-only", help: "Leave the footage out, and keep transparency: PNG, or ProRes 4444 in .mov.")
    static let codec = Flag(
        "--codec", value: "NAME",
        help: "An FFmpeg encoder, such as libx265 or h264_nvenc. The default is libx264, or VP9 in .webm.")
    static let crf = Flag("--crf", value: "N", help: "The quality; lower is better. The default is 20.")
    private static let preset = Flag(
        "--preset", value: "NAME", help: "The encoder's effort, from ultrafast to veryslow. The default is veryfast.")
    private static let shard = Flag(
        "--shard", value: "K/N", help: "Write the Kth of N parts, from 1. `join` makes one video of them.")
    private static let resume = Flag("--resume", help: "Carry on from where the same export was stopped.")
    private static let mailTo = Flag(
        "--mail-to", value: "ADDRESS", help: "The recipient of an .eml draft, or several with commas between.")

    static let export = Command(
        name: "export", summary: "Renders the scene to a video, a sequence of frames, one picture or a 3D scene.",
        details: [
            "OUT is a video (.mp4, .mov, .mkv or .webm), a folder (frames/, which gets 000000.png and so on), a pattern "
                + "(f_%04d.jpg), a .glb (the camera, the cars and the road, for a 3D program), a .json (the tuned "
                + "constants, with test vectors, for an app), or with --at one .png, .jpg or .eml (an e-mail draft, which is not sent). Frames keep "
                + "their own times, and their numbers in the source, from 0. Audio is copied.",
            "A file appears under its name only when it is whole, and an input is never overwritten.",
        ],
        operands: .scene,
        flags: [output] + Flag.scene
            + [
                at, from, to, lap, leadIn, leadOut, size, fit, compare, overlayOnly, plate, geotag, codec, crf, preset,
                shard, resume,
                mailTo,
                .force,
            ],
        examples: [
            "curbside export drive.toml -o out.mp4",
            "curbside export --video GX01.MP4 --driver friend.gpx -o out.mp4",
            "curbside export drive.toml --at 4.5 -o still.jpg",
            "curbside export day.toml --lap best --lead-in 3 --lead-out 4 -o lap.mp4",
            "curbside export drive.toml --from 60 --to 90 --overlay-only -o frames/",
            "curbside export drive.toml --compare scale.rule=life -o both.mp4",
            "curbside export drive.toml --size 1080x1920 --fit follow -o tall.mp4",
            "curbside export drive.toml -o scene.glb",
            "curbside export drive.toml -o tuning.json",
        ]
    ) { arguments in
        var options = try exportOptions(from: arguments)
        let focus = try selectLap(from: arguments, in: &options)
        // If the output file already exists, report that before the video analysis, which can take minutes.
        if options.isBlocked { try prepare(arguments, options, focus, analysesPicture: false).checkOutput() }
        let prepared = try Export.warmingUp { try prepare(arguments, options, focus, analysesPicture: true) }
        Terminal.say(try prepared.run(monitor: Terminal.monitor).summary)
    }

    /// Sets the range of `options` from `--lap` and its lead-in and lead-out. Returns the assignments that keep the
    /// gauges and the ghosts on that lap, which are none without `--lap`.
    private static func selectLap(from arguments: Arguments, in options: inout ExportOptions) throws -> [Assignment] {
        let (before, after) = try (arguments.time(leadIn) ?? .zero, arguments.time(leadOut) ?? .zero)
        guard let choice = try arguments.lap(lap) else {
            if let flag = [leadIn, leadOut].first(where: arguments.has) {
                throw UsageError("\(flag.name) needs --lap")
            }
            return []
        }
        if let other = [at, from, to].first(where: arguments.has) {
            throw UsageError("--lap and \(other.name) both say what to write; give one of them")
        }
        let project = try arguments.project(analysesPicture: false, loader: ProjectLoader(alwaysFindsLaps: true))
        let span = try project.videoTimes(of: choice)
        Terminal.show(span.note)
        let spare = (before: span.from, after: project.video.duration - span.to)
        for (flag, wanted, held) in [(leadIn, before, spare.before), (leadOut, after, spare.after)] where wanted > held
        {
            Terminal.show(.warning("\(flag.name) is cut to \(held.spoken), because the video has no more"))
        }
        if after > .zero, !project.settings.hud.isShown || !project.settings.hud.hasGauge(.lap) {
            Terminal.show(.note("the lap's result is not shown, because the scene shows no \"lap\" in hud.gauges"))
        }
        (options.from, options.to) = (span.from - min(before, spare.before), span.to + min(after, spare.after))
        return [Assignment("laps.focus", .number(Double(span.number)))]
    }

    /// Loads the scene, and the second scene if `--compare` is given. When `analysesPicture` is true, the loader's
    /// notes are printed too. `focus` is applied to both scenes.
    private static func prepare(
        _ arguments: Arguments, _ options: ExportOptions, _ focus: [Assignment], analysesPicture: Bool
    ) throws -> Export {
        let (loader, changes) = (ProjectLoader(), options.changes)
        // Validate the `--compare` values now, so that a mistake is reported before the first scene's long analysis.
        if !changes.isEmpty { _ = try arguments.sceneDocument(changes: changes).settings() }
        let project = try arguments.project(analysesPicture: analysesPicture, loader: loader, changes: focus)
        if analysesPicture { Terminal.show(project.notes) }
        guard !changes.isEmpty else { return try Export(project, options) }
        let compared = try arguments.project(analysesPicture: analysesPicture, loader: loader, changes: focus + changes)
        if analysesPicture {
            Terminal.show(compared.notes.filter { !project.notes.contains($0) }.map { $0.about("--compare") })
        }
        return try Export(project, options, compared: compared)
    }

    private static func exportOptions(from arguments: Arguments) throws -> ExportOptions {
        var options = ExportOptions(output: try arguments.required(output))
        (options.at, options.from, options.to) = try (arguments.time(at), arguments.time(from), arguments.time(to))
        options.size = try arguments.size(size)
        options.fit = try arguments.fit(fit, from: Framing.Fit.allCases)
        options.changes = SceneSettings.inForce(try arguments.assignments(compare))
        (options.isPlate, options.isGeotagged) = (arguments.has(plate), arguments.has(geotag))
        options.encoding = Encoding(
            codec: arguments.value(codec), crf: try arguments.number(crf, in: 0...63), preset: arguments.value(preset))
        options.shard = try arguments.value(shard).map { text in
            guard let shard = Shard(text) else {
                throw UsageError("--shard takes K/N with K from 1 to N, such as 2/4, not \(text.quoted)")
            }
            return shard
        }
        (options.isOverlayOnly, options.mailTo) = (arguments.has(overlayOnly), arguments.value(mailTo))
        (options.resumes, options.replaces) = (arguments.has(resume), arguments.has(.force))
        // Loading a scene can take minutes, so the checks that need no scene come first.
        do { _ = try Destination(options) } catch { throw UsageError(error.message) }
        try options.check()
        return options
    }
}
