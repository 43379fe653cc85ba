import Geometry
import Support

/// What is shown from the arrival of one fix until the arrival of the next.
struct Leg: Sendable {
    let glide: Glide
    /// If no newer fix has arrived by this instant, the signal is lost. It is nil for a subject that is never lost.
    let expiry: Instant?
    /// Whether the track starts afresh with this leg, instead of continuing from the previous one.
    let followsGap: Bool

    func lasts(until time: Instant) -> Bool { time <= expiry ?? time }
}

// The legs must be in order of arrival.
extension ArraySlice<Leg> {
    /// The legs whose fixes had arrived by `time`.
    func arrived(by time: Instant) -> ArraySlice<Leg> { self[..<partitionPoint { $0.glide.start > time }] }

    func whereabouts(at time: Instant) -> Whereabouts {
        guard let leg = arrived(by: time).last else { return .waiting }
        return leg.lasts(until: time) ? .at(leg.glide.state(at: time).pose) : .lost
    }

    func attitude(at time: Instant, along direction: TravelAttitude.Direction) -> Attitude? {
        guard let state = arrived(by: time).last?.glide.state(at: time) else { return nil }
        if direction == .course { return state.pose.course.map { Attitude(heading: $0) } }
        return state.pose.heading.map { Attitude(heading: $0, pitch: state.pitch, roll: state.roll) }
    }
}
