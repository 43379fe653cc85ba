import Alignment
import Geometry
import Platform
import Settings
import Support
import Synchronization
import Tracks
import World

extension ProjectLoader {
    /// When false, `load` returns at once with the logs' attitude, and the picture is analysed in the background.
    package var waitsForPicture: Bool {
        get { picture.state.withLock { $0.waits } }
        set { picture.state.withLock { $0.waits = newValue } }
    }

    /// Nil unless the picture is being analysed in the background.
    package var pictureProgress: (task: String, share: Double)? { picture.state.withLock { $0.progress } }

    /// Rises when an analysis in the background ends. Load again then.
    package var pictureRevision: Int { picture.state.withLock { $0.revision } }

    /// Stops the analysis in the background, and waits for that. What it has finished stays in the cache.
    package func stopPictureWork() { try? picture.withdraw()?.wait() }

    /// The camera as the picture shows it, held by the logs' prior. It is nil where `camera.attitude` does not ask for
    /// that, or the picture cannot tell. The notes say what was chosen.
    func followPicture(in sources: SceneSources, prior: AttitudePrior, waits: Bool, monitor: Monitor) throws
        -> (track: (any CameraTrack)?, notes: [Note])
    {
        let (method, logs) = (sources.settings.camera.attitude, prior.kind.rawValue)
        func fallBack(_ reason: String? = nil) -> [Note] {
            let text = "the camera's attitude comes from \(logs)" + (reason.map { ", \($0)" } ?? "")
            return [method == .picture ? .warning(text) : .note(text)]
        }
        let isWanted = method == .picture || (method == .auto && prior.kind != .logged)
        guard isWanted, PictureWork.reducedSize(of: sources.video) != nil else {
            if !waits { picture.withdraw() }
            if method == .picture { return (nil, fallBack("as the footage is too small or too short to follow")) }
            return (nil, method == .auto ? fallBack() : [])
        }

        let request = pictureRequest(for: sources, during: sources.timeRange)
        let motion: Cached<CameraMotion>
        if waits {
            motion = try picture.motion(for: request, monitor: monitor)
        } else {
            guard let answer = picture.answer(to: request) else {
                return (nil, [.note("the camera's attitude comes from \(logs) until the picture is analysed")])
            }
            motion = try answer.motion.get()
        }
        guard let attitude = cache.result(of: PictureFusion(motion, in: sources, prior: prior)).value else {
            return (nil, fallBack("as the picture shows no motion that can be followed"))
        }
        return (
            sources.solverInputs.cameraTrack(facing: attitude, by: .picture, foundMounting: attitude.foundMounting),
            [.note("the camera's attitude comes from the picture, anchored by \(logs)")] + attitude.notes
        )
    }

    func pictureRequest(for sources: SceneSources, during range: ClosedRange<Instant>) -> PictureWork.Request {
        PictureWork.Request(
            video: sources.video, lens: sources.lens,
            travel: .init(of: sources.rider.trajectory, during: range))
    }
}

private struct PictureFusion: LoadingStep {
    let motion: Cached<CameraMotion>
    let prior: AttitudePrior
    let rider: Rider
    let clock: VideoClock
    let lens: Lens
    let size: PixelSize
    /// The keys of the camera and the placement, with all others at their defaults.
    var settings = SceneSettings()

    init(_ motion: Cached<CameraMotion>, in sources: SceneSources, prior: AttitudePrior) {
        (self.motion, self.prior, rider, clock) = (motion, prior, sources.rider, sources.clock)
        (lens, size) = (sources.lens, sources.video.size)
        (settings.camera, settings.placement) = (sources.settings.camera, sources.settings.placement)
        settings.given = sources.settings.given.filter { ["camera", "placement"].contains($0.parts[0]) }
    }

    func make() -> PictureAttitude? {
        let inputs = SolverInputs(settings: settings, clock: clock, rider: rider.trajectory, lens: lens, size: size)
        return PictureAttitude(motion: motion.value, anchor: AttitudeGuide(prior, of: rider), inputs: inputs)
    }
}

extension AttitudeGuide {
    init(_ prior: AttitudePrior, of rider: Rider) {
        switch prior.kind {
        case .logged, .picture: self.init(prior.source, heading: .measured, hasTilt: true)
        case .compass: self.init(prior.source, heading: .measured, hasTilt: false)
        case .course: self.init(prior.source, heading: .course, hasTilt: false)
        case .fixed: self.init(prior.source, heading: .fixed, hasTilt: false)
        case .sensors:
            let hasCompass =
                rider.motion?.samples.contains { $0.magneticField != nil } == true
                || rider.smoothed?.own.track.hasHeading == true
            // A gyroscope with no north to hold it drifts more than the picture does.
            let unguided: Heading = hasCompass ? .measured : .fixed
            let guided: Heading = rider.motion?.followsTurns == true ? .measured : .course
            self.init(prior.source, heading: prior.followsCourse ? guided : unguided, hasTilt: true)
        }
    }
}

extension PlacedMotion {
    /// Whether it tells the picture's quick turns.
    var followsTurns: Bool { !isStabilised && samples.contains { $0.rotationRate != nil } }
}
