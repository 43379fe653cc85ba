import Platform
import Support
import Video

/// Joins an export's shards into one video, without encoding them again.
package struct Join: Sendable {
    private let parts: [(video: VideoPart, label: PartLabel)]

    /// Opens the parts, which may be in any order. Throws unless they all come from the same export, and every shard is
    /// present exactly once and undamaged.
    package init(parts paths: [String]) throws(Failure) {
        var parts: [(video: VideoPart, label: PartLabel)] = []
        for path in paths {
            let video = try VideoPart(path: path)
            if video.comment.map(PartLabel.isForeign) == true {
                throw Failure(
                    path, "another release of Curbside made this part; join with that one, or export the shards again")
            }
            guard let label = video.comment.flatMap(PartLabel.init) else {
                throw Failure(path, "this is not a part of an export; make the parts with `export --shard K/N`")
            }
            guard try label.isBorneOut(by: video) else {
                throw Failure(
                    path, "the part is damaged or cut short; copy it again, or export shard \(label.shard) again")
            }
            if let first = parts.first,
                (first.label.fingerprint, first.label.shard.count) != (label.fingerprint, label.shard.count)
            {
                throw Failure(
                    path,
                    "it does not match \(first.video.path): the scene, an input, a flag or the number of shards "
                        + "differs; export all parts with the same command")
            }
            if let twin = parts.first(where: { $0.label.shard == label.shard }) {
                throw Failure(
                    path, "part \(label.shard) is repeated, as \(twin.video.path) is the same; name each once")
            }
            parts.append((video, label))
        }
        guard let count = parts.first?.label.shard.count else { throw Failure("there are no parts to join") }
        let missing = Set(1...count).subtracting(parts.map(\.label.shard.number)).sorted()
        guard missing.isEmpty else {
            let listed =
                missing.prefix(12).map { "\($0)/\(count)" }.joined(separator: ", ") + (missing.count > 12 ? ", …" : "")
            let (noun, verb) = missing.count == 1 ? ("part", "is") : ("parts", "are")
            throw Failure("\(noun) \(listed) \(verb) missing; export every shard, and name them all")
        }
        self.parts = parts.sorted { $0.label.shard.number < $1.label.shard.number }
    }

    @discardableResult
    package func write(to output: String, replaces: Bool, monitor: Monitor = Monitor()) throws -> Export.Outcome {
        guard let container = Container(path: output) else {
            throw Failure(output, "the name does not say what to write; end it with .mp4, .mov, .mkv or .webm")
        }
        let outputGuard = OutputGuard(inputs: parts.map(\.video.path), replaces: replaces)
        try outputGuard.check([output])
        monitor.requireOrderlyStop()
        let file = try PendingFile(output, guardedBy: outputGuard)
        let (first, frameCount) = (parts[0], parts.reduce(0) { $0 + $1.label.frameCount })
        let length = first.label.wholeLength
        var assembly = Assembly(path: file.path, name: output, container: container)
        assembly.creationTime = first.video.creationTime
        (assembly.timecode, assembly.sphere) = (first.video.timecode, first.video.sphere)
        assembly.comment =
            PartLabel(
                shard: .whole, fingerprint: first.label.fingerprint, frameCount: frameCount, origin: .zero,
                wholeLength: length
            ).description
        try VideoPart.join(parts.map { ($0.video, $0.label.origin) }, end: length, as: assembly, monitor: monitor)
        try outputGuard.requireVacancy(output)
        try file.commit()
        let contents = "\(frameCount.counted("frame")), \(length.spoken), from \(parts.count.counted("part"))"
        return Export.Outcome(frameCount: frameCount, summary: "Wrote \(output): \(contents).")
    }
}
