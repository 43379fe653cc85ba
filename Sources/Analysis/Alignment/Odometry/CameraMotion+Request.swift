import CSolver
import Foundation
import Geometry
import Platform
import Support
import Tracks

extension CameraMotion {
    /// All that the odometry depends on besides the tracked corners.
    package struct Request: Equatable, Sendable {
        /// The first frame's lens, in pixels of `size`. Where parts of it are sought, it is the first guess.
        package var lens: Lens
        package var size: PixelSize
        /// The part in the middle of `size` that is picture and not black bars. Only that part was tracked.
        package var picture: PixelSize
        package var sought: SoughtLens
        package var travel: Travel
        package var readout = Readout.sought(expected: 0)
        /// Empty, or for each frame the factor by which its focal length is stated to exceed the first frame's.
        package var zooms = PerFrame<Double>()
        /// Empty, or for each frame the rotation vector of previousFromCurrent as a gyroscope measured it.
        package var gyroscopeTurns = PerFrame<Vector3>()

        package init(lens: Lens, size: PixelSize, sought: SoughtLens = .nothing, travel: Travel) {
            (self.lens, self.size, picture, self.sought, self.travel) = (lens, size, size, sought, travel)
        }
    }

    /// The parts of the lens that the picture is asked for.
    package enum SoughtLens: Sendable {
        /// The user has stated the lens.
        case nothing
        /// The file states it, and is believed unless the picture clearly disagrees. A file often leaves out the crop
        /// that a stabiliser makes.
        case corrections
        /// The user has stated only its kind.
        case focalLength
        case everything

        /// Whether nothing tells the focal length, so that it is only assumed until the picture shows it.
        package var isAssumed: Bool { self == .focalLength || self == .everything }
    }

    /// The seconds of video that a rolling shutter takes over one frame.
    package enum Readout: Equatable, Sendable {
        /// From the top row to the bottom one.
        case stated(Double)
        /// Along the picture's shorter side, since a sensor's rows lie along its longer one.
        case sought(expected: Double)
    }

    /// How much of the time the camera is on the move, by its log. The picture alone cannot tell a cockpit before a
    /// moving road from a still street behind traffic.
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
        let sampleCount = 500
        let poses = (0...sampleCount).compactMap { index in
            let elapsed = (range.upperBound - range.lowerBound) * (Double(index) / Double(sampleCount))
            return rider.whereabouts(at: range.lowerBound + elapsed).pose
        }
        let moving = poses.count { $0.speed >= SolverInputs.leastSpeed }
        self = moving == 0 ? .never : 2 * moving > poses.count ? .mostly : .sometimes
    }
}
