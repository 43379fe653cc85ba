import Support

/// Bounds on what a log may ask of memory and time, all far above real use. docs/logs.md states them.
enum LogLimits {
    /// A log that is read as a stream, before and after unzipping.
    static let bytes = 1 << 30
    /// What must be held whole: a zip archive, a JSON document, FIT, GPMF, and a log from a pipe.
    static let wholeBytes = 512 << 20
    static let lineBytes = 1 << 20
    /// One XML tag or comment.
    static let tagBytes = 8 << 20
    /// The text of one XML element, such as a whole line's coordinates.
    static let textBytes = 128 << 20
    static let samples = 10_000_000
    static let channels = 200
    /// The values of all channels together. Those that come later are left out.
    static let channelValues = 50_000_000
    /// Levels of XML, JSON or GPMF.
    static let nesting = 100

    static func tooLarge(_ limit: Int) -> Failure {
        Failure("the log is over the limit of \(limit >> 20) MB, unzipped; cut out the part that the video covers")
    }

    static let tooMany = Failure(
        "the log is over the limit of \(samples) readings; cut out the part that the video covers")
    static let tooDeep = Failure("it is nested over the limit of \(nesting) levels, which no log is; export it again")
}
