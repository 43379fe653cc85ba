import Projects
import Support

extension Player {
    /// What the window holds while it shows the tracked points, the horizon and the road's grid.
    struct Tracking {
        /// Nil until they have loaded, and for a camera that is not solved from the picture.
        var points: TrackedPoints?
        /// The `revision` for which they were last asked for, so that a load that fails or is stopped is not repeated.
        var askedRevision: Int?
    }

    func toggleTracking() {
        tracking = tracking == nil ? Tracking() : nil
        if tracking == nil { jobs[.points]?.cancel() }
    }

    /// Drops points that belong to other footage, and starts to load those that are missing.
    func updateTracking() {
        guard let held = tracking else { return }
        if held.points?.belong(to: project) == true { return }
        tracking?.points = nil
        // Wait for any analysis of the picture to end, because it puts the points in the cache anyway.
        guard held.askedRevision != revision, jobs[.points] == nil, isProjectCurrent, project.hasTrackedPoints else {
            return
        }
        tracking?.askedRevision = revision
        start(.points) { [loader, project] in .tracked(try loader.trackedPoints(of: project, monitor: $0)) }
    }
}
