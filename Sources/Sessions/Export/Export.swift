import Planning
import Platform
import Projects
import Renderer
import Settings
import Support
import Video

/// Renders a project to files, with no display.
package struct Export: Sendable {
    package struct Outcome: Sendable {
        /// The number of frames in the output.
        package let frameCount: Int
        /// A one-sentence summary for the user.
        package let summary: String
    }

    let project: Project
    /// The scene on the right, when two are compared.
    let compared: Project?
    let options: ExportOptions
    let destination: Destination
    /// The frames of all shards together.
    let allFrames: Range<Int>
    let outputGuard: OutputGuard

    /// Checks the options, but writes nothing yet. `compared` is the same scene with `options.changes` applied.
    package init(_ project: Project, _ options: ExportOptions, compared: Project? = nil) throws(Failure) {
        (self.project, self.options, self.compared) = (project, options, compared)
        destination = try Destination(options)
        var reader = project
        reader.inputFiles += compared.map { $0.inputFiles + $0.settings.namedFiles } ?? []
        outputGuard = reader.outputGuard(replaces: options.replaces)
        let video = project.video
        guard compared?.video ?? video == video else {
            throw Failure("--compare", "both halves must show the same footage, so this key cannot differ between them")
        }
        if destination.isOneFrame {
            guard options.at != nil || video.frameTimes.count == 1 else {
                throw Failure(
                    options.output, "one picture needs --at SECONDS; for every frame, name a folder such as frames/")
            }
            let index = try video.frame(typedAs: options.at ?? .zero)
            allFrames = index..<index + 1
        } else {
            allFrames = try video.frames(from: options.from, to: options.to)
        }
        try PictureLimits.require(paneSize, of: "--size")
        try PictureLimits.require(size, of: "--compare")
        try PictureLimits.require(framing.footage, of: "--fit")
    }

    /// Throws if the output would overwrite an input, or an existing file that may not be replaced. `run` also makes
    /// this check.
    package func checkOutput() throws(Failure) {
        guard case .frames(let pattern, _) = destination else {
            try outputGuard.requireReplaceable(options.output)
            if !options.resumes { try outputGuard.requireVacancy(options.output) }
            return
        }
        let video = project.video
        let sourceFolders = video.kind == .sequence ? Set(video.files.map(Paths.folder(of:))) : []
        if sourceFolders.contains(where: { Files.areSame($0, pattern.folder) }) {
            throw Failure(options.output, "this folder holds the source's own pictures; write the frames to another")
        }
        try outputGuard.requireNoInput(pattern.path(frames.lowerBound))
    }

    /// Runs the export, and sends notes and warnings to `monitor`. If the monitor cancels the export, this method
    /// throws and leaves the finished work on disk, so that the export can be resumed.
    @discardableResult
    package func run(monitor: Monitor = Monitor()) throws -> Outcome {
        try checkOutput()
        warnings.forEach(monitor.note)
        Fonts.notes(for: project.scene).forEach(monitor.note)
        let outcome =
            switch destination {
            case .video(let container): try writeVideo(container, monitor: monitor)
            case .frames(let pattern, let kind): try writeFrames(pattern, kind: kind, monitor: monitor)
            case .still(let kind): try writeStill(kind, monitor: monitor)
            case .mail: try writeMail(monitor: monitor)
            case .gltf: try writeGLTF(monitor: monitor)
            case .tuning: try writeTuning(monitor: monitor)
            }
        if !options.isPlate, ![.gltf, .tuning].contains(destination),
            let reason = project.scene.whyNothingAppears(at: Array(project.video.frameTimes[allFrames]))
        {
            monitor.note(.warning("no car is drawn: \(reason)"))
        }
        return outcome
    }

    /// The frames that this run writes: one shard's frames, or all of them if the export is not sharded.
    var frames: Range<Int> { (options.shard ?? .whole).share(of: allFrames) }
    var projects: [Project] { [project, compared].compactMap { $0 } }
    /// The size of one scene's picture. When two scenes are compared, the whole output (`size`) is twice as wide.
    var paneSize: PixelSize { options.size ?? project.video.size }
    var size: PixelSize { PixelSize(width: paneSize.width * projects.count, height: paneSize.height) }
    /// How the footage is placed in one scene's picture, before `--fit follow` moves the crop.
    var framing: Framing { Framing(project.video.size, in: paneSize, fit: fit) }

    var fit: Framing.Fit {
        // A player wraps a 360° video around a sphere whatever its aspect ratio. Stretching therefore does no harm,
        // while black bars would distort the view.
        let staysSphere = project.video.sphere != nil && compared == nil && !options.isPlate
        if case .video = destination, staysSphere { return options.fit ?? .stretch }
        return options.fit ?? .pad
    }

    /// The caption lines under each scene's picture. They are empty unless two scenes are compared.
    var captions: [[String]] {
        guard let other = compared?.settings else { return [[]] }
        return [project.settings.caption(against: other), other.caption(against: project.settings)]
    }

    /// Builds the pipeline that draws the frames. Interlaced footage is deinterlaced unless `keepsFields` is true.
    func pipeline(keepsFields: Bool = false) -> Pipeline {
        let panes = zip(projects, captions).map {
            Pane($0, framing: framing, follows: fit == .follow, caption: $1, frames: frames)
        }
        let contents: Pipeline.Contents = options.isPlate ? .plate : options.isOverlayOnly ? .overlay : .everything
        return Pipeline(panes: panes, size: paneSize, contents: contents, keepsFields: keepsFields)
    }

    /// Warnings about options that will have no effect on this scene.
    private var warnings: [Note] {
        var texts: [String] = []
        if compared != nil, captions.allSatisfy(\.isEmpty) {
            texts.append("--compare changes nothing in this scene, so both halves are the same")
        }
        if options.isGeotagged,
            !project.video.frameTimes[allFrames].contains(where: {
                project.scene.placement(at: $0).camera.position != nil
            })
        {
            texts.append("--geotag has no position to write, because the rider has no fix at this time")
        }
        return texts.map(Note.warning)
    }
}

extension VideoSource {
    /// A time from the user is treated as a frame's start if it is within this tolerance of that start. The tolerance
    /// is needed because users rarely type times more precisely than a millisecond.
    private static let slack = TimeSpan(microseconds: 500)

    /// Returns the index of the frame that is on screen at a time that the user typed.
    func frame(typedAs time: TimeSpan) throws(Failure) -> Int {
        guard time >= .zero, time <= duration + Self.slack else {
            throw Failure("there is no frame at \(time.seconds.trimmed()) s; \(extent)")
        }
        return frameIndex(at: time + Self.slack)
    }

    /// Returns the frames that start at or after `from` and before `to`. Both times come from the user.
    package func frames(from: TimeSpan?, to: TimeSpan?) throws(Failure) -> Range<Int> {
        func first(from time: TimeSpan) -> Int { frameTimes.partitionPoint { $0 >= time - Self.slack } }
        let (start, end) = (from.map(first) ?? 0, to.map(first) ?? frameTimes.count)
        guard start < end else {
            let span =
                "from \((from ?? .zero).seconds.trimmed()) s" + (to.map { " to \($0.seconds.trimmed()) s" } ?? " on")
            throw Failure("no frame starts \(span); \(extent), so change --from or --to")
        }
        return start..<end
    }

    private var extent: String { "the video runs from 0 to \(duration.seconds.trimmed(places: 3)) s" }
}
