import CSolver
import Geometry
import Support
import Tracks
import World

/// The rider's logged state at each frame. Positions are in metres from the first logged position, and times are in
/// seconds since the first frame.
///
/// Extra, unfilmed frames are added in the video's pauses, before its start and after its end. Their positions come
/// from the logs. They let the road continue wherever a car might be seen.
struct LoggedPath {
    /// `unfilmedStep` is the time between unfilmed frames, in seconds. `runOn` is how many seconds of them are added at
    /// each end of the video. In that time a racing car travels 600 m, which is as far as the road is searched.
    private static let unfilmedStep = 0.25
    private static let runOn = 15.0
    /// A fix's reported error is capped at this multiple of the median reported error.
    private static let worstErrorFactor = 20.0

    private(set) var instants: [Instant] = []
    /// For each frame of the video, its index in `instants` and `frames`. Those arrays also contain unfilmed frames.
    private(set) var filmed: [Int] = []
    let localFrame: LocalFrame
    private(set) var frames: [LoggedFrame] = []
    private(set) var fixes: [LoggedFix] = []

    init(_ motion: CameraMotion, guide: AttitudeGuide, inputs: SolverInputs) {
        let pauses = inputs.clock.pauses
        let runsOn = motion.request.travel != .never && guide.heading != .fixed
        func beyond(_ time: TimeSpan?, by step: Double) -> [Instant] {
            guard runsOn, let end = time.map(inputs.clock.instant(at:)) else { return [] }
            let all = (1...Int(Self.runOn / Self.unfilmedStep)).map { end + .seconds(Double($0) * step) }
            return Array(all.prefix { inputs.rider.whereabouts(at: $0).pose != nil })
        }
        instants = beyond(motion.times.first, by: -Self.unfilmedStep).reversed()
        var ahead = pauses[...]
        for time in motion.times {
            let instant = inputs.clock.instant(at: time)
            if let pause = ahead.first, pause.videoTime <= time {
                instants += instants.last.map { Self.filling(from: $0, to: instant) } ?? []
                ahead = ahead.drop { $0.videoTime <= time }
            }
            filmed.append(instants.count)
            instants.append(instant)
        }
        instants += beyond(motion.times.last, by: Self.unfilmedStep)

        let poses = instants.map { inputs.rider.whereabouts(at: $0).pose }
        var held =
            poses.lazy.compactMap { $0 }.first
            ?? VehicleState(coordinate: Coordinate(earthCentred: .unitX * Coordinate.meanRadius))
        let localFrame = LocalFrame(origin: held.coordinate)
        self.localFrame = localFrame
        let (datum, start) = (held.altitude, instants[0])
        func position(_ coordinate: Coordinate, _ altitude: Double?) -> Triple {
            Triple(
                Vector3(localFrame.offset(to: coordinate), datum.flatMap { datum in altitude.map { $0 - datum } } ?? 0))
        }
        let riderFromCamera = inputs.keys.mounting.parentFromBody * Attitude.bodyFromCamera
        frames = zip(instants, poses).map { instant, pose in
            held = pose ?? held
            let localFromWorld = Rotation(-localFrame.bearingOfNorth(at: held.coordinate), about: .unitZ)
            let attitude = localFromWorld * guide.source.attitude(at: instant).worldFromBody * riderFromCamera
            return LoggedFrame(
                time: (instant - start).seconds, is_filmed: false, has_position: pose != nil,
                position: position(held.coordinate, held.altitude), attitude: Triple(attitude.vector),
                height: inputs.height(atAltitude: held.altitude))
        }
        for index in filmed { frames[index].is_filmed = true }

        guard motion.request.travel != .never else { return }
        let usual = inputs.fixes.compactMap(\.accuracy).filter { $0 > 0 }.median
        // Drop the fixes that were logged during a pause in the video. The unfilmed frames in a pause are far apart, so
        // the path between them cuts corners, and a fix in a bend would seem to be metres off.
        let seen = inputs.fixes.filter { fix in
            let next = pauses.partitionPoint { $0.missed.upperBound > fix.time }
            return next == pauses.count || !pauses[next].missed.contains(fix.time)
        }
        fixes = seen.map { fix in
            let factor = usual.flatMap { usual in fix.accuracy.map { $0 / usual } } ?? 1
            return LoggedFix(
                time: (fix.time - start).seconds, position: position(fix.coordinate, fix.altitude),
                has_altitude: datum != nil && fix.altitude != nil,
                error_factor: factor.clamped(to: 1...Self.worstErrorFactor))
        }
    }

    /// Expands an array with one value for each video frame into an array with one value for each element of `frames`.
    /// Each value describes the step from the previous frame, so unfilmed frames and the first frame after a pause get
    /// `unknown`.
    func spread<Value>(_ values: [Value], unknown: Value) -> [Value] {
        var result = [Value](repeating: unknown, count: frames.count)
        for frame in values.indices.dropFirst() where filmed[frame] == filmed[frame - 1] + 1 {
            result[filmed[frame]] = values[frame]
        }
        return result
    }

    /// Returns the times of the unfilmed frames in a pause. The frames are close together near both ends of the pause,
    /// where the road is in view. Their spacing grows by a tenth with each step towards the middle, so an hour's pause
    /// needs only as many frames as a few seconds of video.
    private static func filling(from start: Instant, to end: Instant) -> [Instant] {
        let middle: Double = ((end - start).seconds - unfilmedStep) / 2
        let seconds = sequence(first: unfilmedStep) { (last: Double) -> Double in last + max(unfilmedStep, last / 10) }
        let delays: [TimeSpan] = seconds.prefix { $0 < middle }.map(TimeSpan.seconds)
        let (early, late): ([Instant], [Instant]) = (delays.map { start + $0 }, delays.map { end - $0 })
        return early + late.reversed()
    }
}

extension SolverInputs {
    /// The lower limit on the lens's height above the ground, in metres. It applies even to a drone that has landed.
    private static let leastHeight = 0.05

    /// Whether the camera's height over the ground comes from its log.
    var logsHeight: Bool { groundAltitude != nil && !keys.statesHeight }

    /// The camera's height above the ground, in metres, for a given logged altitude.
    fileprivate func height(atAltitude altitude: Double?) -> Double {
        guard logsHeight, let altitude, let groundAltitude else { return max(keys.height, Self.leastHeight) }
        return max(altitude - groundAltitude, Self.leastHeight)
    }
}
