import Alignment
import Geometry
import Platform
import Settings
import Support
import Tracks
import World

extension ProjectLoader {
    /// Whether `load` waits for the video analysis. When this is false, `load` returns at once with the attitude from
    /// the logs, and the analysis runs in the background.
    package var waitsForPicture: Bool {
        get { picture.state.withLock { $0.waits } }
        set { picture.state.withLock { $0.waits = newValue } }
    }

    /// The progress of the background analysis, or nil if none is running.
    package var pictureProgress: (task: String, share: Double)? { picture.state.withLock { $0.progress } }

    /// A counter that increases each time a background analysis ends. When it changes, load the project again.
    package var pictureRevision: Int { picture.state.withLock { $0.revision } }

    /// Stops the background analysis, and waits until it has stopped. Finished results stay in the cache.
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
            // Do not warn about featureless or motionless footage, because the user would not expect such footage to be
            // solved.
            let isSurprise = isWanted && ![.tooFewCorners, .noParallax].contains(reason)
            return fallBack("because " + reason.rawValue + reason.advice, warns: isSurprise)
        case .success(let solve):
            // Turning on occlusion must not move the cars or the camera. So if the solve was run only for occlusion, it
            // is used only to measure parallax between frames.
            guard isWanted else { return Solved(notes: fallBack().notes, parallaxTrack: solve.track) }
            let note = Note.note("the camera is solved from the picture, with north from \(prior.kind.northSource)")
            return Solved(solve: solve, notes: [note] + solve.notes(for: fitting.keys))
        }
    }
}

extension Camera.Method {
    /// A phrase that names the source from which a solved camera gets north. It is written to end a sentence.
    package var northSource: String { self == .course ? "the rider's GPS track" : rawValue }
}

extension SceneSources {
    /// The reason why the motion in the picture cannot be compared with the logs, or nil if it can be.
    var obstacleToFollowing: String? {
        if lens.model == .equirectangular { return "a 360° picture is not followed" }
        let steps = zip(video.frameTimes, video.frameTimes.dropFirst())
        let goesBack = clock.stepsBack && steps.contains { clock.elapsed(at: $1) <= clock.elapsed(at: $0) }
        return goesBack ? "the clips overlap, or are out of order" : nil
    }

    /// The reason for refusing to solve the camera, if the rider travels too far during the video's pauses. It is nil
    /// otherwise. The solve uses one flat coordinate system for all clips, so the clips must come from the same region.
    fileprivate var journey: String? {
        var metres = 0.0
        for (_, missed) in clock.pauses {
            // Measure the path from the last fix before the pause to the first fix after the pause. To save time, only
            // a few of the fixes between are used.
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

/// The outcome of trying to solve the camera from the picture.
struct Solved {
    /// The solved camera. It is nil if `camera.attitude` does not ask for a solve, or if the picture could not be
    /// solved.
    var solve: CameraSolve?
    var notes: [Note] = []
    /// Whether the video has not been analysed yet.
    var isPending = false
    /// The camera track solved from the picture, for occlusion only. It is set when the scene's camera comes from the
    /// logs.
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
            // If nothing indicates where north is, the gyroscope's heading is not used, because it drifts more than the
            // heading tracked in the picture.
            heading = prior.followsCourse ? (hasGyroscope ? .measured : .course) : (hasCompass ? .measured : .fixed)
        }
        self.init(
            prior.source, heading: heading, hasTilt: [.logged, .sensors].contains(prior.kind), method: prior.kind)
    }
}

extension PlacedMotion {
    /// Whether the log has gyroscope readings that match the picture's rotation. For stabilised footage the readings
    /// never match.
    var followsTurns: Bool { !isStabilised && samples.contains { $0.rotationRate != nil } }
}
