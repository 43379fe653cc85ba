import Geometry
import Settings
import Support

/// Which of a motion log's axes point along the camera's forward, right and down.
package struct DeviceAxes: Hashable, Sendable, CustomStringConvertible {
    package let forward: Axis
    package let right: Axis
    package let down: Axis

    package static let canonical = DeviceAxes(forward: .plusX, right: .plusY, down: .plusZ)

    package var description: String { [forward, right, down].map(\.rawValue).joined(separator: ",") }

    /// Converts a sample from the log's axes to the camera's.
    package func aligned(_ sample: MotionSample) -> MotionSample {
        func turn(_ v: Vector3) -> Vector3 { Vector3(v.dot(forward.vector), v.dot(right.vector), v.dot(down.vector)) }
        return MotionSample(
            time: sample.time, acceleration: turn(sample.acceleration), rotationRate: sample.rotationRate.map(turn),
            magneticField: sample.magneticField.map(turn))
    }
}

extension DeviceAxes {
    /// Reads `rider.axes`, such as `-z,+x,-y`.
    package init(_ text: String) throws(Failure) {
        let axes = text.lowercased().split { $0 == "," || $0 == " " }
            .map { Axis(rawValue: $0.count == 1 ? "+\($0)" : String($0)) }
        guard axes.count == 3, let forward = axes[0], let right = axes[1], let down = axes[2] else {
            throw Failure("rider.axes must name the axes that point forward, right and down, as in \"-z,+x,-y\"")
        }
        guard forward.vector.cross(right.vector) == down.vector else {
            throw Failure(
                "rider.axes is \(text.quoted), which is no right-handed set of axes; check its letters and signs")
        }
        self.init(forward: forward, right: right, down: down)
    }
}

/// How a device is held, as inferred from gravity. A phone's x points to the right of its screen, y to the top and z
/// out of the screen, so its main camera looks along -z.
package enum DeviceOrientation: String, Sendable {
    case portrait
    case upsideDown = "upside down"
    case landscapeLeft = "landscape, top to the left"
    case landscapeRight = "landscape, top to the right"
    case faceUp = "face up"
    /// A level camera whose log already uses the axes forward, right and down gives the same readings as a phone that
    /// lies face down. The camera is far more likely, so it is assumed.
    case faceDown = "level along the camera's own axes, or a phone face down"

    /// Infers the orientation from the mean acceleration. An accelerometer at rest reads a vector that points up.
    package init(_ samples: some Sequence<MotionSample>) {
        let up = samples.reduce(Vector3.zero) { $0 + $1.acceleration }
        switch Axis.allCases.max(by: { $0.vector.dot(up) < $1.vector.dot(up) }) {
        case .plusY: self = .portrait
        case .minusY: self = .upsideDown
        case .plusX: self = .landscapeLeft
        case .minusX: self = .landscapeRight
        case .plusZ: self = .faceUp
        case .minusZ, nil: self = .faceDown
        }
    }

    /// The device's axes in this orientation. A phone that lies face up cannot be filming, so it is assumed to be a
    /// logger whose top points forward.
    package var axes: DeviceAxes {
        switch self {
        case .portrait: DeviceAxes(forward: .minusZ, right: .plusX, down: .minusY)
        case .upsideDown: DeviceAxes(forward: .minusZ, right: .minusX, down: .plusY)
        case .landscapeLeft: DeviceAxes(forward: .minusZ, right: .minusY, down: .minusX)
        case .landscapeRight: DeviceAxes(forward: .minusZ, right: .plusY, down: .plusX)
        case .faceUp: DeviceAxes(forward: .plusY, right: .plusX, down: .minusZ)
        case .faceDown: .canonical
        }
    }
}
