import Support
import Video

/// The label that is stored in an exported video's comment tag. An export that is not sharded is labelled as part 1/1.
struct PartLabel: Equatable, CustomStringConvertible {
    private static let signature = "curbside-part 2 "

    let shard: Shard
    /// The export's fingerprint, which is the same in all parts of one export.
    let fingerprint: String
    let frameCount: Int
    /// The time in the whole export that corresponds to this part's timestamp zero.
    let origin: TimeSpan
    let wholeLength: TimeSpan

    var description: String {
        Self.signature + "\(shard) \(fingerprint) \(frameCount) \(origin.microseconds) \(wholeLength.microseconds)"
    }

    /// Whether the file ends with a `PartSeal`. An unsharded video gets no seal, so that it remains an ordinary file.
    var needsSeal: Bool { shard.count > 1 }

    /// Whether `video` is undamaged and has the number of frames that this label states.
    func isBorneOut(by video: VideoPart) throws(Failure) -> Bool {
        guard video.frameCount == frameCount, !video.isDamaged else { return false }
        return needsSeal ? try PartSeal.holds(for: video.file) : true
    }

    /// Whether `comment` is a label in a format that a different release of Curbside writes.
    static func isForeign(_ comment: String) -> Bool {
        comment.hasPrefix("curbside-part ") && !comment.hasPrefix(signature)
    }
}

extension PartLabel {
    init?(_ comment: String) {
        let words = comment.dropFirst(Self.signature.count).split(separator: " ")
        let numbers = words.dropFirst(2).compactMap { Int64($0) }.filter { (0..<1 << 50).contains($0) }
        guard comment.hasPrefix(Self.signature), words.count == 5, numbers.count == 3, let shard = Shard(words[0])
        else {
            return nil
        }
        self.init(
            shard: shard, fingerprint: String(words[1]), frameCount: Int(numbers[0]),
            origin: TimeSpan(microseconds: numbers[1]), wholeLength: TimeSpan(microseconds: numbers[2]))
    }
}
