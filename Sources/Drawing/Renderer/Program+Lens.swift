import Geometry
import Planning
import Support

extension Program {
    /// Sets the uniforms of lens.glsl, for a canvas that covers the group's rectangle.
    func setLens(of group: CarGroup) {
        let (camera, lens, rect) = (group.camera, group.camera.lens, group.rect)
        let (width, height) = (Double(rect.size.width), Double(rect.size.height))
        set("cameraFromWorld", Transform.rotate(camera.cameraFromWorld))
        set(
            "clipFromPlane", 2 * lens.focal.x / width, 2 * lens.focal.y / height,
            2 * (lens.centre.x + 0.5 - Double(rect.left)) / width - 1,
            2 * (lens.centre.y + 0.5 - Double(rect.top)) / height - 1)
        let depths = group.depths
        let (near, far) = (depths.lowerBound, depths.upperBound)
        set("depthMap", (far + near) / (far - near), -2 * far * near / (far - near))

        switch lens.model {
        case .pinhole, .equirectangular: break
        case .brown(let k1, let k2, let p1, let p2, let k3):
            set("radial", k1, k2, k3, 0)
            set("tangential", p1, p2)
            // Limit the angle at which distortion is evaluated. Far outside the picture the polynomial grows without
            // bound, which would displace any triangle edge that ends there.
            let corners = Rect(camera.size).inset(by: -0.15 * Double(camera.size.width)).corners.map(lens.ray)
            let widest = corners.map { Angle.bearing(of: Vector2($0.xy.length, $0.z)) }.max() ?? lens.fieldLimit
            set("field", lens.fieldLimit.cosine, min(widest, lens.fieldLimit).radians)
        case .fisheye(let k1, let k2, let k3, let k4):
            set("radial", k1, k2, k3, k4)
            set("field", lens.fieldLimit.cosine, lens.fieldLimit.radians)
        }
        guard let stretch = lens.stretch else { return }
        let (across, down) = (stretch.across, stretch.down)
        set("acrossLow", across[0], across[1], across[2], across[3])
        set("acrossHigh", across[4], across[5], across[6], across[7])
        set("downOwn", down[0], down[1], down[2])
        set("downCrossed", down[3], down[4], down[5])
        set("extentAndFrame", stretch.extent.x, stretch.extent.y, stretch.frame.x, stretch.frame.y)
        set("isTurned", stretch.isTurned ? 1 : 0)
    }
}

extension Lens {
    /// The preprocessor macros that select this lens model in lens.glsl.
    var macros: [String] {
        switch model {
        case .pinhole: []
        case .brown: ["BROWN"]
        case .fisheye: stretch == nil ? ["FISHEYE"] : ["FISHEYE", "STRETCH"]
        case .equirectangular: ["EQUIRECTANGULAR"]
        }
    }
}
