import Foundation
import Platform
import Support

/// A file name with a place for a number, such as `frames/f_%04d.jpg`.
package struct NumberedName: Equatable, Sendable {
    package let folder: String
    package let prefix: String
    package let width: Int
    package let suffix: String

    /// Nil unless the last part of `pattern` holds `%d` or `%0Nd`.
    package init?(_ pattern: String) {
        let name = Paths.name(of: pattern)
        guard let mark = name.range(of: "%[0-9]{0,2}d", options: .regularExpression) else { return nil }
        folder = Paths.folder(of: pattern)
        (prefix, suffix) = (String(name[..<mark.lowerBound]), String(name[mark.upperBound...]))
        width = Int(name[mark].dropFirst().dropLast()) ?? 0
    }

    package func path(_ number: Int) -> String { Paths.joined(folder, prefix + number.padded(to: width) + suffix) }

    /// The number in a file's name, when the name is one of this pattern's.
    package func number(in name: String) -> Int? {
        let number = Int(name.dropFirst(prefix.count).dropLast(suffix.count))
        return number.flatMap { $0 >= 0 && Paths.name(of: path($0)) == name ? $0 : nil }
    }
}

/// Finds a sequence's files and their times.
enum PictureSequence {
    /// Frames a second, where the pictures do not say when they were taken.
    static let assumedRate = 25.0

    private static let suffixes: Set = ["png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp"]

    /// The pictures in a folder or of a pattern, in the order of their numbers; any other name as it is.
    static func files(namedBy path: String) throws(Failure) -> [String] {
        func names(in folder: String) -> [String] {
            (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
        }
        if Files.isFolder(path) {
            let pictures = names(in: path).filter { suffixes.contains(Paths.suffix(of: $0)) && !$0.hasPrefix(".") }
            guard !pictures.isEmpty else { throw Failure(path, "this folder holds no pictures; name a video file") }
            let ordered = pictures.sorted { $0.compare($1, options: .numeric) == .orderedAscending }
            return ordered.map { Paths.joined(path, $0) }
        }
        guard !Files.exists(path), let pattern = NumberedName(path) else { return [path] }
        let numbers = names(in: pattern.folder).compactMap(pattern.number).sorted()
        guard !numbers.isEmpty else {
            throw Failure(path, "no file fits this pattern, as \(pattern.path(1)) would; check the path and the digits")
        }
        return numbers.map(pattern.path)
    }

    static func timing(of paths: [String]) -> (times: [TimeSpan], duration: TimeSpan, notes: [Note]) {
        guard paths.count > 1 else { return ([.zero], .seconds(1 / assumedRate), []) }
        if let times = exifTimes(of: paths) {
            let last = times[times.count - 1]
            let note = Note.note("the \(paths.count) pictures are timed by their EXIF tags")
            return (times, last + (last - times[times.count - 2]), [note])
        }
        let rate = assumedRate.trimmed()
        let note = Note.note(
            "the \(paths.count) pictures have no distinct times, so they are taken as \(rate) frames a second; "
                + "for another rate, set video.rate to \(rate) divided by it")
        let times = (0...paths.count).map { TimeSpan.seconds(Double($0) / assumedRate) }
        return (times.dropLast(), times[paths.count], [note])
    }

    /// Nil unless every picture has a time, and each is later than the last.
    private static func exifTimes(of paths: [String]) -> [TimeSpan]? {
        var instants: [Instant] = []
        for path in paths {
            guard let start = try? FileInput(path: path).bytes(at: 0, count: 1 << 17),
                let (instant, _) = StillPicture.exif(in: start).instant, instants.last.map({ $0 < instant }) ?? true
            else { return nil }
            instants.append(instant)
        }
        return instants.map { $0 - instants[0] }
    }
}
