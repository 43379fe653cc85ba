import Alignment
import Geometry
import Platform
import Support
import Video

/// The points that the camera solve follows through a video, for showing to the user.
package struct TrackedPoints: Sendable {
    fileprivate let footage: TrackedFootage
    fileprivate let tracks: FeatureTracks

    /// Whether these points were tracked in this project's video, with the same mask.
    package func belong(to project: Project) -> Bool { project.trackedFootage == footage }

    /// The points of one frame, in pixels of the video.
    package func pixels(inFrame frame: Int) -> [Vector2] {
        // The tracked picture was cut from the middle of a reduced copy of the whole frame.
        let whole = footage.reducedFrame(around: tracks.size)
        let (left, top) = ((whole.width - tracks.size.width) / 2, (whole.height - tracks.size.height) / 2)
        let size = footage.video.size
        let scale = Vector2(Double(size.width) / Double(whole.width), Double(size.height) / Double(whole.height))
        return tracks.corners(inFrame: frame).map { corner -> Vector2 in
            let fromEdge = Vector2(corner.x + Double(left) + 0.5, corner.y + Double(top) + 0.5)
            return Vector2(fromEdge.x * scale.x - 0.5, fromEdge.y * scale.y - 0.5)
        }
    }
}

extension Project {
    /// Whether points are tracked in the picture to solve this project's camera.
    package var hasTrackedPoints: Bool { trackedFootage != nil }

    fileprivate var trackedFootage: TrackedFootage? {
        guard wantsSolve, sources.obstacleToFollowing == nil else { return nil }
        let footage = TrackedFootage(video: video, mask: sources.mask, matte: sources.matte)
        return footage.trackedSize == nil ? nil : footage
    }
}

extension ProjectLoader {
    /// Returns the tracked points from the cache. If they are not cached, this method tracks them, which is slow.
    /// Returns nil if the project's `hasTrackedPoints` is false.
    package func trackedPoints(of project: Project, monitor: Monitor) throws -> TrackedPoints? {
        guard let footage = project.trackedFootage else { return nil }
        return TrackedPoints(footage: footage, tracks: try picture.tracks(in: footage, monitor: monitor))
    }
}
