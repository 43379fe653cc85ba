import Foundation
import Geometry
import Planning
import Support
import Testing
import Tracks

struct ControlsTests {
    /// A car that starts at 12 m/s on a circle, and slows evenly until it stands. A positive radius turns right.
    private struct Circling: Trajectory {
        let radius, slowing: Double
        var isReversing = false
        var outline: [[Coordinate]] { [] }

        func whereabouts(at time: Instant) -> Whereabouts {
            let seconds = min(time.unixSeconds, 12 / slowing)
            var pose = VehicleState(coordinate: Coordinate(latitude: 0, longitude: 0)!)
            (pose.speed, pose.odometer) = (12 - slowing * seconds, 12 * seconds - slowing * seconds * seconds / 2)
            pose.course = .radians(pose.odometer / radius)
            pose.heading = pose.course.map { $0 + .degrees(isReversing ? 180 : 0) }
            return .at(pose)
        }
    }

    private func controls(_ path: Circling, at seconds: Double) -> Controls {
        Controls(following: path, at: Instant(unixSeconds: seconds), length: 4.5)
    }

    /// A wheelbase of 2.7 m on a circle of 20 m needs atan(2.7 / 20), which is 7.69°.
    @Test(arguments: [(20.0, false, 7.69), (-20, false, -7.69), (20, true, -7.69), (1e9, false, 0)])
    func theWheelsSteerAlongThePath(radius: Double, isReversing: Bool, degrees: Double) {
        let path = Circling(radius: radius, slowing: 0.1, isReversing: isReversing)
        #expect(abs(controls(path, at: 5).steering.degrees - degrees) < 0.1)
    }

    /// Slowing by 2 m/s², the car stands after 6 s.
    @Test(arguments: [(0.4, 3.0, 0.0), (2, 3, 1), (2, 15, 1), (2, 60, 0)])
    func theBrakeIsOnWhileTheCarSlowsOrWaits(slowing: Double, seconds: Double, braking: Double) {
        #expect(controls(Circling(radius: 1e9, slowing: slowing), at: seconds).braking == braking)
    }
}
