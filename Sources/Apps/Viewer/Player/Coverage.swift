import Alignment
import Planning
import Projects
import Support
import Tracks
import World

/// The parts of the video for which one log has a position. Times are given as fractions of the video's length.
struct Coverage: Equatable {
    let name: String
    let color: Color
    let stretches: [ClosedRange<Double>]
    /// The times of the fixes. It is empty if there are too many to show separately.
    let fixes: [Double]
    /// The message to show if the log has no position during the video.
    let absence: String?
    /// The frames in which the driver has a mark, in order.
    private(set) var marks: [Int] = []
    /// When the driver's real car is seen. It is nil if that car is not sought in the footage.
    private(set) var sightings: Sightings?

    private static let samples = 600

    /// Returns the coverage of the rider's log, followed by that of each driver's log.
    static func all(in project: Project) -> [Coverage] {
        let scene = project.scene
        let drivers = zip(zip(scene.drivers, project.driverLogs), scene.markColors).map { logged, color in
            let driver = logged.0
            // A repeating lap uses each fix many times, so a fix has no single position on the timeline.
            let log = driver.settings.lap == nil ? logged.1 : nil
            var lane = Coverage(driver.label, color, driver.trajectory, log, in: project)
            lane.marks = project.marks.filter { $0.driver == driver.name }.map(\.frame).sorted()
            lane.sightings = driver.isFilmed && scene.detections != nil ? driver.sightings : nil
            return lane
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
