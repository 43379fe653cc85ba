import Alignment
import BuiltIn
import Platform
import Support
import Video

/// Finds the vehicles and people in a video, and gives their boxes as rows of MOTChallenge's text format. Its progress
/// is kept in the cache, so a run that was stopped carries on where it was, and gives the same rows.
package struct DetectionRun: Sendable {
    /// What is recorded after each look of the detector.
    private struct Step: Codable {
        let rows: [String]
        let linker: BoxLinker
    }

    /// The end of a file's name, when the boxes are saved beside their scene.
    package static let fileEnding = "-boxes.csv"
    /// Increase this whenever the same video and detector would give other rows.
    private static let version = 1
    /// Boxes are followed in frames whose longer side has at most this many pixels.
    private static let followedSide = 1280.0
    private static let task = "Finding cars and people"

    private let video: VideoSource
    private let model: String
    var setup = DetectorSetup()
    var cacheFolder = Paths.joined(Paths.cacheFolder, "picture")

    /// `model` is a name on the Hugging Face hub, or a folder.
    package init(video: VideoSource, model: String = DetectorSetup.defaultModel) throws(Failure) {
        (self.video, self.model) = (video, model)
        guard !Files.isFolder(model) else { return }
        guard !Files.exists(model) else { throw Failure(model, "this is a file; name the folder that holds the model") }
        guard !model.hasPrefix("/"), !model.hasPrefix(".") else {
            throw Failure(model, "no such folder; check the path")
        }
    }

    /// Passes the rows to `write`, in order. Returns the number of objects that were found.
    package func run(monitor: Monitor, write: ([String]) throws -> Void) throws -> Int {
        monitor.requireOrderlyStop()
        let groups = Schedule.groups(frameTimes: video.frameTimes)
        let journal = try Journal<Step>(path: journalPath(), monitor: monitor)
        let steps = journal.steps().prefix(groups.count)
        for step in steps { try write(step.rows) }
        var linker = steps.last?.linker
        if steps.count < groups.count {
            if !steps.isEmpty {
                let reached = video.frameTimes[groups[steps.count][0]]
                monitor.note(.note("carrying on from \(reached.spoken), where an earlier run stopped"))
            }
            try look(at: groups, from: steps.count, monitor: monitor) { frames, boxes in
                let rows = linker?.advance(through: frames, to: boxes) ?? []
                let step = Step(rows: rows.map(text), linker: linker ?? BoxLinker(first: boxes))
                linker = step.linker
                try journal.record(step)
                try write(step.rows)
            }
        }
        try write(linker?.finish(at: video.frameTimes.count - 1).map(text) ?? [])
        let count = linker?.objectCount ?? 0
        // An empty file would be refused as a failed copy, so footage with nothing in it gets a blank line.
        if count == 0 { try write([""]) }
        return count
    }

    /// Runs the detector on each group of frames from `first` on. `take` receives the frames from the previous look to
    /// this one, and the boxes in the last of them.
    private func look(
        at groups: [[Int]], from first: Int, monitor: Monitor, take: ([BoxLinker.Frame], [FoundBox]) throws -> Void
    ) throws {
        let detector = try Detector(model: model, setup: setup, monitor: monitor)
        let (size, picture) = (followedSize, Edges(followedSize))
        // Draft decoding is good enough only if the picture is greatly reduced.
        let reader = video.reader(quality: video.size.width >= 3 * size.width ? .draft : .exact)
        func decode(_ index: Int) throws -> BoxLinker.Frame {
            try monitor.checkCancelled()
            let frame = try reader.frame(at: index)
            return BoxLinker.Frame(index: index, time: frame.time, image: frame.grey(size: size))
        }
        var looked = try groups[..<first].last?.suffix(1).map(decode) ?? []
        // The next group is decoded, and the previous one is followed, while the detector works.
        for number in first...groups.count {
            monitor.progress(Self.task, Double(max(number - 1, first)) / Double(groups.count))
            let next = try number < groups.count ? groups[number].map(decode) : []
            let boxes = try number > first ? detector.boxes() : nil
            if let frame = next.last {
                try detector.look(at: reader.frame(at: frame.index).rgba(size: Detector.pictureSize(for: video.size)))
            }
            if let boxes { try take(looked, boxes.compactMap { FoundBox($0, in: picture) }) }
            looked = looked.suffix(1) + next
        }
        reader.notes.forEach(monitor.note)
        monitor.progress(Self.task, 1)
    }

    private var followedSize: PixelSize {
        let scale = min(Self.followedSide / Double(max(video.size.width, video.size.height)), 1)
        func side(_ length: Int) -> Int { (Double(length) * scale).integer(in: 1...length) }
        return PixelSize(width: side(video.size.width), height: side(video.size.height))
    }

    private func journalPath() throws(Failure) -> String {
        let modelFiles = Files.names(in: model).sorted().map { FileVersion(Paths.resolved(Paths.joined(model, $0))) }
        let variant: [Any] = [
            Self.version, video.frameTimes.count, model, modelFiles, setup.ownPython ?? "", BuiltIn.detectorProgram,
        ]
        return try AnalysisCache(videoFiles: video.files, variant: "\(variant)", folder: cacheFolder).path("boxes")
    }

    /// The row as `frame,id,left,top,width,height,score,class,visibility`. The visibility is unknown, which is -1.
    private func text(of row: BoxLinker.Row) -> String {
        // The edges are rounded before they are subtracted, so that a cut box ends exactly at the picture's edge.
        let tenths = (row.edges * Edges(video.size).sizes / Edges(followedSize).sizes * 10).rounded(.toNearestOrEven)
        let box = [tenths.x, tenths.y, tenths.width, tenths.height].map { ($0 / 10).fixed(1) }.joined(separator: ",")
        return "\(row.frame + 1),\(row.id),\(box),\(row.found.score.fixed(3)),\(row.found.kind),-1"
    }
}
