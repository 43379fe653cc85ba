import Platform
import Support

/// A log's file, which may be on disk, in memory or in an archive. It can be opened more than once.
struct LogFile {
    let name: String
    let open: () throws -> LogInput
    /// Opens another file, given its path relative to this file's folder. Returns nil if that file cannot be opened.
    let sibling: (String) -> LogInput?
    /// The video track that this log's bytes came from. Nil for a log that is a file of its own.
    private(set) var track: DataTrack?
    /// These two are set only if each clip of a video has its own log. `clip` is the span of video time that this log
    /// covers, and `later` lists the logs of the following clips.
    var clip: Range<TimeSpan>?
    var later: [LogFile] = []

    /// The video times at which the camera may have been stopped.
    var cuts: [TimeSpan] { track?.cuts ?? ([self] + later).compactMap(\.clip?.lowerBound).filter { $0 > .zero } }

    init(_ path: String) throws(Failure) {
        guard Files.isRegular(path) else {
            self.init(bytes: try Files.read(path, limit: LogLimits.wholeBytes), name: path)
            return
        }
        try Files.requireReadable(path)
        self.init(regular: path)
    }

    private init(regular path: String) {
        name = path
        open = {
            guard Files.stamp(path)?.size ?? 0 <= LogLimits.bytes else { throw LogLimits.tooLarge(LogLimits.bytes) }
            return try LogInput(FileSource(path))
        }
        sibling = { name in
            let other = Paths.joined(Paths.folder(of: path), name)
            return Files.isRegular(other) ? try? LogInput(FileSource(other)) : nil
        }
    }

    init(bytes: [UInt8], name: String) {
        self.name = name
        open = { try LogInput(MemorySource(bytes[...])) }
        sibling = { _ in nil }
    }

    init(_ track: DataTrack, name: String) {
        self.init(bytes: track.packets.reduce(into: []) { $0 += $1.bytes }, name: name)
        self.track = track
    }

    init(_ entry: String, in archive: ZipArchive) {
        name = entry.printable
        open = { try archive.open(entry) }
        sibling = { try? archive.open(Paths.joined(Paths.folder(of: entry), $0)) }
    }

    /// Returns the entry that is most likely to be the log, such as the document in a KMZ, or the table of positions in
    /// a phone app's export. Returns several entries if they are equally likely.
    static func likeliestLogs(in archive: ZipArchive) -> [String] {
        let suffixes = [
            "kml", "gpx", "fit", "tcx", "nmea", "vbo", "geojson", "jsonl", "srt", "csv", "json", "gz", "txt", "log",
        ]
        let ranked = archive.names.compactMap { entry -> (entry: String, rank: Int)? in
            let name = Paths.name(of: entry).lowercased()
            guard !name.hasPrefix("."), let rank = suffixes.firstIndex(of: Paths.suffix(of: name)) else { return nil }
            let hint = ["doc.", "location.", "location", "gps", "raw data", "standort"].firstIndex(
                where: name.hasPrefix)
            return (entry, 10 * rank + (hint ?? 9))
        }
        let best = ranked.map(\.rank).min()
        return ranked.filter { $0.rank == best }.map(\.entry)
    }

    /// Runs `work`, and puts this file's name at the start of any error that it throws.
    func naming<Result>(_ work: () throws -> Result) throws(Failure) -> Result {
        do { return try work() } catch { throw Failure(name, "\(error)") }
    }
}
