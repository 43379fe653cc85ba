import Support

// The clock of the camera that wrote a log.
extension FixCollector {
    /// Fits the video's clock to the ties, and records which of the video's clips had ties.
    func fitClock(to ties: ClockTies) -> [ClockPiece] {
        tiedTimes = ties.firstTimes(cuts: file.cuts)
        return ties.pieces(cuts: file.cuts)
    }

    /// Applies the `timezone` option, if it is set, to a dashcam's times. Some dashcams write local time in place of
    /// the receiver's UTC, and nothing in the track shows this, so the option applies to every dashcam.
    func applyTimezoneToDashcam() throws {
        guard let first = receiverClock.first else { return }
        wallStart = first.instant
        guard options.timezone != nil else { return }
        // Each list needs its own reader, because a reader uses the previous time to resolve the hour that repeats when
        // summer time ends.
        let (forPieces, forFixes) = (try TimeReader(options: options), try TimeReader(options: options))
        for index in receiverClock.indices {
            receiverClock[index].instant = try forPieces.instant(onWallClock: receiverClock[index].instant)
        }
        for index in fixes.indices { fixes[index].time = try forFixes.instant(onWallClock: fixes[index].time) }
    }
}
