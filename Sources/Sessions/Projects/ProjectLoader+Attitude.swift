import Alignment
import Planning
import Platform
import Settings
import Support
import Synchronization
import Tracks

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

    /// Refines the attitude from the logs by the picture, where `camera.attitude` asks for it, and says what was chosen.
    /// Returns what the picture gave.
    @discardableResult
    func followPicture(in project: inout Project, waits: Bool? = nil, monitor: Monitor) throws -> PictureAttitude? {
        let (method, logs) = (project.settings.camera.attitude, project.anchor.kind.rawValue)
        func fallBack(_ reason: String? = nil) -> PictureAttitude? {
            let text = "the camera's attitude comes from \(logs)" + (reason.map { ", \($0)" } ?? "")
            project.notes.append(method == .picture ? .warning(text) : .note(text))
            return nil
        }
        let waits = waits ?? waitsForPicture
        let isWanted = method == .picture || (method == .auto && project.anchor.kind != .logged)
        guard isWanted, PictureWork.reducedSize(of: project.video) != nil else {
            if !waits { picture.withdraw() }
            if method == .picture { return fallBack("as the footage is too small or too short to follow") }
            return method == .auto ? fallBack() : nil
        }

        var request = pictureRequest(for: project, during: project.timeRange)
        let motion: CameraMotion
        if waits {
            motion = try picture.motion(for: request, monitor: monitor)
        } else {
            guard let answer = picture.answer(to: request) else {
                project.notes.append(.note("the camera's attitude comes from \(logs) until the picture is analysed"))
                return nil
            }
            (request, motion) = (answer.request, try answer.motion.get())
        }
        guard let attitude = fused(motion, of: request, in: project) else {
            return fallBack("as the picture shows no motion that can be followed")
        }
        project.scene.attitude = attitude
        project.notes += [.note("the camera's attitude comes from the picture, anchored by \(logs)")] + attitude.notes
        return attitude
    }

    func pictureRequest(for project: Project, during range: ClosedRange<Instant>) -> PictureWork.Request {
        PictureWork.Request(
            video: project.video, files: .init(files: project.video.files), lens: project.scene.lens,
            travel: .init(of: project.scene.rider, during: range))
    }

    private func fused(_ motion: CameraMotion, of request: PictureWork.Request, in project: Project) -> PictureAttitude?
    {
        let (settings, rider) = (project.settings, project.rider)
        let identity = Cache.Identity(
            request.identity, project.scene.clock, settings.camera, settings.rider, settings.filter, settings.placement,
            settings.given.filter { $0.description.hasPrefix("camera.") }, rider.smoothed?.identity, rider.log?.offset,
            rider.motion?.identity, project.anchor.source.attitude(at: project.timeRange.lowerBound))
        // Wrapped, because the cache cannot tell an optional value from none.
        return cache.value("picture attitude", identity) {
            [PictureAttitude(motion: motion, anchor: PictureAnchor(project.anchor, of: rider), scene: project.scene)]
        }[0]
    }
}

extension PictureAnchor {
    init(_ anchor: Anchor, of rider: Rider) {
        switch anchor.kind {
        case .logged: self.init(anchor.source, heading: .measured, hasTilt: true)
        case .compass: self.init(anchor.source, heading: .measured, hasTilt: false)
        case .course: self.init(anchor.source, heading: .course, hasTilt: false)
        case .fixed: self.init(anchor.source, heading: .fixed, hasTilt: false)
        case .sensors:
            let hasCompass =
                rider.motion?.samples.contains { $0.magneticField != nil } == true
                || rider.smoothed?.own.track.hasHeading == true
            // A gyroscope with no north to hold it drifts more than the picture does.
            let unguided: Heading = hasCompass ? .measured : .fixed
            let guided: Heading = rider.motion?.followsTurns == true ? .measured : .course
            self.init(anchor.source, heading: anchor.followsCourse ? guided : unguided, hasTilt: true)
        }
    }
}

extension PlacedMotion {
    /// Whether it tells the picture's quick turns.
    var followsTurns: Bool { !isStabilised && samples.contains { $0.rotationRate != nil } }
}
