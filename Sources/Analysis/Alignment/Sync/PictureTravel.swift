import CSolver
import Geometry
import Support

/// The camera's path over the ground, measured from the picture alone. The path's orientation and scale are arbitrary.
struct PictureTravel: Sendable {
    /// The path is split at any step that adds more than this to the variance of the scale's logarithm. Distances on
    /// the two sides of such a step cannot be compared.
    private static let mostScaleVariance = 1.0
    /// The course at a time is measured over this many seconds on each side of that time, to average over several
    /// frames.
    private static let courseReach = 0.2
    /// The shortest time between two frames, in seconds. It prevents a division by zero.
    private static let shortestFrameInterval = 1e-6

    /// The spans of time in which the path is unbroken. Within each span, the path has a consistent orientation and
    /// scale.
    private(set) var runs: [ClosedRange<Double>] = []
    /// The time of each frame, in seconds of log time since the first frame.
    let times: [Double]
    private var places: [Vector2] = []

    init(_ motion: CameraMotion, mounting: Attitude, seconds: [Double]) {
        times = seconds
        let riderFromCamera = mounting.parentFromBody * Attitude.bodyFromCamera
        var (heading, place, isBroken) = (Angle.zero, Vector2.zero, true)
        for (index, step) in motion.steps.enumerated() {
            if step.showsTravel {
                let travel = riderFromCamera * Vector3(step.travel)
                place += heading.direction * travel.x + (heading + .degrees(90)).direction * travel.y
            }
            heading += .radians((riderFromCamera * Vector3(step.turn)).z)
            places.append(place)
            defer { isBroken = !step.isSolved || step.scale_variance > Self.mostScaleVariance }
            guard step.isSolved, step.scale_variance <= Self.mostScaleVariance, index > 0 else { continue }
            runs.append((isBroken ? times[index - 1] : runs.removeLast().lowerBound)...times[index])
        }
    }

    func place(at time: Double) -> Vector2 {
        let next = times.partitionPoint { $0 > time }.clamped(to: 1...times.count - 1)
        return places[next - 1].mixed(
            with: places[next],
            (time - times[next - 1]) / max(times[next] - times[next - 1], Self.shortestFrameInterval))
    }

    /// Returns the direction of travel around a time, or nil if no travel was measured in the picture at that time.
    func course(at time: Double) -> Angle? {
        let run = runs.dropFirst(runs.partitionPoint { $0.upperBound >= time }).first
        let around: ClosedRange<Double> = (time - Self.courseReach)...(time + Self.courseReach)
        guard let span = run.map({ around.clamped(to: $0) }), span.contains(time) else { return nil }
        let chord = place(at: span.upperBound) - place(at: span.lowerBound)
        return chord.length > 0 ? .bearing(of: chord) : nil
    }
}
