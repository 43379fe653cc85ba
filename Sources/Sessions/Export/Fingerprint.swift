import LogFormats
import Platform
import Projects
import Support
import Tracks
import Video

/// Computes a hash that shows whether two runs would draw the same frames. It is checked when an export is resumed and
/// when shards are joined.
enum Fingerprint {
    /// A file with more bytes than this is hashed from samples, so that a ten-second export does not have to read an
    /// hour of footage.
    private static let wholeFileLimit = 64 << 20
    private static let sampleCount = 256

    /// Hashes Curbside's version, the settings, the flags and the contents of the inputs. The inputs' paths are left
    /// out, so machines that keep copies in different folders get the same hash.
    static func of(_ export: Export, details: String) throws(Failure) -> String {
        let project = export.project
        var contents: [String: String] = [:]
        // The scene file is skipped, because its settings are hashed below and its comments and layout do not matter.
        for path in Set(export.projects.flatMap(\.inputFiles)) where Paths.suffix(of: path) != "toml" {
            contents[path] = try ofContents(path)
        }
        // A log that came from memory or from a pipe cannot be read again, so its fixes are hashed instead.
        for log in export.projects.flatMap({ $0.driverLogs + [$0.rider.log].compactMap { $0 } })
        where !Files.isRegular(log.path) {
            var hash = StableHash()
            for fix in log.log.fixes { hash.add("\(fix.time) \(fix.spelledFields)") }
            contents[log.path] = hash.hex
        }
        try project.video.requireCurrent()
        var hash = StableHash()
        let options = export.options
        let flags = (
            options.size, export.fit, export.captions, options.isOverlayOnly, options.isPlate, options.isGeotagged
        )
        let scenes = export.projects.map(\.settings)
        for text in [curbsideVersion, details, spell(flags, [:]), spell(scenes, contents)] { hash.add(text) }
        for text in project.video.files.map({ contents[$0] ?? "" }) + contents.values.sorted() { hash.add(text) }
        return hash.hex
    }

    /// Hashes the modification times of the files that are too large to be hashed in full. Unlike the main fingerprint,
    /// this hash differs between copies of a file.
    static func ofStamps(_ paths: [String]) -> String {
        var hash = StableHash()
        for stamp in paths.compactMap(Files.stamp) where stamp.size > wholeFileLimit {
            hash.add("\(stamp.modifiedNanoseconds)")
        }
        return hash.hex
    }

    /// Hashes a file's contents. Returns an empty string for a pipe, which cannot be read a second time.
    private static func ofContents(_ path: String) throws(Failure) -> String {
        guard Files.isRegular(path) else { return "" }
        let file = try SteadyFile(FileVersion(path))
        return try (file.size > wholeFileLimit ? file.hash(samples: sampleCount) : file.hash()).hex
    }

    /// Describes every field of a value as text. It uses reflection, so that a new setting cannot be forgotten. Sets
    /// and dictionaries are sorted, and each input's path is replaced by the hash of its contents.
    private static func spell(_ value: Any, _ contents: [String: String]) -> String {
        if let text = value as? String { return contents[text] ?? text.quoted }
        let mirror = Mirror(reflecting: value)
        guard !mirror.children.isEmpty else { return "\(value)" }
        let fields = mirror.children.map { "\($0.label ?? "")=\(spell($0.value, contents))" }
        let isUnordered = mirror.displayStyle == .set || mirror.displayStyle == .dictionary
        return "(" + (isUnordered ? fields.sorted() : fields).joined(separator: ",") + ")"
    }
}
