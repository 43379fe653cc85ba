import Support
import Video

/// What an exported video says of itself in its comment tag. An export that is not sharded is part 1/1.
struct PartLabel: Equatable, CustomStringConvertible {
    private static let signature = "curbside-part 2 "

    let shard: Shard
    /// This is the same in all parts of one export.
    let fingerprint: String
    let frameCount: Int
    /// The whole's time at which this part's clock reads zero.
    let origin: TimeSpan
    let wholeLength: TimeSpan

    var description: String {
        Self.signature + "\(shard) \(fingerprint) \(frameCount) \(origin.microseconds) \(wholeLength.microseconds)"
    }

    /// Whether the file ends with a `PartSeal`. A video that is whole by itself is left as plain as any other.
    var needsSeal: Bool { shard.count > 1 }

    /// Whether the video holds all that this label says, undamaged.
    func isBorneOut(by video: VideoPart) throws(Failure) -> Bool {
        guard video.frameCount == frameCount, !video.isDamaged else { return false }
        return needsSeal ? try PartSeal.holds(for: video.file) : true
    }

    /// Whether the comment is a label in the form of another release.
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
