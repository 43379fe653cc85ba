import Foundation
import Platform
import Support

/// A file name with a placeholder for a number, such as `frames/f_%04d.jpg`.
package struct NumberedName: Equatable, Sendable {
    package let folder: String
    package let prefix: String
    package let width: Int
    package let suffix: String

    /// Returns nil unless the file name in `pattern` contains `%0Nd`, or `%d` with no letter after it. So the `%20d` in
    /// `my%20drive.png` and the `%d` in `100%done.png` are ordinary text.
    package init?(_ pattern: String) {
        let name = Paths.name(of: pattern)
        guard let mark = name.range(of: "%(0[0-9]{1,2}d|[0-9]?d(?![A-Za-z]))", options: .regularExpression) else {
            return nil
        }
        folder = Paths.folder(of: pattern)
        (prefix, suffix) = (String(name[..<mark.lowerBound]), String(name[mark.upperBound...]))
        width = Int(name[mark].dropFirst().dropLast()) ?? 0
    }

    package func path(_ number: Int) -> String { Paths.joined(folder, prefix + number.padded(to: width) + suffix) }

    /// The number in a file's name, or nil if the name does not match this pattern.
    package func number(in name: String) -> Int? {
        let number = Int(name.dropFirst(prefix.count).dropLast(suffix.count))
        return number.flatMap { $0 >= 0 && Paths.name(of: path($0)) == name ? $0 : nil }
    }
}

/// Finds a sequence's files and their times.
enum PictureSequence {
    /// The frames per second that are assumed when the pictures do not record when they were taken.
    static let assumedRate = 25.0

    private static let suffixes: Set = ["png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp"]

    /// Expands a folder or a pattern to its pictures, in numeric order. Any other path is returned unchanged.
    static func files(namedBy path: String) throws(Failure) -> [String] {
        if Files.isFolder(path) {
            let pictures = Files.names(in: path).filter(isPicture)
            guard !pictures.isEmpty else { throw Failure(path, "this folder holds no pictures; name a video file") }
            let ordered = pictures.sorted { $0.compare($1, options: .numeric) == .orderedAscending }
            return ordered.map { Paths.joined(path, $0) }
        }
        guard !Files.exists(path), let pattern = NumberedName(path) else { return [path] }
        let numbers = Files.names(in: pattern.folder).compactMap(pattern.number).sorted()
        guard !numbers.isEmpty else {
            throw Failure(path, "no file fits this pattern, as \(pattern.path(1)) would; check the path and the digits")
        }
        return numbers.map(pattern.path)
    }

    /// Whether a file at `path` would be part of the sequence `name`, which is a folder or a numbered pattern.
    static func name(_ name: String, wouldInclude path: String) -> Bool {
        let (folder, file) = (Paths.folder(of: path), Paths.name(of: path))
        if Files.isFolder(name) { return isPicture(file) && Files.areSame(name, folder) }
        guard !Files.exists(name), let pattern = NumberedName(name) else { return false }
        return pattern.number(in: file) != nil && Files.areSame(pattern.folder, folder)
    }

    private static func isPicture(_ name: String) -> Bool {
        suffixes.contains(Paths.suffix(of: name)) && !name.hasPrefix(".")
    }

    static func timing(of files: [FileVersion]) throws(Failure) -> (
        times: [TimeSpan], duration: TimeSpan, notes: [Note]
    ) {
        guard files.count > 1 else { return ([.zero], .seconds(1 / assumedRate), []) }
        if let times = try exifTimes(of: files) {
            let last = times[times.count - 1]
            let note = Note.note("the \(files.count) pictures are timed by their EXIF tags")
            return (times, last + (last - times[times.count - 2]), [note])
        }
        let rate = assumedRate.trimmed()
        let note = Note.note(
            "the \(files.count) pictures have no distinct times, so they are taken as \(rate) frames a second; "
                + "for another rate, set video.rate to \(rate) divided by it")
        let times = (0...files.count).map { TimeSpan.seconds(Double($0) / assumedRate) }
        return (times.dropLast(), times[files.count], [note])
    }

    /// The time of each picture relative to the first picture, from the EXIF tags. Returns nil if any picture has no
    /// time, or if the times do not strictly increase.
    private static func exifTimes(of files: [FileVersion]) throws(Failure) -> [TimeSpan]? {
        var instants: [Instant] = []
        for file in files {
            let start = try SteadyFile(file).bytes(at: 0, count: 1 << 17)
            guard let (instant, _) = StillPicture.exif(in: start).instant, instants.last.map({ $0 < instant }) ?? true
            else { return nil }
            instants.append(instant)
        }
        return instants.map { $0 - instants[0] }
    }
}
