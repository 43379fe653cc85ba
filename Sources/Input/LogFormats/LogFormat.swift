import Platform
import Support

/// One kind of log file.
protocol LogFormat {
    static var name: String { get }
    /// Whether a file that starts with `head` is in this format.
    static func matches(_ head: Bytes) -> Bool
    static func read(_ input: LogInput, into collector: FixCollector) throws
    /// Reads a log that starts in `input` and continues in the `later` files.
    static func read(_ input: LogInput, then later: [LogFile], into collector: FixCollector) throws

    /// The tag of a video track that holds this format, or nil if the format never occurs in a video.
    static var trackTag: String? { get }
    /// Whether a track whose tag is `trackTag` really holds this format.
    static func matches(_ track: DataTrack) -> Bool
}

extension LogFormat {
    static var trackTag: String? { nil }
    static func matches(_ track: DataTrack) -> Bool { true }

    static func read(_ input: LogInput, then later: [LogFile], into collector: FixCollector) throws {
        try read(input, into: collector)
        for file in later { try file.naming { try read(file.open(), into: collector) } }
    }
}

/// A format that occurs only as a track inside a video.
protocol TrackFormat: LogFormat {
    static func read(_ track: DataTrack, into collector: FixCollector) throws
}

extension TrackFormat {
    static func matches(_ head: Bytes) -> Bool { false }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        collector.adviceWhenEmpty = "give the rider a log or a position (rider.log or rider.position)"
        if let track = collector.file.track { try read(track, into: collector) }
        try collector.applyTimezoneToDashcam()
    }
}

/// The list of all log formats, both for separate files and for tracks inside videos.
enum LogFormats {
    /// All the formats, in the order in which they are tried. CSV has no signature to recognise, so it comes last.
    static var all: [any LogFormat.Type] {
        [
            FITFormat.self, GPMFFormat.self, GPXFormat.self, KMLFormat.self, TCXFormat.self, VBOFormat.self,
            RTKLIBFormat.self, TimelineFormat.self, GeoJSONFormat.self, JSONLinesFormat.self, CAMMFormat.self,
            BlackVueFormat.self, NovatekFormat.self, SRTFormat.self, BorrowedTagFormat.self, NMEAFormat.self,
            CSVFormat.self,
        ]
    }

    static func format(of input: LogInput) -> (any LogFormat.Type)? {
        input.head.withBytes { head in all.first { $0.matches(head) } }
    }

    static func unknown(_ input: LogInput) -> Failure {
        if input.head.allSatisfy(\.isBlank) {
            return Failure((input.damage ?? "the file holds nothing") + "; copy or save it again")
        }
        let root = input.head.withBytes { XMLScanner.rootName(of: $0)?.excerpt }
        return Failure(
            (root.map { "this is XML that begins with \($0), not a GPS log" } ?? "this is not a GPS log of a known kind")
                + "; export it as CSV, GPX, NMEA, JSON Lines, GeoJSON, KML, KMZ, TCX, FIT, SRT or VBO")
    }
}
