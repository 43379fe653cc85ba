import Alignment
import Geometry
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
    let sources: SceneSources

    /// `notes` are those of the making of `cameraTrack` and `road`.
    init(
        _ sources: SceneSources, prior: AttitudePrior, cameraTrack: any CameraTrack, road: any RoadSurface,
        notes: [Note]
    ) {
        var scene = Scene(
            settings: sources.settings, clock: sources.clock, cameraTrack: cameraTrack, road: road,
            rider: sources.rider.trajectory, drivers: sources.drivers, map: sources.map)
        if sources.settings.hud.map { scene.settleMap() }
        let warnings = scene.warnings(during: sources.timeRange) + scene.mapWarnings(over: sources.video.duration)
        (self.scene, self.prior, self.sources) = (scene, prior, sources)
        self.notes = (sources.notes + prior.notes + warnings + notes).withoutRepeats
        inputFiles = sources.files.withoutRepeats
    }

    package var settings: SceneSettings { scene.settings }
    package var video: VideoSource { sources.video }
    /// Each driver's model, by the driver's name.
    package var models: [String: Model] { sources.models }
    /// The image that `camera.mask` names, at its own size.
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
    /// As the scene or the video's tags state it, or else assumed.
    let lens: Lens
    let rider: Rider
    let drivers: [Driver]
    let driverLogs: [PlacedLog]
    let models: [String: Model]
    let mask: RGBAImage?
    let map: MapData
    let notes: [Note]
    let files: [String]

    var timeRange: ClosedRange<Instant> { clock.range(lasting: video.duration) }

    var solverInputs: SolverInputs {
        SolverInputs(settings: settings, clock: clock, rider: rider.trajectory, lens: lens, size: video.size)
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
