import Support
import Tracks

/// One track, read from a file of any format.
package struct Log: Sendable {
    /// What the times of the fixes count from.
    package enum Clock: Sendable {
        case utc
        /// `Instant.epoch` is the video's first frame, as with a drone's subtitles: the times need no shift.
        case video
        /// `Instant.epoch` plus the log's own seconds, and `origin` is the video's first frame.
        case own
    }

    /// In lower case: `kmz`, or the name of one of `LogFormats.all`, such as `csv` or `gpx`.
    package internal(set) var format: String
    /// Never empty. Valid, in order, and distinct to the millisecond. Outliers are still among them.
    package let fixes: [Fix]
    package let clock: Clock
    /// Where a log with no date begins, on its own clock. That may be before the receiver had a lock.
    package let origin: Instant
    /// Whether any of its written times names no zone, so that the `timezone` option bears on them.
    package let namesNoZone: Bool
    /// Whether its times name no zone, and no `timezone` option does.
    package let assumesUTC: Bool
    /// When a drone's camera was filming.
    package let recordings: [ClosedRange<Instant>]
    /// Each is led by the file's name.
    package internal(set) var notes: [Note]
    /// For a log on the video's clock that also shows the time: the first frame's instant. A drone shows local time,
    /// so for that it is nil without the `timezone` option.
    package internal(set) var videoStart: Instant?
    /// For such a log, the pieces of the clock that it shows. Only their rates and the steps between them count.
    package let videoPace: [ClockPiece]
    /// What a drone's or a dashcam's clock read at the first frame, before any `timezone` option, as if it were UTC.
    package let wallStart: Instant?
    /// Whether that clock is a receiver's, which most cameras leave in UTC and some turn into local time.
    package let mayKeepUTC: Bool
    /// For each of the video's clips in which the camera's clock could be read, a video time within it.
    package let tiedTimes: [TimeSpan]
    /// Where a drone took off, in the terms of its fixes' altitudes. Nil unless it logs its height over that place.
    package let groundAltitude: Double?
    /// What the fixes' altitudes count from. Nil when the log does not say.
    package let datum: HeightDatum?
    /// The metres from the ellipsoid up to sea level where the log begins, by the receiver's own model.
    package let geoidHeight: Double?
    let dropped: DropTally
    /// More lines for `summary`, from the format.
    var remarks: [String]
    /// Empty unless `LogOptions.keepsChannels` asks for them.
    package internal(set) var channels: [Channel] = []
    package internal(set) var timerMarks = TimerMarks()

    package var isDated: Bool { clock == .utc }
}
