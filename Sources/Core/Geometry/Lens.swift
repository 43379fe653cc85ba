import Foundation
import Support

/// Maps directions in the camera's axes (right, down, forward) to pixels. Pixel (0, 0) is the centre of the top left
/// pixel.
package struct Lens: Hashable, Sendable {
    /// The lens distortion models. Their coefficients are defined as in OpenCV.
    package enum Model: Hashable, Sendable {
        case pinhole
        case brown(k1: Double, k2: Double, p1: Double, p2: Double, k3: Double)
        case fisheye(k1: Double, k2: Double, k3: Double, k4: Double)
        /// A 360° picture. x is the longitude and y is the latitude, each in radians times the focal length.
        case equirectangular
    }

    /// The focal lengths `fx` and `fy`, in pixels.
    package var focal: Vector2
    /// The principal point (`cx`, `cy`), in pixels.
    package var centre: Vector2
    package let model: Model
    /// The non-linear stretch that the camera applies to a fisheye picture before storing it, if any.
    package let stretch: Stretch?
    /// The largest angle from the optical axis at which the model is valid. Beyond this angle, the distortion
    /// polynomial would fold points back into the picture.
    package let fieldLimit: Angle

    package init(focal: Vector2, centre: Vector2, model: Model = .pinhole, stretch: Stretch? = nil) {
        (self.focal, self.centre, self.model, self.stretch) = (focal, centre, model, stretch)
        fieldLimit = model.fieldLimit
    }

    /// A centred lens with square pixels that spans `fieldOfView` from the left edge to the right.
    package init(fieldOfView: Angle, width: Int, height: Int, model: Model = .pinhole) {
        let focal = Double(width) / 2 / model.radius(at: min(fieldOfView * 0.5, model.fieldLimit))
        self.init(
            focal: Vector2(focal, focal), centre: Vector2(Double(width - 1), Double(height - 1)) / 2, model: model)
    }

    /// The same lens for the picture resized by these factors.
    package func scaled(x: Double, y: Double) -> Lens {
        var lens = self
        lens.focal = Vector2(focal.x * x, focal.y * y)
        lens.centre = Vector2((centre.x + 0.5) * x - 0.5, (centre.y + 0.5) * y - 0.5)
        return lens
    }

    package func resized(from size: PixelSize, to target: PixelSize) -> Lens {
        scaled(x: Double(target.width) / Double(size.width), y: Double(target.height) / Double(size.height))
    }

    /// Approximates this lens by one that any 3D program can represent: a centred pinhole with square pixels. Both
    /// lenses have the same magnification at the centre. For a 360° lens, the pinhole covers the 90° straight ahead.
    package func plain(for size: PixelSize) -> Lens {
        let length = model == .equirectangular ? Double(size.width) / 2 : focal.y
        return Lens(
            focal: Vector2(length, length), centre: Vector2(Double(size.width - 1), Double(size.height - 1)) / 2)
    }

    /// The pixel at which a point in the camera's axes appears. Nil if the point is outside the lens's valid field, for
    /// example behind the camera.
    package func project(_ point: Vector3) -> Vector2? {
        // A fast path: a point within 45° of the axis is always in a pinhole's field, so its angle is not computed.
        if case .pinhole = model, point.xy.length < point.z { return pixel(onPlane: point.xy / point.z) }
        if case .equirectangular = model {
            let place = Vector2(atan2(point.x, point.z), atan2(point.y, hypot(point.x, point.z)))
            return point.length > 0 ? pixel(onPlane: place) : nil
        }
        let angle = Angle.radians(atan2(point.xy.length, point.z))
        guard point.length > 0, angle <= fieldLimit else { return nil }
        var onPlane = point.xy.normalized * model.radius(at: angle)
        if case .brown = model { onPlane += model.tangentialShift(point.xy / point.z) }
        return pixel(onPlane: stretch?.applied(to: onPlane) ?? onPlane)
    }

    /// The unit direction that projects to a pixel. A pixel outside the valid field gives the nearest valid direction.
    package func ray(through pixel: Vector2) -> Vector3 {
        let onPlane = Vector2((pixel.x - centre.x) / focal.x, (pixel.y - centre.y) / focal.y)
        if model == .pinhole { return Vector3(onPlane, 1).normalized }
        if model == .equirectangular {
            return Vector3(sin(onPlane.x) * cos(onPlane.y), sin(onPlane.y), cos(onPlane.x) * cos(onPlane.y))
        }
        var ray = radialRay(stretch?.removed(from: onPlane) ?? onPlane)
        if case .brown = model {
            for _ in 0..<6 { ray = radialRay(onPlane - model.tangentialShift(ray.xy / ray.z)) }
        }
        return ray
    }

    /// The horizontal field of view of a picture that is `width` pixels wide.
    package func fieldOfView(width: Int) -> Angle {
        if model == .equirectangular { return .radians(Double(width) / focal.x) }
        let edges = [-0.5, Double(width) - 0.5].map { ray(through: Vector2($0, centre.y)) }
        return .radians(atan2(edges[1].x, edges[1].z) - atan2(edges[0].x, edges[0].z))
    }

    private func pixel(onPlane point: Vector2) -> Vector2 {
        Vector2(focal.x * point.x + centre.x, focal.y * point.y + centre.y)
    }

    /// Finds the ray for a point on the image plane by inverting `radius(at:)`, which increases throughout the valid
    /// field. It uses bisection, and then one secant step.
    private func radialRay(_ onPlane: Vector2) -> Vector3 {
        let radius = onPlane.length
        var (low, high) = (Angle.zero, fieldLimit)
        for _ in 0..<16 {
            let middle = (low + high) * 0.5
            if model.radius(at: middle) < radius { low = middle } else { high = middle }
        }
        let (inner, outer) = (model.radius(at: low), model.radius(at: high))
        let angle = outer > inner ? low + (high - low) * min((radius - inner) / (outer - inner), 1) : low
        return Vector3(onPlane.normalized * angle.sine, angle.cosine)
    }
}

extension Lens.Model {
    /// How far from the image centre a ray lands, in focal lengths. `angle` is the ray's angle from the optical axis.
    fileprivate func radius(at angle: Angle) -> Double {
        switch self {
        case .pinhole: return tan(angle.radians)
        case .equirectangular: return angle.radians
        case .brown(let k1, let k2, _, _, let k3):
            let plain = tan(angle.radians)
            let square = plain * plain
            return plain * (1 + square * (k1 + square * (k2 + square * k3)))
        case .fisheye(let k1, let k2, let k3, let k4):
            let square = angle.radians * angle.radians
            return angle.radians * (1 + square * (k1 + square * (k2 + square * (k3 + square * k4))))
        }
    }

    fileprivate func tangentialShift(_ point: Vector2) -> Vector2 {
        guard case .brown(_, _, let p1, let p2, _) = self else { return .zero }
        let (square, product) = (point.dot(point), 2 * point.x * point.y)
        return Vector2(
            p1 * product + p2 * (square + 2 * point.x * point.x), p2 * product + p1 * (square + 2 * point.y * point.y))
    }

    /// The largest angle from the axis at which the model is valid. Beyond it, the image radius stops growing with the
    /// angle, or the tangential distortion could cancel that growth.
    fileprivate var fieldLimit: Angle {
        var widest = Angle.degrees(89.99)
        var tangential = 0.0
        switch self {
        case .pinhole: return widest
        case .equirectangular: return .degrees(180)
        case .brown(_, _, let p1, let p2, _): tangential = 3 * hypot(p1, p2)
        case .fisheye: widest = .degrees(120)
        }
        func reach(_ angle: Angle) -> Double { radius(at: angle) - tangential * pow(tan(angle.radians), 2) }
        let step = Angle.degrees(0.25)
        var limit = step
        while limit + step < widest, reach(limit + step) > reach(limit) { limit += step }
        return max(limit - step, step)
    }
}
