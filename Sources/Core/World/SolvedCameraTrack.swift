import Geometry
import Support
import Tracks

/// A camera whose position, attitude and lens in each frame were solved from the picture and the logs together.
package struct SolvedCameraTrack: CameraTrack {
    package struct Frame: Sendable {
        let time: Instant
        /// The position in metres east and north in `localFrame`, and up from a reference level that the solver chose.
        let position: Vector3
        let localFromCamera: Rotation
        let method: Camera.Method

        package init(time: Instant, position: Vector3, localFromCamera: Rotation, method: Camera.Method) {
            (self.time, self.position, self.localFromCamera, self.method) = (time, position, localFromCamera, method)
        }
    }

    /// The lens and the shutter. Each list has an entry for each of the video's frames.
    package struct Optics: Sendable {
        let lens: Lens
        /// For each frame, the factor that multiplies the focal length, and the shift of the principal point in pixels.
        let changes: [(zoom: Double, shift: Vector2)]
        let shutter: RollingShutter?
        /// The camera's rotation during each frame's readout. Each frame has a list of rotation vectors, for evenly
        /// spaced scan lines from the first to the last. Each vector rotates from that line's camera axes to the
        /// frame's. A frame's list is empty if these rotations are unknown.
        let scanTurns: [[Vector3]]

        package init(
            lens: Lens, changes: [(zoom: Double, shift: Vector2)], shutter: RollingShutter?, scanTurns: [[Vector3]]
        ) {
            (self.lens, self.changes, self.shutter, self.scanTurns) = (lens, changes, shutter, scanTurns)
        }
    }

    /// How the camera moved from one frame to another.
    package struct Move: Sendable {
        /// The rotation from the camera's axes in the start frame to its axes in the end frame.
        package let turn: Rotation
        /// How far the camera moved from the start frame to the end frame, in metres. The vector is expressed in the
        /// axes that the camera had in the start frame.
        package let position: Vector3
        /// The seconds from the start frame to the end frame.
        package let delay: Double
    }

    package let size: PixelSize
    package let foundMounting: Attitude?
    let localFrame: LocalFrame
    private let frames: [Frame]
    /// For each frame of the video, its index in `frames`. The other entries of `frames` continue the path through the
    /// video's pauses and beyond its ends.
    private let filmed: [Int]
    private let optics: Optics
    /// The rider's trajectory, which supplies the camera's altitude. When the rider has no fix, the camera has no
    /// position.
    private let rider: any Trajectory

    /// There must be two frames or more.
    package init(
        frames: [Frame], filmed: [Int], in localFrame: LocalFrame, rider: any Trajectory, optics: Optics,
        size: PixelSize, foundMounting: Attitude?
    ) {
        (self.frames, self.filmed, self.localFrame, self.rider) = (frames, filmed, localFrame, rider)
        (self.optics, self.size, self.foundMounting) = (optics, size, foundMounting)
    }

    package var shutter: RollingShutter? { optics.shutter }

    /// The period in which the camera's path is known. It extends beyond the video's ends if the rider's log does.
    package var range: ClosedRange<Instant> { frames[0].time...max(frames[0].time, frames[frames.count - 1].time) }

    package func camera(at time: Instant) -> Camera {
        let frame = frame(at: time)
        return camera(frame, turned: frame.localFromCamera, at: time)
    }

    package func camera(at time: Instant, scan: Double) -> Camera {
        let (line, turns) = (frame(at: instant(time, scan: scan)), optics.scanTurns[videoFrame(nearest: time)])
        guard turns.count > 1 else { return camera(line, turned: line.localFromCamera, at: time) }
        let place = (scan + 0.5) * Double(turns.count - 1)
        let knot = Int(place).clamped(to: 0...turns.count - 2)
        let frameFromScanLine = Rotation(vector: turns[knot].mixed(with: turns[knot + 1], place - Double(knot)))
        return camera(line, turned: frame(at: time).localFromCamera * frameFromScanLine, at: time)
    }

    /// The lens of one of the video's frames.
    package func lens(ofFrame index: Int) -> Lens {
        let change = optics.changes[index.clamped(to: 0...filmed.count - 1)]
        var lens = optics.lens
        (lens.focal, lens.centre) = (lens.focal * change.zoom, lens.centre + change.shift)
        return lens
    }

    /// The camera's move between two frames of the video. Nil unless every step between them was measured in the
    /// picture.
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

    /// The camera's pose, interpolated between two frames. Outside `range`, the first or last pose is used.
    func frame(at time: Instant) -> Frame {
        let next = frames.partitionPoint { $0.time >= time }.clamped(to: 1...frames.count - 1)
        let (from, to) = (frames[next - 1], frames[next])
        let share = ((time - from.time).seconds / max((to.time - from.time).seconds, 1e-6)).clamped(to: 0...1)
        // A frame's `method` describes the step from the previous frame. A clip's first frame has no such step, so it
        // uses the method of the next frame.
        let method = next == filmed[0] && next + 1 < frames.count ? frames[next + 1].method : to.method
        return Frame(
            time: time, position: from.position.mixed(with: to.position, share),
            localFromCamera: from.localFromCamera.mixed(with: to.localFromCamera, share), method: method)
    }

    private func videoFrame(nearest time: Instant) -> Int {
        let next = filmed.partitionPoint { frames[$0].time >= time }.clamped(to: 1...filmed.count - 1)
        return frames[filmed[next]].time - time < time - frames[filmed[next - 1]].time ? next : next - 1
    }

    private func camera(_ frame: Frame, turned localFromCamera: Rotation, at time: Instant) -> Camera {
        let coordinate = localFrame.coordinate(at: frame.position.xy)
        let worldFromLocal = Rotation(localFrame.bearingOfNorth(at: coordinate), about: .unitZ)
        return Camera(
            position: rider.whereabouts(at: time).pose.map {
                Camera.Position(coordinate: coordinate, altitude: $0.altitude)
            },
            attitude: Attitude(worldFromBody: worldFromLocal * localFromCamera * Attitude.bodyFromCamera.inverse),
            lens: lens(ofFrame: videoFrame(nearest: time)), size: size, method: frame.method)
    }
}
