import Geometry
import Settings
import Support
import Tracks
import World

/// The data that the renderer needs to draw one car.
package struct DrawnCar: Equatable, Sendable {
    /// The driver's name, which is used to look up the model.
    package var name: String
    package var worldFromModel: Transform
    /// The model's bounding box, in the model's own axes.
    package var bounds: Box
    /// The body colour. Nil keeps the model's own colour.
    package var paint: Color?
    package var opacity: Double
    /// The distance that the tyres have rolled, in metres at the model's own scale.
    package var rolled: Double
    package var controls: Controls
    package var surroundings: Surroundings
    /// 0 for no shadow, 1 for a physical one, and more for a darker one.
    package var shadowStrength: Double
    /// The distance that the car moves while the shutter is open, in pixels.
    package var streak = Vector2.zero
}

extension Scene {
    /// Returns the cars to draw. Cars that are out of view are included, because their shadows may still be visible.
    func cars(for placement: Placement, lighting: FrameLighting) -> [DrawnCar] {
        let exposed = placement.instant + lighting.light.shutter
        let laterCamera = lighting.meter.map { _ in cameraTrack.camera(at: exposed).resized(to: placement.camera.size) }
        return zip(drivers, placement.drivers).compactMap { own, driver in
            guard driver.settings.isShown, driver.settings.model != DriverSettings.noModel, let car = driver.car else {
                return nil
            }
            let opacity = driver.settings.opacity * car.fade
            guard opacity > 0 else { return nil }
            let later = laterCamera.flatMap { camera in
                own.whereabouts(at: exposed).pose.flatMap { road.footing(of: $0, from: camera, at: exposed) }.flatMap {
                    camera.pixel(of: $0.point)
                }
            }
            let streak = car.pixel.flatMap { now in later.map { $0 - now } } ?? .zero
            return DrawnCar(
                name: driver.name, worldFromModel: car.worldFromModel, bounds: car.shape.bounds,
                paint: driver.settings.color, opacity: opacity,
                rolled: settings.scale.rolled(by: car),
                controls: Controls(following: own.trajectory, at: placement.instant, length: car.shape.length),
                surroundings: lighting.surroundings(of: car, seenBy: placement.camera),
                shadowStrength: 2 * settings.light.shadow,
                streak: streak * min(1, Double(placement.camera.size.width) / 50 / max(streak.length, 1)))
        }
    }
}
