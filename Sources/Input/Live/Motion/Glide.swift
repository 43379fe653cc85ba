import Geometry
import Support
import Tracks

/// What is shown from one fix's arrival until the next: a target, which may run on ahead of the fix, plus the
/// difference from what was shown before, which fades away. So nothing jumps when a fix arrives.
struct Glide: Sendable {
    /// One instant of a glide.
    struct State: Sendable {
        var pose: VehicleState
        var pitch = Angle.zero
        var roll = Angle.zero
    }

    /// The seconds over which a prediction that has run out slows to a halt.
    private static let braking = 2.0

    let start: Instant
    /// The state at the fix.
    let target: State
    /// The seconds that the difference takes to fade.
    private let glide: Double
    /// Nil when the target stands at the fix, and is approached at a steady speed.
    private let prediction: (estimate: MotionEstimate, reach: Double)?
    private let frame: LocalFrame
    private var before: State?
    private var offset = Vector2.zero
    private var drift = Vector2.zero

    /// `reach` is the seconds after the fix for which its motion is carried on in full.
    init(
        start: Instant, target: State, glide: Double, prediction: (estimate: MotionEstimate, reach: Double)?,
        after last: Glide?
    ) {
        (self.start, self.target, self.glide, self.prediction) = (start, target, max(glide, 1e-6), prediction)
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
        let share = ((time - start).seconds / glide).clamped(to: 0...1)
        var state = target
        var place = lead(at: time)
        let coasted = coasted(at: time)
        let turn = (prediction?.estimate.turn ?? .zero) * coasted
        state.pose.heading = target.pose.heading.map { ($0 + turn).positive }
        state.pose.course = target.pose.course.map { ($0 + turn).positive }
        state.pose.odometer += target.pose.speed * coasted
        if let before, share < 1 {
            // A cubic that leaves with the old velocity and lands with the new, or else a straight glide.
            let done = prediction == nil ? share : share.smoothStep(from: 0, to: 1)
            place += offset * (1 - done)
            if prediction != nil { place += drift * (glide * share * (1 - share) * (1 - share)) }
            state = State(
                pose: before.pose.mixed(with: state.pose, done), pitch: before.pitch.mixed(with: state.pitch, done),
                roll: before.roll.mixed(with: state.roll, done))
        }
        state.pose.coordinate = frame.coordinate(at: place)
        return state
    }

    /// How far the target has run on from the fix.
    private func lead(at time: Instant) -> Vector2 {
        target.pose.speed > 0 ? prediction?.estimate.travel(in: coasted(at: time)) ?? .zero : .zero
    }

    /// The seconds of full-speed motion since the fix. A sender whose clock is ahead gets none for that.
    private func coasted(at time: Instant) -> Double {
        guard let (estimate, reach) = prediction else { return 0 }
        let seconds = max(0, (time - min(estimate.time, start)).seconds)
        let braked = (seconds - reach).clamped(to: 0...Self.braking)
        return min(seconds, reach) + braked - braked * braked / (2 * Self.braking)
    }
}
