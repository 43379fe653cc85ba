import CCeres
import Geometry
import Settings
import Support
import Tracks
import World

/// What the logs say of each frame, in metres from the first position and seconds from the first frame. A pause in the
/// video is filled with frames that were never filmed, so that the logs carry the path through it as through a tunnel.
struct LoggedPath {
    private(set) var instants: [Instant] = []
    /// The index in `instants` and `frames` of each of the video's frames.
    private(set) var filmed: [Int] = []
    let localFrame: LocalFrame
    private(set) var frames: [LoggedFrame] = []
    private(set) var fixes: [LoggedFix] = []

    init(_ motion: CameraMotion, guide: AttitudeGuide, inputs: SolverInputs) {
        let pauses = inputs.clock.pauses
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
        let poses = instants.map { inputs.rider.whereabouts(at: $0).pose }
        var held =
            poses.lazy.compactMap { $0 }.first
            ?? VehicleState(coordinate: Coordinate(earthCentred: .unitX * Coordinate.meanRadius))
        localFrame = LocalFrame(origin: held.coordinate)
        let (datum, start) = (held.altitude, instants[0])
        func position(_ coordinate: Coordinate, _ altitude: Double?) -> Triple {
            Triple(
                Vector3(localFrame.offset(to: coordinate), datum.flatMap { datum in altitude.map { $0 - datum } } ?? 0))
        }
        let riderFromCamera = inputs.settings.camera.mounting.parentFromBody * Attitude.bodyFromCamera
        frames = zip(instants, poses).map { instant, pose in
            held = pose ?? held
            let localFromWorld = Rotation(-localFrame.bearingOfNorth(at: held.coordinate), about: .unitZ)
            return LoggedFrame(
                time: (instant - start).seconds, has_position: pose != nil,
                position: position(held.coordinate, held.altitude),
                attitude: Triple(
                    (localFromWorld * guide.source.attitude(at: instant).worldFromBody * riderFromCamera).vector))
        }
        guard motion.request.travel != .never else { return }
        let usual = inputs.fixes.compactMap(\.accuracy).filter { $0 > 0 }.median
        // In a pause the frames lie far apart, and a fix in a bend between two would seem to be metres off.
        let seen = inputs.fixes.filter { fix in
            let next = pauses.partitionPoint { $0.missed.upperBound > fix.time }
            return next == pauses.count || !pauses[next].missed.contains(fix.time)
        }
        fixes = seen.map { fix in
            LoggedFix(
                time: (fix.time - start).seconds, position: position(fix.coordinate, fix.altitude),
                has_altitude: datum != nil && fix.altitude != nil,
                badness: usual.flatMap { usual in fix.accuracy.map { ($0 / usual).clamped(to: 1...20) } } ?? 1)
        }
    }

    /// Instants within a pause. They lie close at its ends, where the road is in view, and ever wider toward its middle,
    /// so that an hour's pause costs no more than a few seconds of video.
    private static func filling(from start: Instant, to end: Instant) -> [Instant] {
        let middle: Double = (end - start).seconds / 2 - 0.1
        let seconds = sequence(first: 0.25) { (last: Double) -> Double in last + max(0.25, last / 10) }
        let delays: [TimeSpan] = seconds.prefix { $0 < middle }.map(TimeSpan.seconds)
        let (early, late): ([Instant], [Instant]) = (delays.map { start + $0 }, delays.map { end - $0 })
        return early + late.reversed()
    }
}
