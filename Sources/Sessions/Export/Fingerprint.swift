import Foundation
import Platform
import Projects
import Support
import Video

/// Tells whether two runs would draw the same frames: for resuming one, and for joining shards.
enum Fingerprint {
    /// Larger files are sampled, so that an export of ten seconds does not read an hour of footage.
    private static let wholeFileLimit = 64 << 20
    private static let sampleCount = 256
    private static let sampleSize = 64 << 10

    /// Covers the release, the settings, the flags and the inputs' contents. Where the inputs lie does not count, so
    /// machines that hold copies in other folders agree.
    static func of(_ export: Export, details: String) -> String {
        let project = export.project
        var contents: [String: String] = [:]
        // The settings stand for the scene file, whose comments and layout change nothing.
        for path in Set(export.inputFiles) where Paths.suffix(of: path) != "toml" { contents[path] = ofContents(path) }
        var hash = StableHash()
        let flags = "\(export.options.size?.description ?? "") \(export.options.isOverlayOnly)"
        for text in [curbsideVersion, details, flags, spell(project.settings, contents)] { hash.add(text) }
        for text in project.video.files.map({ contents[$0] ?? "" }) + contents.values.sorted() { hash.add(text) }
        return hash.hex
    }

    /// Covers when the files that are only sampled were last changed. It differs between copies.
    static func ofStamps(_ paths: [String]) -> String {
        var hash = StableHash()
        for stamp in paths.compactMap(Files.stamp) where stamp.size > wholeFileLimit {
            hash.add("\(stamp.modifiedNanoseconds)")
        }
        return hash.hex
    }

    private static func ofContents(_ path: String) -> String {
        let size = Files.stamp(path)?.size ?? 0
        let isSampled = size > wholeFileLimit
        let (step, length) = isSampled ? ((size - sampleSize) / (sampleCount - 1), sampleSize) : (1 << 20, 1 << 20)
        var checksum = Checksum()
        for offset in stride(from: 0, to: size, by: step) {
            Files.bytes(of: path, at: offset, count: length).withUnsafeBytes { checksum.add($0) }
        }
        return "\(size):\(checksum.hex)"
    }

    /// Every field of a value, so that a new setting cannot be forgotten. Sets are sorted, and paths give way to contents.
    private static func spell(_ value: Any, _ contents: [String: String]) -> String {
        if let text = value as? String { return contents[text] ?? text.quoted }
        let mirror = Mirror(reflecting: value)
        guard !mirror.children.isEmpty else { return "\(value)" }
        let fields = mirror.children.map { "\($0.label ?? "")=\(spell($0.value, contents))" }
        let isUnordered = mirror.displayStyle == .set || mirror.displayStyle == .dictionary
        return "(" + (isUnordered ? fields.sorted() : fields).joined(separator: ",") + ")"
    }
}

extension Files {
    /// Up to `count` bytes from a place in a file; none when it cannot be read.
    static func bytes(of path: String, at offset: Int, count: Int) -> [UInt8] {
        let descriptor = open(path, O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { return [] }
        defer { close(descriptor) }
        return [UInt8](unsafeUninitializedCapacity: count) {
            $1 = max(0, pread(descriptor, $0.baseAddress, count, offset))
        }
    }
}
