import Geometry
import Support
import World

/// A symbol that points at a car. It is an arrow above the car, or a marker at the picture's edge when the car is out
/// of view. It is drawn in 2D, so it always faces the camera.
package struct Pointer: Equatable, Sendable {
    package enum Kind: Sendable { case arrow, marker }

    package let kind: Kind
    package let tip: Vector2
    /// The unit vector from the pointer's tail to its tip.
    package let direction: Vector2
    /// The distance from the tip to the tail, in pixels.
    package let length: Double
    package let color: Color
    /// The text of the pointer's label: the driver's name, and the formatted distance.
    let title: String
    let distance: String
    let metres: Double
    /// An arrow that is switched off has a length of zero. It is not drawn, but it still sets the position of its
    /// label.
    var isDrawn: Bool { length > 0 }

    package var tail: Vector2 { tip - direction * length }
    var bounds: Rect { Rect(centre: tip.mixed(with: tail, 0.5), width: length, height: length) }

    package var shape: FlatShape {
        // One half of the outline. Each point is (sideways, back from the tip), as a fraction of the pointer's length.
        let half: [(Double, Double)] =
            kind == .arrow
            ? [(0, 0), (0.42, 0.52), (0.17, 0.52), (0.17, 1), (0, 1)] : [(0, 0), (0.44, 1), (0, 0.74)]
        let across = Vector2(direction.y, -direction.x)
        func side(_ sign: Double) -> [Vector2] { half.map { (across * (sign * $0) - direction * $1) * length } }
        let outline = side(1) + side(-1).reversed()
        let parts: [FlatShape] = [
            .polygon(outline, stroke: Stroke(Layout.ink.withAlpha(0.35), width: length * 0.13)),
            .polygon(outline, fill: color),
            .polygon(side(1), fill: Layout.ink.withAlpha(0.16)),
            .polygon(outline, stroke: Stroke(.white, width: length * 0.055)),
        ]
        return .stamp(.group(parts), at: tip)
    }
}

extension Scene {
    /// Returns one pointer for each shown car. The edge markers come first, and then the arrows, each in the order of
    /// the scene's drivers.
    func pointers(for placement: Placement, in layout: Layout) -> [Pointer] {
        let all: [Pointer] = zip(placement.drivers, markColors).compactMap { driver, color in
            guard driver.settings.isShown, let car = driver.car else { return nil }
            // A ghost starts each lap at the camera's position, where there is no direction to point in.
            guard driver.settings.lap == nil || car.distance > car.shape.length / 2 else { return nil }
            let arrow = arrow(over: car, camera: placement.camera, in: layout)
            guard arrow != nil || settings.hud.isShown else { return nil }
            let (tip, direction, length) = arrow ?? marker(towards: car, camera: placement.camera, in: layout)
            return Pointer(
                kind: arrow == nil ? .marker : .arrow, tip: tip, direction: direction, length: length,
                color: settings.arrow.color ?? color, title: driver.label,
                distance: settings.hud.units.distance(car.distance), metres: car.distance)
        }
        return all.filter { $0.kind == .marker } + all.filter { $0.kind == .arrow }
    }

    private typealias Place = (tip: Vector2, direction: Vector2, length: Double)

    private func arrow(over car: PlacedCar, camera: Camera, in layout: Layout) -> Place? {
        let roof = car.ground + .unitZ * (car.shape.height * car.scale)
        let above = settings.arrow.tip(over: car.stance, shape: car.shape)
        guard car.visibility == .visible, let tip = camera.flatPoint(of: above) ?? camera.flatPoint(of: roof) else {
            return nil
        }
        let size = settings.arrow.pixels(at: above, scale: car.scale, focal: camera.lens.focal.y, unit: layout.unit)
        let length = settings.arrow.isShown ? min(size, layout.picture.height) : 0

        // The roof of a nearby car may be outside the picture. Keep the arrow and its label inside.
        let headroom = length + (settings.hud.isShown && settings.hud.labels ? Label.pitch * layout.unit : 0)
        let safe = layout.safeArea
        let room = Rect(
            x: safe.x + length / 2, y: safe.y + headroom, width: safe.width - length, height: safe.height - headroom)
        return (room.nearest(to: tip), Vector2(0, 1), length)
    }

    private func marker(towards car: PlacedCar, camera: Camera, in layout: Layout) -> Place {
        let seen = camera.cameraFromWorld * (car.ground + .unitZ * (car.shape.height * car.scale / 2))
        // A marker points down for a car that is behind the camera, as on a map. So the marker of a car that is being
        // passed moves down the side of the picture and then along the bottom.
        let way = Vector2(seen.x, seen.y + max(-seen.z, 0))
        let direction = way.length > 0 ? way.normalized : Vector2(0, 1)
        let safe = layout.safeArea
        let (across, down) = (max(abs(direction.x), 1e-9), max(abs(direction.y), 1e-9))
        var reach = min(safe.width / 2 / across, safe.height / 2 / down)
        // If a panel would cover the marker, move the marker towards the centre until it is clear of that panel.
        for frame in layout.frames.values where frame.overlaps(safe) {
            let panel = frame.inset(by: -16 * layout.unit).moved(by: -safe.centre)
            let sides = [panel.x, panel.right].map { (direction.x < 0 ? -$0 : $0) / across }.sorted()
            let ends = [panel.y, panel.bottom].map { (direction.y < 0 ? -$0 : $0) / down }.sorted()
            let (entry, exit) = (max(sides[0], ends[0]), min(sides[1], ends[1]))
            if entry > 0, entry < exit { reach = min(reach, entry) }
        }
        return (safe.centre + direction * reach, direction, 44 * layout.unit)
    }
}
