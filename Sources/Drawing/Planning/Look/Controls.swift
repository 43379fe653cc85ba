import Foundation
import Geometry
import Support
import Tracks

/// What a driver does with the wheel and the brake, as far as the car's path shows it.
package struct Controls: Equatable, Sendable {
    /// The path is compared over this much time, which evens out a receiver's jitter.
    private static let span = TimeSpan.seconds(0.8)
    /// A car's wheelbase, as a share of its length.
    private static let wheelbaseShare = 0.6
    /// The most that front wheels turn, in degrees.
    private static let fullLock = 35.0
    /// Over a shorter distance than this, in metres, a change of heading is mostly noise, so the wheels straighten.
    private static let shortestArc = 0.4
    /// The decelerations between which the lamps come on, in m/s². Drag and the engine alone give less.
    private static let brakingRange = 0.8...1.0
    /// Below this speed, in metres a second, a car is standing or creeping.
    private static let creep = 0.5
    /// A standing car keeps its brake on if it was driving this many seconds ago. After that it counts as parked.
    private static let waits = [2.0, 5, 10, 15, 20]

    /// The angle of the front wheels. It is positive to the right.
    package var steering = Angle.zero
    /// How far the brake lamps are on, from 0 to 1.
    package var braking = 0.0
}

extension Controls {
    /// `length` is the car's, in metres.
    package init(following path: any Trajectory, at time: Instant, length: Double) {
        self.init()
        let path = path.unbroken(at: time)
        // A live trajectory has nothing after the present.
        let ahead = time + .seconds(Self.span.seconds / 2)
        let end = path.whereabouts(at: ahead).pose == nil ? time : ahead
        guard let last = path.whereabouts(at: end).pose, let first = path.whereabouts(at: end - Self.span).pose else {
            return
        }
        if let from = first.heading, let to = last.heading {
            // A reversing car turns the other way for the same steering.
            let isReversing = last.course.map { ($0 - to).cosine < 0 } ?? false
            let arc = (last.odometer - first.odometer) * (isReversing ? -1 : 1)
            let curvature = (to - from).signed.radians * arc / (arc * arc + Self.shortestArc * Self.shortestArc)
            let angle = Angle.radians(atan(Self.wheelbaseShare * length * curvature))
            steering = .degrees(angle.degrees.clamped(to: -Self.fullLock...Self.fullLock))
        }
        let slowing = (first.speed - last.speed) / Self.span.seconds
        let isWaiting =
            last.speed < Self.creep
            && Self.waits.contains { path.whereabouts(at: time - .seconds($0)).pose?.speed ?? 0 > 3 * Self.creep }
        braking =
            isWaiting ? 1 : slowing.smoothStep(from: Self.brakingRange.lowerBound, to: Self.brakingRange.upperBound)
    }
}
