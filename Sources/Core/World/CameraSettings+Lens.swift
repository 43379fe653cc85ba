import Geometry
import Settings
import Support

extension CameraSettings {
    /// The default horizontal field of view, which is about that of a phone's main camera.
    package static let usualFieldOfView = Angle.degrees(65)

    package var hasFocalLength: Bool { fov != nil || fx != nil || fy != nil }

    /// The lens that the `camera.*` keys describe. If the keys set no focal length, `tagged` is used, which is the
    /// field of view from the video's tags.
    package func lens(for size: PixelSize, fieldOfView tagged: Angle? = nil) -> Lens {
        let k = distortion + Array(repeating: 0, count: 5)
        let model: Lens.Model =
            switch lens {
            case .pinhole: .pinhole
            case .brown: .brown(k1: k[0], k2: k[1], p1: k[2], p2: k[3], k3: k[4])
            case .fisheye: .fisheye(k1: k[0], k2: k[1], k3: k[2], k4: k[3])
            case .equirectangular: .equirectangular
            }
        let isWholeSphere = lens == .equirectangular && fov == nil
        let span = isWholeSphere ? .degrees(360) : fov ?? tagged ?? Self.usualFieldOfView
        var result = Lens(fieldOfView: span, width: size.width, height: size.height, model: model)
        if isWholeSphere { result.focal.y = Double(size.height) / .pi }
        result.focal = Vector2(fx ?? fy ?? result.focal.x, fy ?? fx ?? result.focal.y)
        result.centre = Vector2(cx ?? result.centre.x, cy ?? result.centre.y)
        return result
    }
}
