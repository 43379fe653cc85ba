import CSolver
import Geometry
import Support

/// The camera's way over the ground by the picture alone, with a north and a unit of length of its own.
struct PictureTravel: Sendable {
    /// The spans of time within which north and the unit hold.
    private(set) var runs: [ClosedRange<Double>] = []
    /// Each frame's seconds since the first, on the log's clock.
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
            defer { isBroken = !step.isSolved || step.scale_variance > 1 }
            guard step.isSolved, step.scale_variance <= 1, index > 0 else { continue }
            runs.append((isBroken ? times[index - 1] : runs.removeLast().lowerBound)...times[index])
        }
    }

    func place(at time: Double) -> Vector2 {
        let next = times.partitionPoint { $0 > time }.clamped(to: 1...times.count - 1)
        return places[next - 1].mixed(
            with: places[next], (time - times[next - 1]) / max(times[next] - times[next - 1], 1e-6))
    }

    /// The direction of travel about a time. Nil where the picture shows none.
    func course(at time: Double) -> Angle? {
        let run = runs.dropFirst(runs.partitionPoint { $0.upperBound >= time }).first
        guard let span = run.map({ (time - 0.2...time + 0.2).clamped(to: $0) }), span.contains(time) else { return nil }
        let chord = place(at: span.upperBound) - place(at: span.lowerBound)
        return chord.length > 0 ? .bearing(of: chord) : nil
    }
}
