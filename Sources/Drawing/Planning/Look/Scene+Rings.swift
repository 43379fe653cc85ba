import Geometry
import Support
import World

extension Scene {
    /// The number of ribs in a whole ring.
    private static let ringRibs = 72
    /// A ring's line is this wide, in multiples of `Layout.unit`, and this opaque.
    private static let ringLine = (width: 3.0, opacity: 0.75)
    /// A ring fades out between these distances from the camera, in metres, where it would cross the whole picture.
    private static let ringFade = (gone: 2.0, full: 6.0)

    /// Returns the rings on the ground within which the real cars lie 19 times in 20. A ring is left out behind a
    /// detected object. Other obstacles do not hide it, because finding them over so large an area would be slow.
    func rings(for placement: Placement, among objects: [Detections.Appearance], in layout: Layout) -> [Ribbon] {
        guard settings.arrow.isShown else { return [] }
        let camera = placement.camera
        let picture = Rect(camera.size)
        return zip(zip(drivers, placement.drivers), markColors).flatMap { pair, color -> [Ribbon] in
            let (driver, placed) = pair
            guard driver.settings.isShown, settings.arrow.hasRing ?? driver.isFilmed, let car = placed.car,
                car.visibility == .visible, let radius = placed.error
            else { return [] }
            let ground = Ground(point: car.ground, normal: -(car.attitude.worldFromBody * .unitZ))
            let others = objects.filter { $0.object != placed.object }
            let points: [(pixel: Vector2, opacity: Double)?] = (-1...Self.ringRibs + 1).map { index in
                let turn = Angle.degrees(360 * Double(index) / Double(Self.ringRibs))
                let point = ground.point + ground.step(turn.direction * radius)
                guard let pixel = camera.flatPoint(of: point), picture.inset(by: -picture.width).contains(pixel) else {
                    return nil
                }
                let isHidden = others.contains { $0.point.length < point.length && $0.box.contains(pixel) }
                let clearness = point.length.smoothStep(from: Self.ringFade.gone, to: Self.ringFade.full)
                return (pixel, isHidden ? 0 : Self.ringLine.opacity * clearness)
            }
            let ribs: [Ribbon.Rib?] = (1...Self.ringRibs + 1).map { index in
                // In a 360° picture, neighbours that are far apart lie on opposite sides of the seam.
                guard let before = points[index - 1], let own = points[index], let after = points[index + 1],
                    case let along = after.pixel - before.pixel, along.length < picture.width / 2
                else { return nil }
                let side = Vector2(-along.y, along.x).normalized * (Self.ringLine.width * layout.unit / 2)
                return Ribbon.Rib(left: own.pixel - side, right: own.pixel + side, opacity: own.opacity)
            }
            return ribs.split { $0 == nil }.filter { $0.count > 1 }.map { Ribbon($0.compactMap { $0 }, color: color) }
        }
    }
}
