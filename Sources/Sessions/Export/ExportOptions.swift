import Platform
import Settings
import Support
import Video

/// What to export, and how.
package struct ExportOptions: Sendable {
    /// The output's path. It names a video, a folder, a pattern such as `f_%04d.jpg`, one picture, an e-mail draft, a
    /// 3D scene, or a tuning.
    package var output: String
    /// The video time of the frame to write, when the output is a single picture.
    package var at: TimeSpan?
    /// The export covers the frames from `from` up to, but not including, `to`.
    package var from: TimeSpan?
    package var to: TimeSpan?
    package var size: PixelSize?
    /// How footage with a different aspect ratio is fitted to `size`. The default is `pad`, or `stretch` when the
    /// output is a 360° video.
    package var fit: Framing.Fit?
    /// The settings that differ in the right-hand scene, when two scenes are compared.
    package var changes: [Assignment] = []
    package var isOverlayOnly = false
    /// Whether to write a plate: the footage alone, undistorted to match the camera of an exported 3D scene.
    package var isPlate = false
    /// Whether a JPEG or an e-mail draft includes the camera's position and heading.
    package var isGeotagged = false
    package var encoding = Encoding()
    package var shard: Shard?
    package var resumes = false
    package var replaces = false
    /// The recipients of an e-mail draft, separated by commas.
    package var mailTo: String?

    package init(output: String) { self.output = output }

    /// Makes the checks that need no scene. Throws for an unsuitable flag, encoder or e-mail recipient.
    package func check() throws(Failure) {
        let destination = try Destination(self)
        if case .video(let container) = destination { try videoEncoding.check(for: container) }
        _ = try Mailbox.list(mailTo ?? "")
    }

    /// Whether the export will be refused because its output file exists. The caller must still load the scene to
    /// report this, because the message depends on whether that file is one of the inputs.
    package var isBlocked: Bool { Files.isRegular(Paths.resolved(output)) && !replaces && !resumes }

    var videoEncoding: Encoding {
        var encoding = encoding
        encoding.keepsAlpha = isOverlayOnly
        return encoding
    }
}

/// One part of an export that is split among several runs. Each shard is a range of consecutive frames.
package struct Shard: Hashable, Sendable, CustomStringConvertible {
    /// Shards are numbered from 1.
    package let number: Int
    package let count: Int

    static let whole = Shard(number: 1, count: 1)

    private init(number: Int, count: Int) { (self.number, self.count) = (number, count) }

    /// Parses `K/N`, which means shard K of N.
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
