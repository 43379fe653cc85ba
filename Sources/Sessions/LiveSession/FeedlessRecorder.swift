import Geometry
import Live
import Planning
import Support
import Tracks

/// Records the motion of the rider and drivers that have no live feed. A replay cannot use their original logs, because
/// those logs are on different clocks and may loop.
struct FeedlessRecorder {
    private static let interval = TimeSpan.seconds(0.1)

    private let recorder: Recorder
    private var last: [Subject: Fix] = [:]
    private var due: Instant?

    init(into recorder: Recorder) { self.recorder = recorder }

    mutating func sample(_ scene: Scene, of project: LiveProject, at time: Instant) throws(Failure) {
        guard time >= due ?? time else { return }
        due = time + Self.interval
        let everyone = [(Subject.rider, scene.rider)] + scene.drivers.map { (.driver($0.name), $0.trajectory) }
        for (subject, trajectory) in everyone where project.isSampled(subject) {
            guard let pose = trajectory.whereabouts(at: time).pose else { continue }
            var fix = Fix(time: last[subject]?.time ?? time, coordinate: pose.coordinate)
            (fix.altitude, fix.heading) = (pose.altitude, pose.heading)
            if subject == .rider {
                let attitude = scene.cameraTrack.camera(at: time).riderAttitude(
                    mounting: scene.settings.camera.mounting)
                (fix.heading, fix.pitch, fix.roll) = (attitude.heading.positive, attitude.pitch, attitude.roll)
            }
            guard fix != last[subject] || time - fix.time >= .seconds(1) else { continue }
            fix.time = time
            last[subject] = fix
            try recorder.append(fix, of: subject)
        }
    }
}
