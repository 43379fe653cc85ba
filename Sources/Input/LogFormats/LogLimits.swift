import Support

/// Limits on the memory and time that reading a log can take. All are far above what real logs need. They are
/// documented in docs/logs.md.
enum LogLimits {
    /// The maximum size in bytes of a log that is read as a stream, both before and after decompression.
    static let bytes = 1 << 30
    /// The maximum size in bytes of input that must be in memory all at once: a zip archive, a JSON document, FIT,
    /// GPMF, or a log from a pipe.
    static let wholeBytes = 512 << 20
    static let lineBytes = 1 << 20
    /// The maximum size in bytes of one XML tag or comment.
    static let tagBytes = 8 << 20
    /// The maximum size in bytes of the text of one XML element, such as all the coordinates of a KML line.
    static let textBytes = 128 << 20
    static let samples = 10_000_000
    static let channels = 200
    /// The maximum number of values in all channels together. Any further values are left out.
    static let channelValues = 50_000_000
    /// The maximum depth of nesting in XML or JSON.
    static let nesting = 100

    static func tooLarge(_ limit: Int) -> Failure {
        Failure("the log is over the limit of \(limit >> 20) MB, unzipped; cut out the part that the video covers")
    }

    static let tooMany = Failure(
        "the log is over the limit of \(samples) readings; cut out the part that the video covers")
    static let tooDeep = Failure("it is nested over the limit of \(nesting) levels, which no log is; export it again")
}
