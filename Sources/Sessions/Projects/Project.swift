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

/// A scene with its files loaded. It contains everything that is needed for planning, drawing and exporting.
package struct Project: Sendable {
    package let scene: Scene
    /// The camera's attitude as estimated from the logs, without the picture.
    package let prior: AttitudePrior
    /// Messages for the user about what was assumed, chosen or dropped during loading.
    package let notes: [Note]
    /// The path of every file that was read, except the scene file. The caller that reads the scene file must add its
    /// path.
    package var inputFiles: [String]
    /// The result of solving the camera from the picture, or nil if the camera was not solved.
    package let solve: CameraSolve?
    /// The camera track solved from the picture, for use when parallax in the footage decides what hides a car. It may
    /// differ from the scene's camera track, which can come from the logs.
    let parallaxTrack: SolvedCameraTrack?
    let sources: SceneSources
    package let lightSurvey: LightSurvey

    init(
        _ sources: SceneSources, prior: AttitudePrior, solved: Solved, path: RiderPath?, live: LiveRider?, cache: Cache
    ) {
        let (settings, solve) = (sources.settings, solved.solve)
        var rider = live?.trajectory ?? sources.rider.trajectory
        var track: any CameraTrack =
            solve?.track
            ?? LoggedCameraTrack(
                rider: rider, attitude: live?.attitude(replacing: prior) ?? prior.source, method: prior.kind,
                mounting: settings.camera.mounting, lens: sources.lens, zoom: sources.zoom,
                shutter: sources.statedShutter, size: sources.video.size)
        if sources.video.kind == .photograph, sources.video.frameTimes.count > 1 {
            // The camera of a photograph stays where the picture was taken, even if the rider's log continues to move.
            let taken = sources.clock.instant(at: .zero)
            (track, rider) = (StillCameraTrack(track.camera(at: taken)), Standing(rider.whereabouts(at: taken).pose))
        }
        let road = settings.road(along: path, solved: solve?.road, takeOff: sources.rider.log?.log.groundAltitude)
        let (drivers, detections, driverNotes) = sources.correctedDrivers(
            seenBy: track, on: road, solved: solved, cache: cache)
        let scene = Scene(
            settings: settings, clock: sources.clock, cameraTrack: track, road: road, rider: rider, drivers: drivers,
            map: sources.map, dashboard: sources.dashboard, detections: detections
        ).withSettledMap
        var notes = sources.notes + prior.notes + driverNotes
        if sources.soughtLens.isAssumed, solve?.report.focalDeviation == nil {
            let isStillToFind = solved.isPending && sources.wantsSolve(over: prior)
            let isAdjusted = abs(scene.lens.focal.x / sources.lens.focal.x - 1) > 0.01
            let unknown = isAdjusted ? CameraSettings.roughLensNote : CameraSettings.assumedLensNote
            notes.append(isStillToFind ? CameraSettings.soughtLensNote : unknown)
        }
        if settings.placement.ground == .road, solve?.road == nil, !solved.isPending {
            notes.append(
                .warning("placement.ground is \"road\", but no road was solved from the picture, so it is flat"))
        }
        if settings.placement.ground == .path, settings.placement.motion == .live {
            notes.append(.note("with live motion, the rider's path ahead is not known, so the ground is flat"))
        }
        notes += scene.warnings(during: sources.timeRange) + scene.mapWarnings(over: sources.video.duration)
        (self.scene, self.prior, self.solve, self.sources) = (scene, prior, solve, sources)
        lightSurvey = LightSurvey(of: scene, keyframes: sources.spreadKeyframes, mask: sources.mask.value.image)
        parallaxTrack =
            scene.occlusionStyle == .off || sources.depth != nil
            ? nil : solve?.track ?? solved.parallaxTrack
        (self.notes, inputFiles) = ((notes + solved.notes).withoutRepeats, sources.files.withoutRepeats)
    }

    package var settings: SceneSettings { scene.settings }
    package var video: VideoSource { sources.video }
    /// Each driver's model, by the driver's name.
    package var models: [String: Model] { sources.models }
    /// An image that is white over the bonnet or cockpit that `camera.mask` gives, and over the video's black bars. It
    /// may differ in size from the video. It is nil if nothing is masked.
    package var mask: RGBAImage? { sources.mask.value.image }
    /// Whether the camera is to be solved from the picture.
    package var wantsSolve: Bool { sources.wantsSolve(over: prior) }
    package var rider: Rider { sources.rider }
    /// The marks from `marks.file` and from each driver's own `marks` key.
    package var marks: [Mark] { sources.marks }
    /// The drivers' logs, in the order in which the scene lists the drivers.
    package var driverLogs: [PlacedLog] { sources.driverLogs }
    /// The video's first and last instants, on the logs' clock.
    package var timeRange: ClosedRange<Instant> { sources.timeRange }
}

/// The contents of a scene's files, aligned to one clock. The camera track and the road are computed from these.
struct SceneSources: Sendable {
    let settings: SceneSettings
    let video: VideoSource
    let clock: VideoClock
    /// The camera's metadata, from the video or from the subtitle files beside it.
    let cameraRecord: CameraRecord?
    /// The lens of the first frame. It comes from the scene or the video's tags, or is a default if neither states it.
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
    /// The marks from `marks.file` and from each driver's own `marks` key.
    let marks: [Mark]
    let detections: Cached<DetectionFile>?
    let notes: [Note]
    let files: [String]
    let dashboard: Dashboard
    let spreadKeyframes: SpreadKeyframes

    var timeRange: ClosedRange<Instant> { clock.range(lasting: video.duration) }

    var solverInputs: SolverInputs {
        SolverInputs(.init(settings), clock: clock, rider: rider)
    }

    /// Whether `camera.attitude` asks for the camera to be solved from the picture. With "auto", a log that has a full
    /// attitude makes the solve unnecessary, unless the lens must still be estimated.
    func wantsSolve(over prior: AttitudePrior) -> Bool {
        let method = settings.camera.attitude
        return method == .picture || (method == .auto && (prior.kind != .logged || soughtLens != .nothing))
    }
}

/// Everything that is known about the motion of the rider, who carries the camera.
package struct Rider: Equatable, Sendable {
    /// The rider's log, or nil if the rider has only a fixed position.
    package let log: PlacedLog?
    /// The smoothed part of `log` that covers the video.
    let smoothed: SmoothedLog?
    /// The rider's fixed position, if the rider never moves. At least one of `standing` and `smoothed` is set.
    let standing: VehicleState?
    let cachedMotion: Cached<PlacedMotion>?

    /// The receiver's fixes during and near the video, on the scene's clock. It is empty if the rider's position is
    /// fixed.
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
