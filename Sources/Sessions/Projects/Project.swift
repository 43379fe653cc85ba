import Alignment
import Geometry
import LogFormats
import Models
import Planning
import Settings
import Support
import Tracks
import Video
import World

/// A scene with its files read: all that planning, drawing and exporting need.
package struct Project: Sendable {
    package let scene: Scene
    /// Which way the camera faces by the logs alone.
    package let prior: AttitudePrior
    /// What was assumed, chosen or dropped.
    package let notes: [Note]
    /// Every file that was read. Whoever read the scene file itself adds that.
    package var inputFiles: [String]
    /// Nil unless the camera was solved from the picture.
    package let solve: CameraSolve?
    /// The camera as the picture shows it, where the footage's parallax is to hide cars. It need not be the scene's.
    let parallaxTrack: SolvedCameraTrack?
    let sources: SceneSources

    init(_ sources: SceneSources, prior: AttitudePrior, solved: Solved, path: RiderPath?) {
        let (settings, solve) = (sources.settings, solved.solve)
        var track: any CameraTrack =
            solve?.track
            ?? LoggedCameraTrack(
                rider: sources.rider.trajectory, attitude: prior.source, method: prior.kind,
                mounting: settings.camera.mounting, lens: sources.lens, zoom: sources.zoom,
                shutter: sources.statedShutter, size: sources.video.size)
        var rider = sources.rider.trajectory
        if sources.video.kind == .photograph, sources.video.frameTimes.count > 1 {
            // The picture stays as it was taken, wherever the rider's log goes on to.
            let taken = sources.clock.instant(at: .zero)
            (track, rider) = (StillCameraTrack(track.camera(at: taken)), Standing(rider.whereabouts(at: taken).pose))
        }
        let road = settings.road(along: path, solved: solve?.road, takeOff: sources.rider.log?.log.groundAltitude)
        let (drivers, driverNotes) = sources.correctedDrivers(seenBy: track, on: road, solve: solve)
        let scene = Scene(
            settings: settings, clock: sources.clock, cameraTrack: track, road: road, rider: rider, drivers: drivers,
            map: sources.map, dashboard: sources.dashboard
        ).withSettledMap
        var notes = sources.notes + prior.notes + driverNotes
        if sources.soughtLens.isAssumed, solve?.report.focalDeviation == nil {
            let isStillToFind = solved.isPending && sources.wantsSolve(over: prior)
            notes.append(isStillToFind ? CameraSettings.soughtLensNote : CameraSettings.assumedLensNote)
        }
        if settings.placement.ground == .road, solve?.road == nil, !solved.isPending {
            notes.append(
                .warning("placement.ground is \"road\", but no road was solved from the picture, so it is flat"))
        }
        notes += scene.warnings(during: sources.timeRange) + scene.mapWarnings(over: sources.video.duration)
        (self.scene, self.prior, self.solve, self.sources) = (scene, prior, solve, sources)
        parallaxTrack =
            scene.occlusionStyle == .off || sources.depth != nil
            ? nil : solve?.track ?? solved.parallaxTrack
        (self.notes, inputFiles) = ((notes + solved.notes).withoutRepeats, sources.files.withoutRepeats)
    }

    package var settings: SceneSettings { scene.settings }
    package var video: VideoSource { sources.video }
    /// Each driver's model, by the driver's name.
    package var models: [String: Model] { sources.models }
    /// The image that `camera.mask` names or finds, at its own size, with any black bars added.
    package var mask: RGBAImage? { sources.mask.value.image }
    /// Whether the camera is to be solved from the picture.
    package var wantsSolve: Bool { sources.wantsSolve(over: prior) }
    package var rider: Rider { sources.rider }
    /// The log of each of the scene's drivers, in its order.
    package var driverLogs: [PlacedLog] { sources.driverLogs }
    /// The video's first and last instants, on the logs' clock.
    package var timeRange: ClosedRange<Instant> { sources.timeRange }
}

/// What a scene's files say, set on one clock, before the camera and the road are worked out from it.
struct SceneSources: Sendable {
    let settings: SceneSettings
    let video: VideoSource
    let clock: VideoClock
    /// What the video, or the subtitles beside it, say of the camera.
    let cameraRecord: CameraRecord?
    /// The first frame's lens, as the scene or the video's tags state it, or else assumed.
    let lens: Lens
    let zoom: Zoom
    let soughtLens: CameraMotion.SoughtLens
    let rider: Rider
    let drivers: [Driver]
    let driverLogs: [PlacedLog]
    let models: [String: Model]
    let mask: Cached<FootageMask>
    let depth: VideoSource?
    let matte: VideoSource?
    let map: MapData
    /// Those of `marks.file` and of each driver's own key.
    let marks: [Mark]
    let notes: [Note]
    let files: [String]
    let dashboard: Dashboard

    var timeRange: ClosedRange<Instant> { clock.range(lasting: video.duration) }

    var solverInputs: SolverInputs {
        SolverInputs(.init(settings), clock: clock, rider: rider)
    }

    /// Whether `camera.attitude` asks for the solve. A log with a full attitude needs it only to find the lens.
    func wantsSolve(over prior: AttitudePrior) -> Bool {
        let method = settings.camera.attitude
        return method == .picture || (method == .auto && (prior.kind != .logged || soughtLens != .nothing))
    }
}

/// All that is known of the camera's own motion.
package struct Rider: Equatable, Sendable {
    /// Nil for a rider given by a position alone.
    package let log: PlacedLog?
    /// The part of `log` around the video.
    let smoothed: SmoothedLog?
    /// Where the rider stands throughout, if it does. A rider has this, or `smoothed`, or both.
    let standing: VehicleState?
    let cachedMotion: Cached<PlacedMotion>?

    /// The receiver's readings around the video, on the scene's clock. A rider that is held in place has none.
    var fixes: [Fix] {
        guard let smoothed, standing == nil else { return [] }
        return smoothed.own.track.fixes.map { fix in
            var fix = fix
            fix.time = fix.time + smoothed.offset
            return fix
        }
    }

    package var motion: PlacedMotion? { cachedMotion?.value }
    package var trajectory: any Trajectory {
        standing == nil ? smoothed?.trajectory ?? Standing(nil) : Standing(standing)
    }
}

extension Array where Element: Hashable {
    fileprivate var withoutRepeats: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
