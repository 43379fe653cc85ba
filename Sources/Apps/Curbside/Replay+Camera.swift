import Alignment
import CurbsideAR
import Geometry
import Planning
import Projects
import Support
import World

// World points are in metres east, north and up of the camera at the time in question.
extension Replay {
    /// The camera at one time. Angles are in degrees, and apply in the order heading, pitch, roll.
    public struct Camera: Equatable, Sendable {
        /// The latitude and longitude are on the WGS 84 datum.
        public let latitude: Double
        public let longitude: Double
        /// The heading runs clockwise from true north. The pitch is positive upwards, and the roll is positive when
        /// the right side is down.
        public let heading: Double
        public let pitch: Double
        public let roll: Double
        /// The rotation from the camera's axes to the world's. The camera's are right, down and forward, as in OpenCV.
        public let worldFromCamera: Matrix4
        public let lens: Lens
    }

    /// A lens, in the video's pixels. The centre of the top left pixel is (0, 0).
    public struct Lens: Equatable, Sendable {
        /// The kind of projection, with its distortion coefficients as OpenCV defines them.
        public enum Model: Equatable, Sendable {
            case pinhole
            case brown(k1: Double, k2: Double, p1: Double, p2: Double, k3: Double)
            /// A GoPro's SuperView and HyperView also stretch the picture, which only `pixel(of:at:)` allows for.
            case fisheye(k1: Double, k2: Double, k3: Double, k4: Double)
            case equirectangular
        }

        public let model: Model
        /// The focal lengths, `fx` and `fy`.
        public let focal: SIMD2<Double>
        /// The principal point, `cx` and `cy`.
        public let centre: SIMD2<Double>
    }

    /// How well the camera was solved from the picture.
    public struct SolveReport: Equatable, Sendable {
        /// A stretch of video in which the camera follows the logs instead of the picture.
        public struct Gap: Equatable, Sendable {
            public let seconds: ClosedRange<Double>
            /// A clause that can follow the word "because". The wording may change between releases.
            public let reason: String
        }

        /// The share of the frames whose motion comes from the picture, from 0 to 1.
        public let solvedShare: Double
        /// The median reprojection error of the solved frames, in pixels.
        public let reprojectionError: Double
        public let unsolved: [Gap]
    }

    /// The report of the camera solve. It is nil if the camera comes from the logs, and `notes` then says why.
    public var solveReport: SolveReport? {
        project.solve.map(\.report).map { report in
            SolveReport(
                solvedShare: report.solvedShare, reprojectionError: report.reprojectionError,
                unsolved: report.gaps.map { SolveReport.Gap(seconds: $0.seconds, reason: $0.reason.rawValue) })
        }
    }

    /// Returns the camera at `time`, or nil while the rider has no fix.
    public func camera(at time: Double) -> Camera? {
        let camera = sceneCamera(at: time)
        guard let place = camera.position?.coordinate else { return nil }
        let attitude = camera.attitude
        return Camera(
            latitude: place.latitude, longitude: place.longitude, heading: attitude.heading.positive.degrees,
            pitch: attitude.pitch.degrees, roll: attitude.roll.degrees,
            worldFromCamera: Matrix4(.rotate(attitude.worldFromCamera)), lens: Lens(camera.lens))
    }

    /// Returns the world point of the road at a place. Its z is the road's height above the camera, so it is usually
    /// negative. The result is nil while the rider has no fix, and for a place that is not on Earth.
    public func roadPoint(latitude: Double, longitude: Double, at time: Double) -> SIMD3<Double>? {
        guard let place = Coordinate(latitude: latitude, longitude: longitude) else { return nil }
        return project.scene.roadPoint(at: place, videoTime: .seconds(time)).map { SIMD3($0) }
    }

    /// Returns the pixel at which a world point appears, which may lie outside the picture. It is nil for a point that
    /// the lens cannot see, such as one behind the camera.
    public func pixel(of point: SIMD3<Double>, at time: Double) -> SIMD2<Double>? {
        guard Vector3(point).isFinite else { return nil }
        return sceneCamera(at: time).pixel(of: Vector3(point)).map { SIMD2($0.x, $0.y) }
    }

    private func sceneCamera(at time: Double) -> World.Camera {
        project.scene.cameraTrack.camera(at: project.scene.clock.instant(at: .seconds(time)))
    }
}

extension Replay.Lens {
    fileprivate init(_ lens: Geometry.Lens) {
        (focal, centre) = (SIMD2(lens.focal.x, lens.focal.y), SIMD2(lens.centre.x, lens.centre.y))
        model =
            switch lens.model {
            case .pinhole: .pinhole
            case .brown(let k1, let k2, let p1, let p2, let k3): .brown(k1: k1, k2: k2, p1: p1, p2: p2, k3: k3)
            case .fisheye(let k1, let k2, let k3, let k4): .fisheye(k1: k1, k2: k2, k3: k3, k4: k4)
            case .equirectangular: .equirectangular
            }
    }
}
