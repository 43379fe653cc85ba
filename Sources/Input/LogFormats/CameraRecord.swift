import Foundation
import Geometry
import Support

/// The facts that a file records about the camera that filmed it, for cameras of any make. A field is nil or empty if
/// the file does not record it. Times are measured on the video's timeline.
package struct CameraRecord: Equatable, Sendable {
    /// The kinds of lens description that a file can contain.
    enum Optics: Equatable, Sendable {
        case goPro(GoProLens)
        /// The focal length in millimetres that would give the same view on 35 mm film.
        case equivalentFocalLength(Double)
    }

    /// The zoom at one video time. `factor` is how many times larger the picture appears than it does without zoom.
    package struct Magnification: Equatable, Sendable {
        package let time: TimeSpan
        package let factor: Double
    }

    package enum Speed: Equatable, Sendable {
        /// The number of real seconds that pass in each second of video.
        case times(Double)
        /// The number of real seconds between one frame and the next.
        case frameInterval(Double)
        /// The camera varied the speed while it filmed, and did not record the speeds.
        case varying
    }

    package struct TimedRotation: Equatable, Sendable {
        package let time: TimeSpan
        package let rotation: Rotation
    }

    /// The camera's name, such as `HERO11 Black`.
    package internal(set) var model: String?
    var optics: Optics?
    /// The zoom factor over time, in order of time.
    package internal(set) var zoom: [Magnification] = []
    /// Whether each frame holds the faces of a cube map, as in a GoPro's `.360` file, instead of an ordinary picture.
    package internal(set) var holdsCubeFaces = false
    /// The time in seconds that the rolling shutter takes to read a frame, from its first row to its last.
    package internal(set) var readoutTime: Double?
    /// Whether the picture is stabilised, and so does not move as the camera does.
    package internal(set) var isStabilised: Bool?
    /// The playback speed, if the file marks the video as a time-lapse. It is nil for any other video.
    package internal(set) var speed: Speed?
    /// Whether the video's creation time is in UTC. If false, it is in local time.
    package internal(set) var keepsUTC: Bool?
    /// For each frame, how the image sensor has turned since the recording started. The rotation maps the sensor's axes
    /// at the start to its axes in that frame. The axes point right, down and forward.
    package internal(set) var sensorFromStart: [TimedRotation] = []
    /// For each frame, the rotation from the sensor's axes to the axes of the stabilised picture, also in camera axes.
    /// The picture's total rotation since the start is `pictureFromSensor * sensorFromStart`.
    package internal(set) var pictureFromSensor: [TimedRotation] = []

    /// Returns the lens that the file describes, for upright pictures of this size. `zoom` is not applied.
    package func lens(for size: PixelSize) -> StatedLens? {
        switch optics {
        case nil: return nil
        case .goPro(let lens): return lens.stated(for: size, isStabilised: isStabilised ?? false)
        case .equivalentFocalLength(let millimetres):
            let focal = Double(max(size.width, size.height)) * millimetres / Self.equivalentSensorWidth
            return StatedLens(lens: Lens(focal: Vector2(focal, focal), centre: size.centre), basis: .angle)
        }
    }

    /// A one-line description of the camera for the user, or nil when nothing is known about the camera.
    package var summary: String? {
        var parts = [model]
        switch optics {
        case nil: break
        case .goPro(let lens): parts += lens.summary
        case .equivalentFocalLength(let millimetres): parts.append("\(millimetres.trimmed(places: 1)) mm lens")
        }
        let factors = zoom.map(\.factor)
        if let least = factors.min(), let most = factors.max(), least != 1 || most != 1 {
            let range = (least == most ? [most] : [least, most]).map { $0.trimmed(places: 2) }
            parts.append("zoomed \(range.joined(separator: " to ")) times")
        }
        parts += [
            holdsCubeFaces ? "360° as cube faces" : nil, isStabilised.map { $0 ? "stabilised" : "not stabilised" },
        ]
        switch speed {
        case nil: break
        case .times(let factor): parts.append("time-lapse at \(factor.trimmed()) times real speed")
        case .frameInterval(let seconds): parts.append("time-lapse with a frame every \(seconds.trimmed(places: 3)) s")
        case .varying: parts.append("time-lapse at a varying speed")
        }
        let known = parts.compactMap(\.self)
        return known.isEmpty ? nil : "Camera: " + known.joined(separator: ", ")
    }

    /// The sensor width, in millimetres, that goes with a 35 mm equivalent focal length. Such a focal length assumes
    /// that the whole sensor has the diagonal of a 36 by 24 mm frame. A drone's sensor is usually 4:3, so its width is
    /// 4/5 of that diagonal. The drone's video uses the full width and crops the height.
    private static let equivalentSensorWidth = hypot(36.0, 24.0) * 4 / 5
}

/// A lens that was built from the camera data in a file.
package struct StatedLens: Sendable {
    package enum Basis: Sendable {
        /// The file gives a distortion curve or a stretch, which the lens settings of a scene cannot express.
        case shape
        /// The file gives a field of view, a focal length or the name of a lens mode.
        case angle
        /// The file gives only the kind of camera, so that camera's usual lens is assumed.
        case assumption
    }

    package let lens: Lens
    package let basis: Basis
    /// Whether straight lines look bent in the picture. The model of `lens` does not answer this, because every
    /// distortion curve from a file is fitted with the fisheye model, even the curve of a rectilinear lens.
    package var isFisheye = false
    /// A message for the user that explains why this lens may be wrong, or nil if there is no reason to doubt it.
    package var warning: String?
}

extension PixelSize {
    /// The middle of the picture, where (0, 0) is the centre of the top left pixel.
    var centre: Vector2 { Vector2(Double(width - 1), Double(height - 1)) / 2 }
}
