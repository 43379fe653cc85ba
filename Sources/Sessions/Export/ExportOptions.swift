import Platform
import Settings
import Support
import Video

/// What to export, and how.
package struct ExportOptions: Sendable {
    /// A video, a folder, a pattern such as `f_%04d.jpg`, one picture, an e-mail draft, or a 3D scene.
    package var output: String
    /// The time of a still.
    package var at: TimeSpan?
    /// Frames from `from` up to, and not including, `to`.
    package var from: TimeSpan?
    package var to: TimeSpan?
    package var size: PixelSize?
    /// How footage of another shape comes to `size`. Nil is `pad`, except for a 360° video.
    package var fit: Framing.Fit?
    /// How the scene on the right differs, when two are compared.
    package var changes: [Assignment] = []
    package var isOverlayOnly = false
    /// Whether to write the footage alone, as the camera of a 3D scene sees it.
    package var isPlate = false
    /// Whether a JPEG, or an e-mail draft, tells where the camera was and which way it faced.
    package var isGeotagged = false
    package var encoding = Encoding()
    package var shard: Shard?
    package var resumes = false
    package var replaces = false
    /// An e-mail draft's recipients, with commas between.
    package var mailTo: String?

    package init(output: String) { self.output = output }

    /// Refuses what can be refused without a scene: flags, an encoder or a recipient that do not suit.
    package func check() throws(Failure) {
        let destination = try Destination(self)
        if case .video(let container) = destination { try videoEncoding.check(for: container) }
        _ = try Mailbox.list(mailTo ?? "")
    }

    /// Whether the export will be refused because its file exists. The right advice depends on the scene's inputs.
    package var isBlocked: Bool { Files.isRegular(Paths.resolved(output)) && !replaces && !resumes }

    var videoEncoding: Encoding {
        var encoding = encoding
        encoding.keepsAlpha = isOverlayOnly
        return encoding
    }
}

/// One of several runs that share an export, each taking consecutive frames.
package struct Shard: Hashable, Sendable, CustomStringConvertible {
    /// Shards are numbered from 1.
    package let number: Int
    package let count: Int

    static let whole = Shard(number: 1, count: 1)

    private init(number: Int, count: Int) { (self.number, self.count) = (number, count) }

    /// Reads `K/N`.
    package init?(_ text: some StringProtocol) {
        let numbers = text.split(separator: "/", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
        guard numbers.count == 2, (1...1_000_000).contains(numbers[1]), (1...numbers[1]).contains(numbers[0]) else {
            return nil
        }
        self.init(number: numbers[0], count: numbers[1])
    }

    package var description: String { "\(number)/\(count)" }

    func share(of frames: Range<Int>) -> Range<Int> {
        func boundary(_ part: Int) -> Int { frames.lowerBound + frames.count * part / count }
        return boundary(number - 1)..<boundary(number)
    }
}
