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
        let track: any CameraTrack =
            solve?.track.zoomed(by: sources.zoom)
            ?? LoggedCameraTrack(
                rider: sources.rider.trajectory, attitude: prior.source, method: prior.kind,
                mounting: settings.camera.mounting,
                lens: sources.lens, zoom: sources.zoom, size: sources.video.size)
        var scene = Scene(
            settings: settings, clock: sources.clock, cameraTrack: track,
            road: settings.road(along: path, solved: solve?.road, takeOff: sources.rider.log?.log.groundAltitude),
            rider: sources.rider.trajectory, drivers: sources.drivers, map: sources.map)
        if sources.video.kind == .photograph, sources.video.frameTimes.count > 1 {
            // The picture stays as it was taken, wherever the rider's log goes on to.
            let taken = sources.clock.instant(at: .zero)
            scene.cameraTrack = StillCameraTrack(track.camera(at: taken))
            scene.rider = Standing(scene.rider.whereabouts(at: taken).pose)
        }
        scene.dashboard = sources.dashboard
        var notes = sources.notes + prior.notes + scene.correctDrivers(from: sources, solve: solve)
        if settings.hud.map { scene.settleMap() }
        if sources.soughtLens != .nothing, solve?.foundLens == nil {
            let isStillToFind = solved.isPending && prior.yieldsToPicture(under: settings.camera.attitude)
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
            ? nil : (solve?.track ?? solved.parallaxTrack)?.zoomed(by: sources.zoom)
        (self.notes, inputFiles) = ((notes + solved.notes).withoutRepeats, sources.files.withoutRepeats)
    }

    package var settings: SceneSettings { scene.settings }
    package var video: VideoSource { sources.video }
    /// Each driver's model, by the driver's name.
    package var models: [String: Model] { sources.models }
    /// The image that `camera.mask` names or finds, at its own size.
    package var mask: RGBAImage? { sources.mask }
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
    let mask: RGBAImage?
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
        SolverInputs(
            settings: settings, clock: clock, rider: rider.trajectory, fixes: rider.fixes, lens: lens, size: video.size)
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
