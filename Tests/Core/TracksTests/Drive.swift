import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Tracks

/// A drive whose truth is a formula: metres east and north of `origin` at each second since `start`.
struct Drive {
    static let origin = Coordinate(latitude: 48.5, longitude: 9.25)!

    var start = Instant(unixSeconds: 1_714_564_800)
    let place: @Sendable (Double) -> Vector2

    /// North at 12 m/s, weaving 40 m to either side.
    static let winding = Drive { Vector2(40 * sin($0 / 6), 12 * $0) }
    static let parked = Drive { _ in .zero }

    static func east(speed: Double) -> Drive { Drive { Vector2(speed * $0, 0) } }

    func instant(_ time: Double) -> Instant { start + .seconds(time) }
    func velocity(_ time: Double) -> Vector2 { (place(time + 0.01) - place(time - 0.01)) / 0.02 }
    func acceleration(_ time: Double) -> Vector2 { (velocity(time + 0.01) - velocity(time - 0.01)) / 0.02 }
    func course(_ time: Double) -> Angle { .bearing(of: velocity(time)) }

    /// `noise` is in metres along each axis. `edit` may add to each fix.
    func fixes(
        _ times: some Sequence<Double>, noise: Double = 0, seed: UInt64 = 1,
        edit: (inout Fix, Double) -> Void = { _, _ in }
    ) -> [Fix] {
        var random = SeededRandom(seed: seed)
        return times.map { time in
            let error = Vector2(random.normal(noise), random.normal(noise))
            var fix = Fix(time: instant(time), coordinate: Self.origin.moved(by: place(time) + error))
            edit(&fix, time)
            return fix
        }
    }

    /// The root mean square of a trajectory's distance from the truth, in metres.
    func error(of trajectory: some Trajectory, at times: [Double]) -> Double {
        rms(
            times.map {
                trajectory.place(at: instant($0)).map { [time = $0] in ($0 - place(time)).length } ?? .infinity
            })
    }
}

func seconds(_ range: ClosedRange<Double>, by step: Double = 1) -> [Double] {
    Array(stride(from: range.lowerBound, through: range.upperBound, by: step))
}

func rms(_ values: [Double]) -> Double { (values.reduce(0) { $0 + $1 * $1 } / Double(values.count)).squareRoot() }

func trajectory(_ fixes: [Fix], _ assignments: [SettingKey: SettingValue] = [:]) throws -> LoggedTrajectory {
    let settings = try SceneSettings(assignments.map { Assignment($0, $1) })
    return LoggedTrajectory(
        try Track(fixes, filter: settings.filter), placement: settings.placement, filter: settings.filter)
}

extension Trajectory {
    func place(at instant: Instant) -> Vector2? {
        whereabouts(at: instant).pose.map { Drive.origin.offset(to: $0.coordinate) }
    }
}
