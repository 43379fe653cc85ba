import Support

/// Converts between video time and log time. Up to the first pause or change of speed, log time = start + offset + rate
/// × video time. Clips may overlap or be out of order, so a later frame can have an earlier instant.
package struct VideoClock: Hashable, Sendable {
    package var start: Instant
    package var offset: TimeSpan
    package var rate: Double
    /// Whether the instants are real dates. It is false if neither a log nor the video has a date, and then only the
    /// differences between instants are meaningful.
    package var isDated = true
    /// All the clock's pieces except the first. Their instants are stored as if the first frame were filmed at
    /// `Instant.epoch`, so they stay valid when `start` or `offset` changes.
    private var laterPieces: [ClockPiece] = []

    package init(start: Instant, offset: TimeSpan = .zero, rate: Double = 1) {
        (self.start, self.offset, self.rate) = (start, offset, rate)
    }

    /// A clock that starts at `Instant.epoch`, and has the same rates and pauses as `other`.
    package init(pacedAs other: VideoClock) {
        self.init(start: .epoch, rate: other.rate)
        laterPieces = other.laterPieces
    }

    /// Copies the rates of `pieces` and the jumps between them, but keeps this clock's start. `pieces` must be in order
    /// of video time.
    package mutating func takePace(of pieces: [ClockPiece]) {
        guard let first = pieces.first else { return }
        let zero = first.instant(at: .zero).sinceEpoch
        rate = first.rate
        laterPieces = pieces.dropFirst().map {
            ClockPiece(videoTime: $0.videoTime, instant: $0.instant - zero, rate: $0.rate)
        }
    }

    /// All the pieces, with their instants on the logs' clock. The first piece begins at video time zero.
    package var pieces: [ClockPiece] {
        let zero = start + offset
        return [ClockPiece(videoTime: .zero, instant: zero, rate: rate)]
            + laterPieces.map {
                ClockPiece(videoTime: $0.videoTime, instant: zero + $0.instant.sinceEpoch, rate: $0.rate)
            }
    }

    /// The clock's forward and backward jumps. Their instants are on the logs' clock.
    package var steps: [ClockStep] { pieces.steps }

    /// Whether the clock ever jumps backward.
    package var stepsBack: Bool { steps.contains { $0.jump < .zero } }

    /// The pauses in filming. Each has the video time at which filming resumes, and the instants that were not filmed.
    package var pauses: [(videoTime: TimeSpan, missed: Range<Instant>)] {
        steps.filter { $0.jump > .zero }.map { ($0.videoTime, $0.from..<$0.to) }
    }

    /// The real time from the first frame to the frame at `videoTime`.
    package func elapsed(at videoTime: TimeSpan) -> TimeSpan {
        let next = laterPieces.partitionPoint { $0.videoTime > videoTime }
        return next == 0 ? videoTime * rate : laterPieces[next - 1].instant(at: videoTime).sinceEpoch
    }

    package func instant(at videoTime: TimeSpan) -> Instant { start + offset + elapsed(at: videoTime) }

    /// The first video time at which the clock reaches an instant. An instant within a pause gives the time at which
    /// filming resumes.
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

    /// The range from the earliest to the latest instant that is filmed in a video of length `duration`.
    package func range(lasting duration: TimeSpan) -> ClosedRange<Instant> {
        let shown = pieces.filter { $0.videoTime < duration }
        let ends = zip(shown, shown.dropFirst().map(\.videoTime) + [duration]).map { $0.instant(at: $1) }
        let first = instant(at: .zero)
        return shown.map(\.instant).reduce(first, min)...ends.reduce(first, max)
    }
}
