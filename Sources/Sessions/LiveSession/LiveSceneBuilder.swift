import Geometry
import Live
import Planning
import Support
import Tracks
import Video
import World

/// Builds the `Scene` for each live frame from the fixes received so far. That scene is then drawn exactly as in a
/// replay.
struct LiveSceneBuilder {
    /// The instant at which the first picture arrived.
    let start: Instant
    /// The camera heading that was chosen automatically. It is used only while no setting, tag or feed provides a
    /// heading.
    private(set) var foundHeading: Angle?
    /// Whether `foundHeading` is the bearing from the rider to the first driver.
    private(set) var facesDriver = false
    private var lapStart: Instant?

    init(start: Instant) { self.start = start }

    mutating func scene(
        of project: LiveProject, lens: Lens, over frame: VideoFrame, tracks: [Subject: LiveTrack], at now: Instant
    )
        -> Scene
    {
        let settings = project.settings
        let clock = VideoClock(start: start, offset: project.pictureOffset)
        let shown = clock.instant(at: now - start)
        // This offset keeps motion that was logged with the footage in step with the current frame.
        let toLive = project.filmed.map { shown - $0.scene.clock.instant(at: frame.time) } ?? .zero

        func trajectory(of subject: Subject, delay: TimeSpan, lapStart: Instant?) -> any Trajectory {
            switch project.parts[subject] {
            case .standing(let pose): Standing(pose)
            case .filmed(let trajectory): Retimed(trajectory, by: toLive)
            case .played(let log, let own): Retimed(log, by: start - own + delay)
            case .lap(let log, let own, _): lapStart.map { Retimed(log, by: $0 - own + delay) } ?? Standing(nil)
            case nil: tracks[subject].map { Retimed($0, by: delay) } ?? Standing(nil)
            }
        }
        let rider = trajectory(of: .rider, delay: .zero, lapStart: nil)
        watchStartLine(of: project, rider: rider, at: shown)
        let drivers = settings.drivers.compactMap { driver in
            let motion = trajectory(of: .driver(driver.name), delay: driver.delay, lapStart: lapStart)
            return project.models[driver.name].map { Driver(settings: driver, trajectory: motion, shape: $0.shape) }
        }
        let (attitude, method): (any AttitudeSource, Camera.Method)
        if let filmed = project.filmed, project.isAttitudeFilmed {
            (attitude, method) = (RetimedAttitude(filmed.prior.source, by: toLive), filmed.prior.kind)
        } else {
            let pose = rider.whereabouts(at: shown).pose
            let faced = facing(of: project, rider: pose, drivers: drivers, track: tracks[.rider], at: shown)
            (attitude, method) = (faced.attitude, faced.method)
        }
        let cameraTrack = LoggedCameraTrack(
            rider: rider, attitude: attitude, method: method, mounting: settings.camera.mounting, lens: lens,
            size: frame.size)
        return Scene(
            settings: settings, clock: clock, cameraTrack: cameraTrack,
            road: project.filmed?.scene.road ?? settings.road(), rider: rider, drivers: drivers, map: project.map)
    }

    private mutating func facing(
        of project: LiveProject, rider: VehicleState?, drivers: [Driver], track: LiveTrack?, at time: Instant
    ) -> (attitude: Attitude, method: Camera.Method) {
        let camera = project.settings.camera
        var own = track?.attitude(at: time, along: camera.attitude == .course ? .course : .heading)
        if case .played = project.parts[.rider] {
            own = (camera.attitude == .course ? rider?.course : rider?.heading).map { Attitude(heading: $0) }
        }
        if let own, camera.attitude != .fixed { return (own, camera.attitude == .course ? .course : .compass) }
        if let given = camera.heading ?? project.source.footage?.tags.heading {
            return (Attitude(heading: given.positive), .fixed)
        }
        if foundHeading == nil, let rider {
            let driver = drivers.lazy.compactMap { $0.whereabouts(at: time).pose }.first
            foundHeading = own?.heading ?? driver.map { .bearing(of: rider.coordinate.offset(to: $0.coordinate)) }
            facesDriver = own == nil && driver != nil
        }
        return (Attitude(heading: foundHeading ?? .zero), .fixed)
    }

    private mutating func watchStartLine(of project: LiveProject, rider: any Trajectory, at time: Instant) {
        let lines: [TimingLine] = project.settings.drivers.compactMap {
            if case .lap(_, _, let line) = project.parts[.driver($0.name)] { line } else { nil }
        }
        guard let line = lines.first,
            let pose = rider.whereabouts(at: time).pose, pose.coordinate.distance(to: line.place) < 150
        else { return }
        // A lap from a standing start begins when the car moves off, so the ghost waits for as long as the rider does.
        if line.isWaiting(pose) { lapStart = time }
        // Ignore a crossing soon after the previous one, because GPS jitter near the line must not start a new lap.
        guard lapStart.map({ time - $0 > .seconds(10) }) ?? true,
            let since = rider.timeSincePassing(line.place, course: line.course, at: time),
            (0..<3).contains(since.seconds)
        else { return }
        lapStart = time - since
    }
}
