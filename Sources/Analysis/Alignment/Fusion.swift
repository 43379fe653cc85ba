import Foundation
import Geometry
import Settings
import Support
import Tracks
import World

/// The picture's motion and the logs side by side, frame by frame.
///
/// The summed steps give each frame's attitude in the *picture's axes*, which are steady over seconds and drift over
/// minutes. `Fusion+Tilt` finds which way is up in them, and `Fusion+Heading` which way is north.
///
/// A noise here is that of one second's average, so that the result does not depend on the frame rate.
struct Fusion {
    struct Frame {
        /// Seconds of log time since the first frame.
        let time: Double
        /// Seconds since the frame before.
        let interval: Double
        let pose: VehicleState?
        /// worldFromBody, as the anchor has it.
        let anchor: Rotation
        /// Nil where the picture tells nothing.
        var step: CameraMotion.Step?
        /// Where the picture is lost for a moment: the rotation vector of a step, by the turning before and after.
        var coasting: Vector3?
        var isInLeg = false
        /// worldFromBody, by the anchor and the mounting.
        var expected = Rotation.identity
        /// pictureFromBody.
        var summed = Rotation.identity
        /// The variance that the picture's axes drift by on the way to this frame.
        var wander = 0.0

        var speed: Double { pose?.speed ?? 0 }
        /// Whether only the logs tell how the camera turns.
        var isAdrift: Bool { step == nil && coasting == nil }
    }

    /// A leg of travel that the log confirms.
    struct Travel {
        let leg: CameraMotion.Leg
        let duration: Double
        /// As logged.
        let course: Angle
        let slope: Angle
        let speed: Double

        /// The inverse variance of its bearing in the picture, set against the log's course.
        var weight: Double {
            let noise = (Fusion.velocityNoise / speed).squared + Fusion.travelNoise.variance
            return 1 / (noise / duration + leg.deviation.variance)
        }
    }

    /// Metres a second: a good receiver's. Worse ones show in the residuals, and are then trusted less.
    static let velocityNoise = 0.15
    /// Metres a second. Below it a course is mostly the receiver's wander.
    static let leastSpeed = 1.0
    /// Metres. A standing receiver wanders this far.
    private static let leastDistance = 8.0
    /// What the lens's small faults and the tracker's creep leave in a direction of travel.
    static let travelNoise = Angle.degrees(0.4)
    /// How far the camera may have turned, beyond what the logs say, while the picture was lost.
    static let lostTurn = Angle.degrees(20)
    /// Seconds. For up to this long, a car's turning before and after a gap tells more than its course does.
    private static let longestCoast = 1.5

    let anchor: AttitudeGuide
    let settings: SceneSettings
    /// Whether the world is levelled to the road rather than to gravity, as flat ground needs.
    let followsRoad: Bool
    private(set) var frames: [Frame]
    private(set) var travels: [Travel] = []
    /// How the camera sits on the rider, where the direction of travel tells.
    private(set) var foundMounting: Attitude?

    /// The motion must have two frames or more.
    init(motion: CameraMotion, anchor: AttitudeGuide, inputs: SolverInputs) {
        (self.anchor, settings) = (anchor, inputs.settings)
        let instants = motion.times.map(inputs.clock.instant(at:))
        frames = instants.indices.map { index in
            let later = max(index, 1)
            return Frame(
                time: (instants[index] - instants[0]).seconds,
                interval: max((instants[later] - instants[later - 1]).seconds, 1e-6),
                pose: inputs.rider.whereabouts(at: instants[index]).pose,
                anchor: anchor.source.attitude(at: instants[index]).worldFromBody, step: motion.steps[index])
        }
        let isOnFlatRoad = settings.placement.ground == .flat && settings.camera.height <= 5
        followsRoad = isOnFlatRoad || frames.allSatisfy { $0.pose?.altitude == nil }

        dropFrozenSteps()
        travels = anchor.heading == .fixed ? [] : motion.legs.compactMap(travel(over:))
        if travels.reduce(0, { $0 + $1.speed * $1.duration }) < Self.leastDistance { travels = [] }
        for travel in travels {
            for index in travel.leg.frames.dropFirst() { frames[index].isInLeg = true }
        }
        foundMounting = mountingByTravel()
        if anchor.heading == .course, foundMounting != nil {
            for run in lostRuns { coast(through: run) }
        }
        sumSteps()
    }

    /// The runs of frames whose steps the picture does not tell.
    var lostRuns: [Range<Int>] { runs { $0.step == nil } }

    private func runs(where passes: (Frame) -> Bool) -> [Range<Int>] {
        var runs: [Range<Int>] = []
        for index in 1..<frames.count where passes(frames[index]) {
            let start = runs.last?.upperBound == index ? runs.removeLast().lowerBound : index
            runs.append(start..<index + 1)
        }
        return runs
    }

    /// A picture that stays put while the rider covers ground is frozen, or shows only the cockpit.
    private mutating func dropFrozenSteps() {
        for run in runs(where: { $0.step?.isStill == true && $0.speed > 2 * Self.leastSpeed }) {
            let (duration, distance) = frames[run].reduce((0.0, 0.0)) {
                ($0.0 + $1.interval, $0.1 + $1.speed * $1.interval)
            }
            guard duration > 1, distance > 10 else { continue }
            for index in run { frames[index].step = nil }
        }
    }

    private func travel(over leg: CameraMotion.Leg) -> Travel? {
        let (first, last) = (frames[leg.frames.lowerBound], frames[leg.frames.upperBound])
        guard let from = first.pose, let to = last.pose, last.time > first.time else { return nil }
        let chord = from.coordinate.offset(to: to.coordinate)
        let duration = last.time - first.time
        let speed = chord.length / duration
        guard speed >= Self.leastSpeed, leg.deviation < .degrees(10) else { return nil }
        let slope = followsRoad ? .zero : from.slope.mixed(with: to.slope, 0.5)
        return Travel(leg: leg, duration: duration, course: .bearing(of: chord), slope: slope, speed: speed)
    }

    /// The stated mounting, turned until the travel in the picture runs along the logged course. Nil when there is too
    /// little travel, or the camera is not held steady against the anchor.
    private func mountingByTravel() -> Attitude? {
        guard travels.reduce(0, { $0 + $1.duration }) >= 1 else { return nil }
        let stated = settings.camera.mounting.parentFromBody
        var (yaws, tilts): ([(value: Double, weight: Double)], [(value: Double, weight: Double)]) = ([], [])
        var ahead = Vector3.zero
        for travel in travels {
            let (first, last) = (frames[travel.leg.frames.lowerBound], frames[travel.leg.frames.upperBound])
            let direction = last.anchor * (stated * travel.leg.direction)
            // In a bend a camera ahead of the rear axle moves sideways too, so the straights tell more.
            let slip = 2 * (first.anchor.inverse * last.anchor).angle.radians / (travel.speed * travel.duration)
            let weight = 1 / (1 / travel.weight + slip.squared / travel.duration)
            yaws.append(((travel.course - .bearing(of: direction.xy)).radians, weight))
            tilts.append((travel.slope.radians - atan2(direction.z, direction.xy.length), travel.duration))
            ahead += stated * travel.leg.direction
        }
        var yaw = Angle.radians(yaws.circularMedian)
        let spread = Angle.radians(
            yaws.map { ((Angle.radians($0.value) - yaw).signed.magnitude.radians, $0.weight) }.weightedMedian)
        guard spread < .degrees(15) else { return nil }
        if anchor.heading == .measured {
            // A compass is seldom far out, so a short or noisy track should not move it much.
            let variance = max(1 / yaws.reduce(0) { $0 + $1.weight }, spread.variance / Double(yaws.count) * 10)
            if yaw.variance < 16 * variance { yaw = yaw * (1 / (1 + variance / Angle.degrees(3).variance)) }
        }
        let tilt = Rotation(.radians(tilts.weightedMedian), about: Vector3.unitZ.cross(ahead))
        return Attitude(parentFromBody: Rotation(yaw, about: .unitZ) * tilt * stated)
    }

    /// Lets the rate of turn change evenly from what it was before a short gap to what it is after.
    private mutating func coast(through run: Range<Int>) {
        let (start, end) = (frames[run.lowerBound - 1].time, frames[run.upperBound - 1].time)
        guard end - start <= Self.longestCoast else { return }
        let vertical = (foundMounting ?? settings.camera.mounting).parentFromBody.inverse * Vector3.unitZ
        func rate(over near: some Collection<Frame>) -> Double? {
            guard !near.isEmpty, near.allSatisfy({ $0.step != nil }) else { return nil }
            return near.reduce(0) { $0 + ($1.step?.vector.dot(vertical) ?? 0) } / near.reduce(0) { $0 + $1.interval }
        }
        guard let before = rate(over: frames[..<run.lowerBound].reversed().prefix { $0.time > start - 0.2 }),
            let after = rate(over: frames[run.upperBound...].prefix { $0.time - $0.interval < end + 0.2 })
        else { return }
        for index in run {
            let share = (frames[index].time - frames[index].interval / 2 - start + 0.1) / (end - start + 0.2)
            frames[index].coasting = vertical * (before.mixed(with: after, share) * frames[index].interval)
        }
    }

    private mutating func sumSteps() {
        let mounting = (foundMounting ?? settings.camera.mounting).parentFromBody
        for index in frames.indices { frames[index].expected = frames[index].anchor * mounting }
        frames[0].summed = frames[0].expected
        for index in 1..<frames.count {
            let (before, frame) = (frames[index - 1], frames[index])
            let turn = frame.step?.turn ?? frame.coasting.map(Rotation.init(vector:))
            frames[index].summed = before.summed * (turn ?? before.expected.inverse * frame.expected)
            guard let step = frame.step else { continue }
            // The fit's own variance takes the features' errors as independent, and they creep together.
            let byTime = Angle.degrees(step.isStill ? 0.003 : 0.03).variance * frame.interval
            let byTurn = Angle.degrees(0.05).variance * step.turn.angle.degrees
            frames[index].wander = 9 * step.variance + byTime + byTurn
        }
        for run in lostRuns {
            let duration = frames[run].reduce(0) { $0 + $1.interval }
            let doubt = frames[run.lowerBound].isAdrift ? Self.lostTurn : .degrees(0.3 + 0.7 * duration.squared)
            for index in run { frames[index].wander = doubt.variance / Double(run.count) }
        }
    }
}

extension Attitude {
    /// The reverse of `parentFromBody`, with the heading from -180° to 180°.
    package init(parentFromBody: Rotation) {
        self.init(worldFromBody: Attitude(heading: .zero).worldFromBody * parentFromBody)
        heading = heading.signed
    }
}
