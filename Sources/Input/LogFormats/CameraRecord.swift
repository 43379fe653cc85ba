import Foundation
import Geometry
import Support

/// What a file says of the camera that filmed it, whoever made that camera. A field is nil or empty where the file
/// does not say. Times are video times.
package struct CameraRecord: Equatable, Sendable {
    /// The ways in which files state a lens.
    enum Optics: Equatable, Sendable {
        case goPro(GoProLens)
        /// The focal length in millimetres that would give the same view on 35 mm film.
        case equivalentFocalLength(Double)
    }

    /// How many times larger the picture is at one time than through the stated lens.
    package struct Magnification: Equatable, Sendable {
        package let time: TimeSpan
        package let factor: Double
    }

    package enum Speed: Equatable, Sendable {
        /// So many seconds pass in each second of video.
        case times(Double)
        /// So many seconds pass from each frame to the next.
        case frameInterval(Double)
        /// The camera chose the speed as it went, and does not say how.
        case varying
    }

    package struct TimedRotation: Equatable, Sendable {
        package let time: TimeSpan
        package let rotation: Rotation
    }

    /// The camera's name, such as `HERO11 Black`.
    package internal(set) var model: String?
    var optics: Optics?
    /// The lens over time, in order.
    package internal(set) var zoom: [Magnification] = []
    /// Whether the frames are the faces of a cube, as in a GoPro's `.360` file, and so are no flat picture.
    package internal(set) var holdsCubeFaces = false
    /// The seconds that the rolling shutter takes from a frame's first row to its last.
    package internal(set) var readoutTime: Double?
    /// Whether the picture is stabilised, and so does not move as the camera does.
    package internal(set) var isStabilised: Bool?
    /// Nil unless the camera says that it filmed a time-lapse.
    package internal(set) var speed: Speed?
    /// Whether the video's creation time is in UTC. If false, it is in local time.
    package internal(set) var keepsUTC: Bool?
    /// For each frame, the rotation from the sensor's axes at the start of the recording to its axes in that frame.
    /// Both are camera axes: right, down and forward.
    package internal(set) var sensorFromStart: [TimedRotation] = []
    /// For each frame, the rotation from the sensor's axes to the stabilised picture's, also in camera axes. The
    /// picture's own turn since the start is `pictureFromSensor * sensorFromStart`.
    package internal(set) var pictureFromSensor: [TimedRotation] = []

    /// The stated lens, before any `zoom`, for upright pictures of this size.
    package func lens(for size: PixelSize) -> StatedLens? {
        switch optics {
        case nil: return nil
        case .goPro(let lens): return lens.stated(for: size, isStabilised: isStabilised ?? false)
        case .equivalentFocalLength(let millimetres):
            let focal = Double(max(size.width, size.height)) * millimetres / Self.equivalentSensorWidth
            return StatedLens(lens: Lens(focal: Vector2(focal, focal), centre: size.centre), basis: .angle)
        }
    }

    /// One line for people, or nil when there is nothing to tell.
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

    /// Millimetres. An equivalent focal length matches the diagonal of the whole sensor to that of 36 by 24 mm. A
    /// drone's sensor is usually 4:3, and its video keeps the sensor's width and crops the height.
    private static let equivalentSensorWidth = hypot(36.0, 24.0) * 4 / 5
}

/// A lens as a file states it.
package struct StatedLens: Sendable {
    package enum Basis: Sendable {
        /// A curve or a stretch, which a scene's lens keys cannot express.
        case shape
        /// An angle, a focal length or the name of a lens mode.
        case angle
        /// Nothing but the kind of camera, whose usual lens this is.
        case assumption
    }

    package let lens: Lens
    package let basis: Basis
    /// Whether straight lines bend in the picture. A described curve is fitted as a fisheye even where they do not.
    package var isFisheye = false
    /// Why the lens may be wrong.
    package var warning: String?
}

extension PixelSize {
    /// The middle of the picture, where (0, 0) is the centre of the top left pixel.
    var centre: Vector2 { Vector2(Double(width - 1), Double(height - 1)) / 2 }
}
