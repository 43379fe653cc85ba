import Planning
import Projects
import Support
import Tracks

/// Where one log knows its position within the video. Places are shares of the video's length.
struct Coverage: Equatable {
    let name: String
    let color: Color
    let stretches: [ClosedRange<Double>]
    /// Empty when there are too many to tell apart.
    let fixes: [Double]
    /// What to say when it knows no position at all.
    let absence: String?

    private static let samples = 600

    /// The rider's, then each driver's.
    static func all(in project: Project) -> [Coverage] {
        let scene = project.scene
        let drivers = zip(zip(scene.drivers, project.driverLogs), scene.markColors).map { logged, color in
            let driver = logged.0
            // A lap that starts again and again has no one place for each fix.
            let log = driver.settings.lap == nil ? logged.1 : nil
            return Coverage(driver.label, color, driver.trajectory, log, in: project)
        }
        return [Coverage("Rider", Theme.second, scene.rider, project.rider.log, in: project)] + drivers
    }

    private init(_ name: String, _ color: Color, _ trajectory: any Trajectory, _ log: PlacedLog?, in project: Project) {
        let (clock, duration, during) = (project.scene.clock, project.video.duration, project.timeRange)
        let step = 1 / Double(Self.samples)
        var stretches: [ClosedRange<Double>] = []
        var start: Double?
        for index in 0...Self.samples {
            let share = Double(index) * step
            let isKnown =
                index < Self.samples
                && trajectory.whereabouts(at: clock.instant(at: duration * (share + step / 2))).pose != nil
            if isKnown {
                start = start ?? share
            } else if let from = start.take() {
                stretches.append(from...share)
            }
        }
        let (all, offset) = (log?.track.fixes ?? [], log?.offset ?? .zero)
        let first = all.partitionPoint { $0.time + offset >= during.lowerBound }
        let within = all[first..<all.partitionPoint { $0.time + offset > during.upperBound }]
        fixes = (within.count > Self.samples ? [] : within).map {
            clock.videoTime(at: $0.time + offset).seconds / max(duration.seconds, 1e-6)
        }
        let isLater = trajectory.whereabouts(at: during.upperBound) == .waiting
        absence = stretches.isEmpty ? (isLater ? "This log begins after the video" : "No fix during the video") : nil
        (self.name, self.color, self.stretches) = (name, color, stretches)
    }
}
