import Export
import Foundation
import Platform
import Projects
import SceneFile
import Settings
import Support
import TestSupport

/// A `PassingScene` in a folder of its own, to export from.
struct Studio {
    let scratch = Scratch()
    private let scene: String
    private let loader = ProjectLoader()

    init(frames: Int, filter: String = "null", audio: String = "aac") throws {
        scene = try PassingScene.write(in: scratch, frames: frames, filter: filter, audio: audio)
    }

    func project(_ settings: [String] = []) throws -> Project {
        let overrides = try settings.map { try Assignment(parsing: $0) }
        return try loader.load(SceneDocument(path: scene, overrides: overrides).settings())
    }

    /// Returns the notes and warnings. The export is cancelled once the share `stopsAt` of its frames is written.
    @discardableResult
    func export(
        _ name: String, settings: [String] = [], stopsAt: Double = 2, _ change: (inout ExportOptions) -> Void = { _ in }
    ) throws -> String {
        var options = ExportOptions(output: scratch.path(name))
        change(&options)
        let state = Locked((notes: "", isCancelled: false))
        let monitor = Monitor(
            progress: { _, share in state.withLock { $0.isCancelled = $0.isCancelled || share >= stopsAt } },
            note: { note in state.withLock { $0.notes += note.text + "\n" } },
            isCancelled: { state.withLock { $0.isCancelled } })
        let compared = options.changes.isEmpty ? nil : try project(settings + options.changes.map(\.argument))
        try Export(project(settings), options, compared: compared).run(monitor: monitor)
        return state.withLock { $0.notes }
    }

    func join(_ parts: [String], to name: String) throws {
        try Join(parts: parts.map(scratch.path)).write(to: scratch.path(name), replaces: false)
    }

    func frames(in name: String) throws -> [Int] { try PassingScene.frames(in: scratch.path(name)) }

    /// A picture or a video's first frame in RGB, after one of FFmpeg's filters.
    func pixels(of name: String, _ filter: String = "null") throws -> [Int] {
        let filter = "scale=flags=bicubic+accurate_rnd+full_chroma_int,format=gbrp," + filter
        return try ffmpeg(
            "-i", scratch.path(name), "-vf", filter, "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"
        )
        .map(Int.init)
    }

    /// The audio as FFmpeg decodes it.
    func sound(of name: String) throws -> [UInt8] { try ffmpeg("-i", scratch.path(name), "-vn", "-f", "s16le", "-") }
}
