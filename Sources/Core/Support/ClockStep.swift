/// A place in a video where its clock jumps: forward at a pause, or back where clips overlap or are out of order.
package struct ClockStep: Hashable, Sendable {
    /// The video time of the first frame after the step.
    package let videoTime: TimeSpan
    /// When the first frame after the step would have been filmed if the clock had not jumped.
    package let from: Instant
    /// When the first frame after the step was really filmed.
    package let to: Instant

    /// The time that was not filmed. It is negative where the clock goes back.
    package var jump: TimeSpan { to - from }
}

extension [ClockPiece] {
    /// A jump smaller than this is ignored. Where only the video's speed changes, rounding causes a far smaller jump
    /// between the two pieces.
    private static let smallestStep = TimeSpan.seconds(0.001)

    /// The clock's jumps, in order. There is a jump wherever a piece does not begin at the instant when the previous
    /// piece ends.
    package var steps: [ClockStep] {
        zip(self, dropFirst()).compactMap { before, after in
            let step = ClockStep(
                videoTime: after.videoTime, from: before.instant(at: after.videoTime), to: after.instant)
            return abs(step.jump.microseconds) > Self.smallestStep.microseconds ? step : nil
        }
    }

    /// The piece that contains `videoTime`. For a time earlier than all the pieces, it is the first piece.
    package func piece(at videoTime: TimeSpan) -> ClockPiece? {
        isEmpty ? nil : self[Swift.max(partitionPoint { $0.videoTime > videoTime } - 1, 0)]
    }
}
