import Geometry
import Support
import Tracks

/// A camera whose position and attitude in each frame were solved from the picture and the logs together.
package struct SolvedCameraTrack: CameraTrack {
    package struct Frame: Sendable {
        let time: Instant
        /// Metres east and north in `localFrame`, and up from the solve's own datum.
        let position: Vector3
        let localFromCamera: Rotation
        let method: Camera.Method

        package init(time: Instant, position: Vector3, localFromCamera: Rotation, method: Camera.Method) {
            (self.time, self.position, self.localFromCamera, self.method) = (time, position, localFromCamera, method)
        }
    }

    /// How the camera moved from one frame to another.
    package struct Move: Sendable {
        /// From its axes then to those now.
        package let turn: Rotation
        /// Where it is now, in metres along its axes then.
        package let position: Vector3
        /// Seconds.
        package let delay: Double
    }

    package let size: PixelSize
    package let foundMounting: Attitude?
    let localFrame: LocalFrame
    private let frames: [Frame]
    /// The index in `frames` of each of the video's. The others carry the path through its pauses.
    private let filmed: [Int]
    /// The lens of the first frame.
    private let lens: Lens
    private var zoom = Zoom()
    /// It tells when there is a fix at all, and the altitude in its log's datum.
    private let rider: any Trajectory

    /// There must be two frames or more.
    package init(
        frames: [Frame], filmed: [Int], in localFrame: LocalFrame, rider: any Trajectory, lens: Lens, size: PixelSize,
        foundMounting: Attitude?
    ) {
        (self.frames, self.filmed, self.localFrame, self.rider) = (frames, filmed, localFrame, rider)
        (self.lens, self.size, self.foundMounting) = (lens, size, foundMounting)
    }

    package func camera(at time: Instant) -> Camera {
        let frame = frame(at: time)
        let coordinate = localFrame.coordinate(at: frame.position.xy)
        let worldFromLocal = Rotation(localFrame.bearingOfNorth(at: coordinate), about: .unitZ)
        return Camera(
            position: rider.whereabouts(at: time).pose.map {
                Camera.Position(coordinate: coordinate, altitude: $0.altitude)
            },
            attitude: Attitude(worldFromBody: worldFromLocal * frame.localFromCamera * Attitude.bodyFromCamera.inverse),
            lens: zoom.applied(to: lens, at: time), size: size, method: frame.method)
    }

    /// The same camera, with a lens that changes through the clip.
    package func zoomed(by zoom: Zoom) -> SolvedCameraTrack {
        var track = self
        track.zoom = zoom
        return track
    }

    /// The lens of one of the video's frames.
    package func lens(ofFrame index: Int) -> Lens {
        filmed.indices.contains(index) ? zoom.applied(to: lens, at: frames[filmed[index]].time) : lens
    }

    /// The move between two of the video's frames. Nil unless the picture showed all of the way.
    package func move(fromFrame start: Int, to end: Int) -> Move? {
        guard start != end, filmed.indices.contains(start), filmed.indices.contains(end),
            frames[filmed[min(start, end)] + 1...filmed[max(start, end)]].allSatisfy({ $0.method == .picture })
        else { return nil }
        let (from, to) = (frames[filmed[start]], frames[filmed[end]])
        return Move(
            turn: to.localFromCamera.inverse * from.localFromCamera,
            position: from.localFromCamera.inverse * (to.position - from.position), delay: (to.time - from.time).seconds
        )
    }

    /// The camera between two frames. Outside the video it is the first or the last.
    func frame(at time: Instant) -> Frame {
        let next = frames.partitionPoint { $0.time >= time }.clamped(to: 1...frames.count - 1)
        let (from, to) = (frames[next - 1], frames[next])
        let share = ((time - from.time).seconds / max((to.time - from.time).seconds, 1e-6)).clamped(to: 0...1)
        return Frame(
            time: time, position: from.position.mixed(with: to.position, share),
            localFromCamera: from.localFromCamera.mixed(with: to.localFromCamera, share), method: to.method)
    }
}
