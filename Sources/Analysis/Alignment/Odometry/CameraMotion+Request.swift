import CSolver
import Foundation
import Geometry
import Platform
import Support
import Tracks

extension CameraMotion {
    /// All of the odometry's inputs, apart from the tracked corners.
    package struct Request: Equatable, Sendable {
        /// The lens of the first frame, with pixel values that refer to `size`. The odometry uses this lens as its
        /// first guess for any parameter that it estimates.
        package var lens: Lens
        package var size: PixelSize
        /// The size of the picture in the middle of the frame, without any black bars. Only that part is tracked.
        package var picture: PixelSize
        package var sought: SoughtLens
        package var travel: Travel
        package var readout = Readout.sought(expected: 0)
        /// For each frame, the focal length in the video's metadata divided by the first frame's focal length. The list
        /// is empty if the metadata records no zoom.
        package var zooms = PerFrame<Double>()
        /// For each frame, the rotation since the previous frame as the gyroscope measured it. Each value is the
        /// rotation vector of `previousFromCurrent`. The list is empty if there is no gyroscope.
        package var gyroscopeTurns = PerFrame<Vector3>()

        package init(lens: Lens, size: PixelSize, sought: SoughtLens = .nothing, travel: Travel) {
            (self.lens, self.size, picture, self.sought, self.travel) = (lens, size, size, sought, travel)
        }
    }

    /// Which parameters of the lens are estimated from the picture.
    package enum SoughtLens: Sendable {
        /// Nothing is estimated, because the lens is already known.
        case nothing
        /// The lens in the video's metadata is used, and is corrected only if the picture clearly disagrees with it.
        /// Metadata often ignores the cropping that a stabiliser does.
        case corrections
        /// Only the focal length is estimated. The user has set the lens model.
        case focalLength
        case everything

        /// Whether the focal length is unknown, so that a default is assumed until the picture gives an estimate.
        package var isAssumed: Bool { self == .focalLength || self == .everything }
    }

    /// The time that a rolling shutter takes to read one frame, in seconds of video.
    package enum Readout: Equatable, Sendable {
        /// A known readout time, for a scan from the top row to the bottom row.
        case stated(Double)
        /// A readout time to be estimated. The scan runs along the picture's shorter side, because a sensor's rows lie
        /// along its longer side.
        case sought(expected: Double)
    }

    /// How much of the time the camera moves, according to its log. The odometry needs this hint, because two scenes
    /// look alike in the picture: a road moving past a cockpit, and traffic moving past a stationary camera.
    package enum Travel: Sendable { case never, sometimes, mostly }

    /// A value for each frame. Its description is a hash, so that a request's description stays short.
    package struct PerFrame<Value: Equatable & Sendable>: Equatable, Sendable, CustomStringConvertible {
        package let values: [Value]

        /// The values must be plain numbers, with no references in them.
        package init(_ values: [Value] = []) { self.values = values }

        package var description: String { StableHash(values.withUnsafeBytes { [UInt8]($0) }).hex }
    }
}

extension CameraMotion.Travel {
    package init(of rider: any Trajectory, during range: ClosedRange<Instant>) {
        // This many samples are enough to tell whether the rider mostly travels, however long the video is.
        let sampleCount = 500
        let poses = (0...sampleCount).compactMap { index in
            let elapsed = (range.upperBound - range.lowerBound) * (Double(index) / Double(sampleCount))
            return rider.whereabouts(at: range.lowerBound + elapsed).pose
        }
        let moving = poses.count { $0.speed >= SolverInputs.leastSpeed }
        self = moving == 0 ? .never : 2 * moving > poses.count ? .mostly : .sometimes
    }
}
