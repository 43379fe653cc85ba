import Support

// The clock of the camera that wrote a log.
extension FixCollector {
    /// Fits the video's clock to the ties, and remembers which of its clips had any.
    func fitClock(to ties: ClockTies) -> [ClockPiece] {
        tiedTimes = ties.firstTimes(cuts: file.cuts)
        return ties.pieces(cuts: file.cuts)
    }

    /// Some dashcams write their own local time where the receiver's UTC belongs, and nothing in the track says so. The
    /// `timezone` option therefore applies to the times of any dashcam.
    func applyTimezoneToDashcam() throws {
        guard let first = receiverClock.first else { return }
        wallStart = first.instant
        guard options.timezone != nil else { return }
        // Each list has a reader of its own, which follows it through an hour that repeats when summer time ends.
        let (forPieces, forFixes) = (try TimeReader(options: options), try TimeReader(options: options))
        for index in receiverClock.indices {
            receiverClock[index].instant = try forPieces.instant(onWallClock: receiverClock[index].instant)
        }
        for index in fixes.indices { fixes[index].time = try forFixes.instant(onWallClock: fixes[index].time) }
    }
}
