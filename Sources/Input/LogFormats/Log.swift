import Support
import Tracks

/// One track, read from a file of any format.
package struct Log: Sendable {
    /// The origin from which the times of the fixes are measured.
    package enum Clock: Sendable {
        case utc
        /// The times are video times, as in a drone's subtitles. `Instant.epoch` is the video's first frame, so the
        /// times need no shift.
        case video
        /// A time is `Instant.epoch` plus the seconds on the log's own clock. `origin` corresponds to the video's first
        /// frame.
        case own
    }

    /// The name of the format in lower case. It is `kmz` or the name of one of `LogFormats.all`, such as `csv` or
    /// `gpx`.
    package internal(set) var format: String
    /// The valid fixes in order of time. There is at least one, and no two share a millisecond. Outliers have not been
    /// removed.
    package let fixes: [Fix]
    package let clock: Clock
    /// The time at which a log with no dates begins, on its own clock. This may be before the receiver had a lock.
    package let origin: Instant
    /// Whether any time in the log has no time zone, so that the `timezone` option affects it.
    package let namesNoZone: Bool
    /// Whether the times were assumed to be UTC, because neither the log nor the `timezone` option gives a zone.
    package let assumesUTC: Bool
    /// The periods during which a drone's camera was filming.
    package let recordings: [ClosedRange<Instant>]
    /// Notes and warnings for the user. Each starts with the file's name.
    package internal(set) var notes: [Note]
    /// The date and time of the video's first frame. It is set only for a log that uses video time and also contains a
    /// clock's readings. A drone's clock is in local time, so for a drone this is nil unless the `timezone` option is
    /// set.
    package internal(set) var videoStart: Instant?
    /// For a log that uses video time, the fitted mapping from video time to the clock readings in the log. The clock's
    /// absolute time may be wrong, so only the pieces' rates and the jumps between them are meaningful.
    package let videoPace: [ClockPiece]
    /// The time that a drone's or a dashcam's clock showed at the first frame, read as if it were UTC. The `timezone`
    /// option is not applied.
    package let wallStart: Instant?
    /// Whether `wallStart` comes from a GPS receiver. Most cameras leave a receiver's time in UTC, but some convert it
    /// to local time.
    package let mayKeepUTC: Bool
    /// For each clip in which the camera's clock could be read, the video time of the first such reading.
    package let tiedTimes: [TimeSpan]
    /// The altitude of a drone's take-off point, on the same scale as the fixes' altitudes. Nil unless the drone logs
    /// its height above that point.
    package let groundAltitude: Double?
    /// The surface from which the fixes' altitudes are measured. Nil when the log does not say.
    package let datum: HeightDatum?
    /// The height of sea level above the ellipsoid at the start of the log, in metres, as the receiver reports it.
    package let geoidHeight: Double?
    let dropped: DropTally
    /// Extra lines that the format's reader adds to `summary`.
    var remarks: [String]
    /// The log's extra numeric columns. Empty unless `LogOptions.keepsChannels` is true.
    package internal(set) var channels: [Channel] = []
    package internal(set) var timerMarks = TimerMarks()
    /// For a recording of a live session, the instant at which each fix arrived, by the fix's own time.
    package internal(set) var arrivals: [Instant: Instant] = [:]

    package var isDated: Bool { clock == .utc }
}
