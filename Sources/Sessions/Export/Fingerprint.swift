import Platform
import Projects
import Support
import Video

/// Tells whether two runs would draw the same frames: for resuming one, and for joining shards.
enum Fingerprint {
    /// Larger files are sampled, so that an export of ten seconds does not read an hour of footage.
    private static let wholeFileLimit = 64 << 20
    private static let sampleCount = 256

    /// Covers the release, the settings, the flags and the inputs' contents. Where the inputs lie does not count, so
    /// machines that hold copies in other folders agree.
    static func of(_ export: Export, details: String) throws(Failure) -> String {
        let project = export.project
        var contents: [String: String] = [:]
        // The settings stand for the scene file, whose comments and layout change nothing.
        for path in Set(export.projects.flatMap(\.inputFiles)) where Paths.suffix(of: path) != "toml" {
            contents[path] = try ofContents(path)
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

    /// Covers when the files that are only sampled were last changed. It differs between copies.
    static func ofStamps(_ paths: [String]) -> String {
        var hash = StableHash()
        for stamp in paths.compactMap(Files.stamp) where stamp.size > wholeFileLimit {
            hash.add("\(stamp.modifiedNanoseconds)")
        }
        return hash.hex
    }

    /// Empty for a pipe, which cannot be read again.
    private static func ofContents(_ path: String) throws(Failure) -> String {
        guard Files.isRegular(path) else { return "" }
        let file = try SteadyFile(FileVersion(path))
        return try (file.size > wholeFileLimit ? file.hash(samples: sampleCount) : file.hash()).hex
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
