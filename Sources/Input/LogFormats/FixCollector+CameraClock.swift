import Support

// These methods handle the clock of the camera that wrote the log.
extension FixCollector {
    /// Fits the mapping from video time to real time. Also stores, in `tiedTimes`, the first video time in each clip at
    /// which the camera's clock was read.
    func fitClock(to ties: ClockTies) -> [ClockPiece] {
        tiedTimes = ties.firstTimes(cuts: file.cuts)
        return ties.pieces(cuts: file.cuts)
    }

    /// Applies the `timezone` option, if it is set, to a dashcam's times. Some dashcams write local time instead of the
    /// receiver's UTC. Their tracks cannot be distinguished from the others, so the option applies to every dashcam.
    func applyTimezoneToDashcam() throws {
        guard let first = receiverClock.first else { return }
        wallStart = first.instant
        guard options.timezone != nil else { return }
        // The clock pieces and the fixes each need their own `TimeReader`. A reader remembers the previous time, and
        // uses it to resolve the hour that repeats when summer time ends.
        let (forPieces, forFixes) = (try TimeReader(options: options), try TimeReader(options: options))
        for index in receiverClock.indices {
            receiverClock[index].instant = try forPieces.instant(onWallClock: receiverClock[index].instant)
        }
        for index in fixes.indices { fixes[index].time = try forFixes.instant(onWallClock: fixes[index].time) }
    }
}
