import Geometry
import Support
import World

/// Cars whose rectangles overlap in the picture, and which are therefore drawn together. A group contains everything
/// that affects how those cars are drawn.
package struct CarGroup: Equatable {
    package let camera: Camera
    package let light: Light
    package private(set) var cars: [DrawnCar]
    package private(set) var rect: PixelRect
    /// The rectangle around each car without its shadow, keyed by driver name. A car has no entry if only its shadow is
    /// visible.
    package private(set) var bodies: [String: PixelRect] = [:]

    package var bodyArea: Int { bodies.values.reduce(0) { $0 + $1.area } }

    /// The motion blur of the nearest car, which is used for the whole group.
    package var streak: Vector2 {
        cars.min { $0.worldFromModel.origin.length < $1.worldFromModel.origin.length }?.streak ?? .zero
    }

    /// Divides the plan's visible cars into groups that do not overlap.
    static func all(in plan: FramePlan) -> [CarGroup] {
        plan.camera.unrolled(around: plan.cars.map(\.worldFromModel.origin)).flatMap { all(in: plan, through: $0) }
    }

    private static func all(in plan: FramePlan, through camera: Camera) -> [CarGroup] {
        var groups: [CarGroup] = []
        for car in plan.cars {
            guard var group = CarGroup(car, camera: camera, light: plan.light) else { continue }
            while let index = groups.firstIndex(where: { $0.rect.intersection(group.rect) != nil }) {
                let other = groups.remove(at: index)
                group.cars = other.cars + group.cars
                group.rect = group.rect.union(other.rect)
                group.bodies.merge(other.bodies) { $0.union($1) }
            }
            groups.append(group)
        }
        return groups
    }

    private init?(_ car: DrawnCar, camera: Camera, light: Light) {
        let corners = car.bounds.corners.map { car.worldFromModel * $0 }
        // Two corners share an edge when their indices differ in one bit.
        let edges = (0..<8).flatMap { a in [1, 2, 4].filter { a & $0 == 0 }.map { (corners[a], corners[a | $0]) } }
        let body = camera.rect(around: edges)
        let outline = car.shadowStrength > 0 ? Shadow(of: car, in: light).outline : []
        let rim = outline.map { car.worldFromModel * Vector3($0, car.bounds.high.z) }
        let shadow = camera.rect(around: Array(zip(rim, rim.dropFirst() + rim.prefix(1))))
        guard let rect = PixelRect(around: [shadow, body].compactMap { $0 }) else { return nil }
        (self.camera, self.light, cars, self.rect) = (camera, light, [car], rect)
        bodies[car.name] = body
    }

    /// Returns a car's length in pixels, as if it were seen side-on at the distance of its nearest point.
    package func pixelLength(of car: DrawnCar) -> Double {
        let centre = camera.cameraFromWorld * (car.worldFromModel * car.bounds.centre)
        let length = car.worldFromModel.x.length * car.bounds.size.x
        let depth = camera.lens.model == .pinhole ? centre.z : centre.length
        return max(camera.lens.focal.x, camera.lens.focal.y) * length / max(depth - length / 2, 0.1)
    }

    /// The range of distances from the camera to the group, with a margin. A narrow range gives the depth buffer enough
    /// precision for distant cars.
    package var depths: ClosedRange<Double> {
        let spans = cars.map { car in
            let centre = camera.cameraFromWorld * (car.worldFromModel * car.bounds.centre)
            let reach = car.worldFromModel.direction(car.bounds.size).length * 3
            return (near: centre.z - reach, far: centre.length + reach)
        }
        let far = spans.map(\.far).max() ?? 1
        return max(spans.map(\.near).min() ?? 0, min(0.1, far / 2))...far
    }
}

extension Camera {
    /// Returns the pixel rectangle that encloses the given line segments, whose ends are in world coordinates.
    fileprivate func rect(around edges: [(Vector3, Vector3)]) -> PixelRect? {
        var points: [Vector2] = []
        for (start, end) in edges {
            // Lens distortion curves a straight edge, so the edge is sampled every few degrees.
            let span = (end - start).length / max(min(start.length, end.length), 0.1)
            let steps = lens.model == .pinhole ? 1 : (span * 16).integer(in: 1...64)
            var last: (point: Vector3, pixel: Vector2?)?
            for step in 0...steps {
                let point = start.mixed(with: end, Double(step) / Double(steps))
                let pixel = pixel(of: point)
                if let pixel { points.append(pixel) }
                if let last, (last.pixel == nil) != (pixel == nil) {
                    points +=
                        pixel == nil ? lastPixel(from: last.point, to: point) : lastPixel(from: point, to: last.point)
                }
                last = (point, pixel)
            }
        }
        guard let extent = Rect(around: points.map { $0 + Vector2(0.5, 0.5) }) else { return nil }
        let margin = lens.model == .pinhole ? 1 : 2 + 0.01 * min(max(extent.width, extent.height), Double(size.width))
        return PixelRect(covering: extent.inset(by: -margin), in: size)
    }

    /// Finds by bisection the pixel at which an edge leaves the lens's field of view.
    private func lastPixel(from inside: Vector3, to outside: Vector3) -> [Vector2] {
        var (inside, outside) = (inside, outside)
        for _ in 0..<16 {
            let middle = (inside + outside) / 2
            if pixel(of: middle) == nil { outside = middle } else { inside = middle }
        }
        return pixel(of: inside).map { [$0] } ?? []
    }
}
