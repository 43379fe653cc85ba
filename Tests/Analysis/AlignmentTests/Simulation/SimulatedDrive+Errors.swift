import Geometry
import Support
import Tracks
import World

@testable import Alignment

extension SimulatedDrive {
    /// For each frame, the pixels between the true road under the rider's way so many seconds on, and where a ghost that
    /// drives the solved way would stand. A picture cannot tell a world that is a little larger, nor can this.
    func roadErrors(of solve: CameraSolve, lead: Double = 2.4) -> [Double] {
        ghostErrors(
            track: solve.track, road: solve.road ?? FlatRoad(cameraHeight: height), lead: lead,
            until: duration - lead - 0.2
        ) { time, _ in
            solve.track.camera(at: Self.start + .seconds(time)).position?.coordinate
        }
    }

    /// The same for a ghost with an exact log of its own. `place` can give it another, from its time and its true place.
    func ghostErrors(
        track: any CameraTrack, road: any RoadSurface, lead: Double = 2.4, until end: Double = .infinity,
        place: (Double, Vector2) -> Coordinate? = { Self.origin.moved(by: $1) }
    ) -> [Double] {
        let shown = times.map(\.seconds).filter { $0 < end }
        let seconds = shown.map(filmedAt)
        let (places, ahead) = (positions(at: seconds), positions(at: seconds.map { $0 + lead }))
        return seconds.indices.compactMap { frame in
            let (time, target) = (seconds[frame], Vector3(ahead[frame], terrain(ahead[frame])))
            guard (ahead[frame] - places[frame]).length > 10,
                let expected = view(at: time, place: places[frame])(target),
                (0...640).contains(expected.x), (0...360).contains(expected.y)
            else { return nil }
            let (now, scan) = (
                Self.start + .seconds(shown[frame]), track.shutter?.scan(of: expected, in: Self.size) ?? 0
            )
            let camera = track.camera(at: now, scan: scan)
            let ground = place(time + lead, ahead[frame]).flatMap {
                road.ground(under: VehicleState(coordinate: $0), from: camera, at: now)
            }
            return ground.flatMap { camera.pixel(of: $0.point) }.map { ($0 - expected).length } ?? .infinity
        }
    }

    /// How far a scene's camera is from the true one, in degrees.
    struct Errors {
        let worst: Double
        /// The root mean square of the error's change from frame to frame.
        let sliding: Double
    }

    func errors(of track: any CameraTrack, leavingOut skipped: ClosedRange<Double>? = nil) -> Errors {
        let errors = times.filter { skipped?.contains($0.seconds) != true }.map { time in
            let drawn = track.camera(at: Self.start + time).attitude.worldFromBody
            return drawn * camera(at: time.seconds).inverse
        }
        let changes = zip(errors, errors.dropFirst()).map { ($0.inverse * $1).angle.degrees.squared }
        return Errors(
            worst: errors.map(\.angle.degrees).max() ?? 0,
            sliding: (changes.reduce(0, +) / Double(changes.count)).squareRoot())
    }
}

extension [Double] {
    /// The value that 95% of the others lie below. It is infinite when there are too few to tell.
    var percentile95: Double { count > 20 ? sorted()[count * 95 / 100] : .infinity }
}
