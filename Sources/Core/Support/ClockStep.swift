/// A place in a video where its clock jumps: forward at a pause, or back where clips overlap or are out of order.
package struct ClockStep: Hashable, Sendable {
    /// The video time of the first frame after the step.
    package let videoTime: TimeSpan
    /// When that frame would have been filmed if the camera had run on.
    package let from: Instant
    /// When that frame was really filmed.
    package let to: Instant

    /// The time that was not filmed. It is negative where the clock goes back.
    package var jump: TimeSpan { to - from }
}

extension [ClockPiece] {
    /// A smaller jump is ignored. Where only the speed changes, two pieces differ by a rounding error far below this.
    private static let smallestStep = TimeSpan.seconds(0.001)

    /// Every place where a piece does not begin at the instant at which the one before it ends, in order.
    package var steps: [ClockStep] {
        zip(self, dropFirst()).compactMap { before, after in
            let step = ClockStep(
                videoTime: after.videoTime, from: before.instant(at: after.videoTime), to: after.instant)
            return abs(step.jump.microseconds) > Self.smallestStep.microseconds ? step : nil
        }
    }

    /// The piece that holds a video time. The first piece also holds any earlier time.
    package func piece(at videoTime: TimeSpan) -> ClockPiece? {
        isEmpty ? nil : self[Swift.max(partitionPoint { $0.videoTime > videoTime } - 1, 0)]
    }
}
