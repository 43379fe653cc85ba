import Projects
import Support

extension Player {
    /// The state of the overlay that shows the tracked points, the horizon and the road's grid.
    struct Tracking {
        /// The tracked points. The value is nil until they have loaded, or if the camera is not solved from the
        /// picture.
        var points: TrackedPoints?
        /// The player's `revision` when the points were last requested. It stops a failed or cancelled load from being
        /// repeated.
        var askedRevision: Int?
    }

    func toggleTracking() {
        tracking = tracking == nil ? Tracking() : nil
        if tracking == nil { jobs[.points]?.cancel() }
    }

    /// Discards the tracked points if they belong to other footage, and starts to load the points if they are missing.
    func updateTracking() {
        guard let held = tracking else { return }
        if held.points?.belong(to: project) == true { return }
        tracking?.points = nil
        // Wait for any running video analysis to end, because the analysis will put the tracked points in the cache.
        guard held.askedRevision != revision, jobs[.points] == nil, isProjectCurrent, project.hasTrackedPoints else {
            return
        }
        tracking?.askedRevision = revision
        start(.points) { [loader, project] in .tracked(try loader.trackedPoints(of: project, monitor: $0)) }
    }
}
