import Geometry
import Support

/// A vehicle's displayed motion from the arrival of one fix until the arrival of the next.
///
/// The displayed position is a target position plus an offset. The target is the fix, which may be extrapolated forward
/// in time. The offset starts as the gap between the target and the previously displayed position, and then fades to
/// zero. This keeps the vehicle from jumping when a fix arrives.
struct Glide: Sendable {
    /// The vehicle's state at one instant of a glide.
    struct State: Sendable {
        var pose: VehicleState
        var pitch = Angle.zero
        var roll = Angle.zero
    }

    /// How long the extrapolated motion takes to slow to a halt, in seconds. The slowing begins `prediction.reach`
    /// seconds after the fix.
    private static let braking = 2.0

    let start: Instant
    /// The state at the fix.
    let target: State
    /// How long `offset` takes to fade to zero, in seconds.
    private let glide: Double
    /// How long the angles, the altitude and the speed take to reach their new values, in seconds.
    private let blend: Double
    /// The motion estimate that extrapolates the target, and the seconds for which it does so at full speed. If this is
    /// nil, the target stays at the fix, and the vehicle moves towards it at a constant speed.
    private let prediction: (estimate: MotionEstimate, reach: Double)?
    private let frame: LocalFrame
    private var before: State?
    private var offset = Vector2.zero
    private var drift = Vector2.zero

    /// `reach` is the number of seconds after the fix for which the motion is extrapolated at full speed.
    /// `blend` is the same as `glide` unless it is given.
    init(
        start: Instant, target: State, glide: Double, blend: Double? = nil,
        prediction: (estimate: MotionEstimate, reach: Double)?, after last: Glide?
    ) {
        (self.start, self.target, self.glide, self.prediction) = (start, target, max(glide, 1e-6), prediction)
        self.blend = max(blend ?? glide, 1e-6)
        frame = LocalFrame(origin: target.pose.coordinate)
        guard let last else { return }
        let step = TimeSpan.seconds(0.01)
        let shown = last.state(at: start)
        let place = frame.offset(to: shown.pose.coordinate)
        let shownStep = frame.offset(to: last.state(at: start + step).pose.coordinate) - place
        offset = place - lead(at: start)
        drift = (shownStep - (lead(at: start + step) - lead(at: start))) / step.seconds
        before = shown
    }

    func state(at time: Instant) -> State {
        let elapsed = (time - start).seconds
        var state = target
        var place = lead(at: time)
        let coasted = coasted(at: time)
        let turn = (prediction?.estimate.turn ?? .zero) * coasted
        state.pose.heading = target.pose.heading.map { ($0 + turn).positive }
        state.pose.course = target.pose.course.map { ($0 + turn).positive }
        state.pose.odometer += target.pose.speed * coasted
        if elapsed < glide {
            // With a prediction, follow a cubic curve that blends the old velocity into the new velocity. With no
            // prediction, move linearly.
            let share = max(elapsed / glide, 0)
            place += offset * (1 - eased(share))
            if prediction != nil { place += drift * (glide * share * (1 - share) * (1 - share)) }
        }
        if let before, elapsed < blend {
            let done = eased(max(elapsed / blend, 0))
            state = State(
                pose: before.pose.mixed(with: state.pose, done), pitch: before.pitch.mixed(with: state.pitch, done),
                roll: before.roll.mixed(with: state.roll, done))
        }
        state.pose.coordinate = frame.coordinate(at: place)
        return state
    }

    private func eased(_ share: Double) -> Double { prediction == nil ? share : share.smoothStep(from: 0, to: 1) }

    /// The target's predicted displacement from the fix, in metres.
    private func lead(at time: Instant) -> Vector2 {
        target.pose.speed > 0 ? prediction?.estimate.travel(in: coasted(at: time)) ?? .zero : .zero
    }

    /// The number of seconds of full-speed travel to extrapolate. It equals the time since the fix until braking
    /// begins, and then levels off. If the sender's clock is ahead, the time is measured from the glide's start
    /// instead.
    private func coasted(at time: Instant) -> Double {
        guard let (estimate, reach) = prediction else { return 0 }
        let seconds = max(0, (time - min(estimate.time, start)).seconds)
        let braked = (seconds - reach).clamped(to: 0...Self.braking)
        return min(seconds, reach) + braked - braked * braked / (2 * Self.braking)
    }
}
