import Alignment
import Geometry
import Platform
import Settings
import Support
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

    /// Whether `load` would be quick, because the video is short or its picture has been analysed before.
    package func isQuickToSolve(_ project: Project) -> Bool {
        project.video.frameTimes.count <= 3600
            || picture.isCached(project.sources.pictureRequest(during: project.timeRange, prior: project.prior))
    }

    func solveCamera(in sources: SceneSources, prior: AttitudePrior, waits: Bool, monitor: Monitor) throws -> Solved {
        let (method, occlusion) = (sources.settings.camera.attitude, sources.settings.occlusion)
        let (isWanted, logs) = (sources.wantsSolve(over: prior), prior.kind.rawValue)
        let needsParallax = [.faint, .hidden].contains(occlusion.style) && occlusion.depth == nil
        func fallBack(_ reason: String? = nil, warns: Bool = false) -> Solved {
            var text = "the camera's attitude comes from \(logs)"
            if isWanted, let reason { text += ", " + reason }
            return Solved(notes: method == .picture || warns ? [.warning(text)] : method == .auto ? [.note(text)] : [])
        }
        if isWanted || needsParallax, let obstacle = sources.obstacleToFollowing ?? sources.journey {
            if !waits { picture.withdraw() }
            return fallBack("because " + obstacle)
        }
        let footage = TrackedFootage(video: sources.video, mask: sources.mask, matte: sources.matte)
        guard isWanted || needsParallax, footage.trackedSize != nil else {
            if !waits { picture.withdraw() }
            return fallBack(method == .picture ? "because the footage is too small or too short to follow" : nil)
        }

        let request = sources.pictureRequest(during: sources.timeRange, prior: prior)
        guard
            let motion = try waits
                ? picture.motion(for: request, monitor: monitor) : picture.answer(to: request)?.motion.get()
        else {
            let note = Note.note("the camera's attitude comes from \(logs) until the picture is analysed")
            return isWanted ? Solved(notes: [note], isPending: true) : fallBack()
        }
        let fitting = Fitting(
            motion: motion, prior: prior, rider: sources.rider, clock: sources.clock, keys: .init(sources.settings))
        switch cache.result(of: fitting).value {
        case .failure(let reason):
            // Footage with nothing in it, or a still picture, is no surprise to its user.
            let isSurprise = isWanted && ![.tooFewCorners, .noParallax].contains(reason)
            return fallBack("because " + reason.rawValue + reason.advice, warns: isSurprise)
        case .success(let solve):
            // Hiding a car never moves it or the camera, so the solve then serves only to compare frames.
            guard isWanted else { return Solved(notes: fallBack().notes, parallaxTrack: solve.track) }
            let note = Note.note("the camera is solved from the picture, with north from \(prior.kind.northSource)")
            return Solved(solve: solve, notes: [note] + solve.notes(for: fitting.keys))
        }
    }
}

extension Camera.Method {
    /// What tells a solved camera where north is, as the end of a sentence.
    package var northSource: String { self == .course ? "the rider's GPS track" : rawValue }
}

extension SceneSources {
    /// Why the picture's motion cannot be set against the logs', if so.
    var obstacleToFollowing: String? {
        if lens.model == .equirectangular { return "a 360° picture is not followed" }
        let steps = zip(video.frameTimes, video.frameTimes.dropFirst())
        let goesBack = clock.stepsBack && steps.contains { clock.elapsed(at: $1) <= clock.elapsed(at: $0) }
        return goesBack ? "the clips overlap, or are out of order" : nil
    }

    /// The solve lays one road on one plane, through the video's pauses too, so its clips must be of one region.
    fileprivate var journey: String? {
        var metres = 0.0
        for (_, missed) in clock.pauses {
            // From the last fix before the pause to the first after it, by way of some between.
            let first = max(rider.fixes.partitionPoint { $0.time >= missed.lowerBound } - 1, 0)
            let last = min(rider.fixes.partitionPoint { $0.time >= missed.upperBound }, rider.fixes.count - 1)
            guard first < last else { continue }
            let places: [Coordinate] = (0...16).map { rider.fixes[first + (last - first) * $0 / 16].coordinate }
            metres += zip(places, places.dropFirst()).reduce(0) { $0 + $1.0.distance(to: $1.1) }
        }
        guard metres > 200_000 else { return nil }
        return "the rider goes over 200 km in the video's pauses; to solve the camera, give each clip a scene"
    }
}

/// What came of the picture.
struct Solved {
    /// Nil where `camera.attitude` does not ask for it, or the picture cannot tell.
    var solve: CameraSolve?
    var notes: [Note] = []
    /// Whether the picture has yet to be looked at.
    var isPending = false
    /// The camera as the picture shows it, where the scene's own comes from the logs.
    var parallaxTrack: SolvedCameraTrack?
}

private struct Fitting: LoadingStep {
    let motion: Cached<CameraMotion>
    let prior: AttitudePrior
    let rider: Rider
    let clock: VideoClock
    let keys: SolverInputs.Keys

    func make() -> Result<CameraSolve, SolveReport.Reason> {
        let (guide, inputs) = (AttitudeGuide(prior, of: rider), SolverInputs(keys, clock: clock, rider: rider))
        return Result { () throws(SolveReport.Reason) in
            try CameraSolve(motion: motion.value, guide: guide, inputs: inputs)
        }
    }
}

extension SolverInputs {
    init(_ keys: Keys, clock: VideoClock, rider: Rider) {
        self.init(
            keys: keys, clock: clock, rider: rider.trajectory, fixes: rider.fixes,
            groundAltitude: rider.log?.log.groundAltitude)
    }
}

extension AttitudeGuide {
    init(_ prior: AttitudePrior, of rider: Rider) {
        let hasGyroscope = prior.kind == .sensors && rider.motion?.followsTurns == true
        var heading: Heading = prior.kind == .course ? .course : prior.kind == .fixed ? .fixed : .measured
        if prior.kind == .sensors {
            let hasCompass =
                rider.motion?.samples.contains { $0.magneticField != nil } == true
                || rider.smoothed?.own.track.hasHeading == true
            // A gyroscope with no north to hold it drifts more than the picture does.
            heading = prior.followsCourse ? (hasGyroscope ? .measured : .course) : (hasCompass ? .measured : .fixed)
        }
        self.init(
            prior.source, heading: heading, hasTilt: [.logged, .sensors].contains(prior.kind), method: prior.kind)
    }
}

extension PlacedMotion {
    /// Whether it tells the picture's quick turns.
    var followsTurns: Bool { !isStabilised && samples.contains { $0.rotationRate != nil } }
}
