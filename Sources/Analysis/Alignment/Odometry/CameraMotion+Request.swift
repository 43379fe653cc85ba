import CSolver
import Foundation
import Geometry
import Platform
import Support
import Tracks

extension CameraMotion {
    /// All that the odometry depends on besides the tracked corners.
    package struct Request: Equatable, Sendable {
        /// The first frame's lens, in pixels of `size`. For parameters that are estimated, it is the first guess.
        package var lens: Lens
        package var size: PixelSize
        /// The size of the picture in the middle of the frame, without any black bars. Only that part is tracked.
        package var picture: PixelSize
        package var sought: SoughtLens
        package var travel: Travel
        package var readout = Readout.sought(expected: 0)
        /// Each frame's stated focal length as a multiple of the first frame's. It is empty if none is stated.
        package var zooms = PerFrame<Double>()
        /// The gyroscope's rotation vector of previousFromCurrent for each frame. It is empty without a gyroscope.
        package var gyroscopeTurns = PerFrame<Vector3>()

        package init(lens: Lens, size: PixelSize, sought: SoughtLens = .nothing, travel: Travel) {
            (self.lens, self.size, picture, self.sought, self.travel) = (lens, size, size, sought, travel)
        }
    }

    /// Which parameters of the lens are estimated from the picture.
    package enum SoughtLens: Sendable {
        /// The user has stated the lens.
        case nothing
        /// The file states the lens, and that lens is used unless the picture clearly disagrees. Files often leave out
        /// the stabiliser's crop.
        case corrections
        /// The user has stated only the kind of lens.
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

    /// How much of the time the camera moves, according to its log. The picture alone cannot distinguish a cockpit with
    /// the road moving past from a still street with traffic moving past.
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
