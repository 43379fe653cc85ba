import Support

/// Ties a video's time to the logs': log time = start + offset + rate × video time, up to the first pause or change
/// of speed. Clips may overlap or be out of order, so a later frame can have an earlier instant.
package struct VideoClock: Hashable, Sendable {
    package var start: Instant
    package var offset: TimeSpan
    package var rate: Double
    /// False when no log or video names a date, so that the instants mean nothing outside the scene.
    package var isDated = true
    /// The pieces after the first. Their instants count from `Instant.epoch` at `start`, so that they move with it.
    private var laterPieces: [ClockPiece] = []

    package init(start: Instant, offset: TimeSpan = .zero, rate: Double = 1) {
        (self.start, self.offset, self.rate) = (start, offset, rate)
    }

    /// One with another's rates and pauses, which starts at `Instant.epoch`.
    package init(pacedAs other: VideoClock) {
        self.init(start: .epoch, rate: other.rate)
        laterPieces = other.laterPieces
    }

    /// Takes the rates of these pieces and the steps between them, and keeps its own start. They are in order.
    package mutating func takePace(of pieces: [ClockPiece]) {
        guard let first = pieces.first else { return }
        let zero = first.instant(at: .zero).sinceEpoch
        rate = first.rate
        laterPieces = pieces.dropFirst().map {
            ClockPiece(videoTime: $0.videoTime, instant: $0.instant - zero, rate: $0.rate)
        }
    }

    /// All its pieces, on the logs' clock. The first begins at zero.
    package var pieces: [ClockPiece] {
        let zero = start + offset
        return [ClockPiece(videoTime: .zero, instant: zero, rate: rate)]
            + laterPieces.map {
                ClockPiece(videoTime: $0.videoTime, instant: zero + $0.instant.sinceEpoch, rate: $0.rate)
            }
    }

    /// Where the clock jumps, forward or back, on the logs' clock.
    package var steps: [ClockStep] { pieces.steps }

    /// Whether some frame was filmed before one that it follows.
    package var stepsBack: Bool { steps.contains { $0.jump < .zero } }

    /// The steps at which the camera was off: the video time that follows, and the instants that were not filmed.
    package var pauses: [(videoTime: TimeSpan, missed: Range<Instant>)] {
        steps.filter { $0.jump > .zero }.map { ($0.videoTime, $0.from..<$0.to) }
    }

    /// How long after the first frame this one was filmed.
    package func elapsed(at videoTime: TimeSpan) -> TimeSpan {
        let next = laterPieces.partitionPoint { $0.videoTime > videoTime }
        return next == 0 ? videoTime * rate : laterPieces[next - 1].instant(at: videoTime).sinceEpoch
    }

    package func instant(at videoTime: TimeSpan) -> Instant { start + offset + elapsed(at: videoTime) }

    /// The first video time that reaches an instant. One within a pause gives the start of the next piece.
    package func videoTime(at instant: Instant) -> TimeSpan {
        let wanted = Instant(sinceEpoch: instant - start - offset)
        var piece = ClockPiece(videoTime: .zero, instant: .epoch, rate: rate)
        for next in laterPieces {
            if wanted < piece.instant(at: next.videoTime) { break }
            if wanted < next.instant { return next.videoTime }
            piece = next
        }
        return piece.videoTime + (wanted - piece.instant) * (1 / piece.rate)
    }

    /// The earliest and latest instants of a video of this length.
    package func range(lasting duration: TimeSpan) -> ClosedRange<Instant> {
        let shown = pieces.filter { $0.videoTime < duration }
        let ends = zip(shown, shown.dropFirst().map(\.videoTime) + [duration]).map { $0.instant(at: $1) }
        let first = instant(at: .zero)
        return shown.map(\.instant).reduce(first, min)...ends.reduce(first, max)
    }
}
