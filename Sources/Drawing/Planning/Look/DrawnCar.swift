import Geometry
import Settings
import Support

/// One car as the renderer needs it.
package struct DrawnCar: Equatable, Sendable {
    /// The driver's name, which finds its model.
    package var name: String
    package var worldFromModel: Transform
    /// The box round the model, in its own axes.
    package var bounds: Box
    /// Nil keeps the model's own.
    package var paint: Color?
    package var opacity: Double
    /// How far the tyres have rolled, in the model's metres.
    package var rolled: Double
    package var shadows: [Shadow]
}

extension Scene {
    /// Cars that are out of view are kept, since their shadows may not be.
    func cars(for placement: Placement, light: Light) -> [DrawnCar] {
        placement.drivers.compactMap { driver in
            guard driver.settings.isShown, driver.settings.model != DriverSettings.noModel, let car = driver.car else {
                return nil
            }
            let opacity = driver.settings.opacity * car.fade
            guard opacity > 0 else { return nil }
            // Larger wheels turn more slowly. But dividing by a scale that changes would spin those of a parked car.
            let isScaleFixed = settings.scale.rule == .distance && settings.scale.min == settings.scale.max
            return DrawnCar(
                name: driver.name, worldFromModel: car.worldFromModel, bounds: car.shape.bounds,
                paint: driver.settings.color, opacity: opacity,
                rolled: car.pose.odometer / (isScaleFixed ? car.scale : 1),
                shadows: Shadow.cast(by: car, light: light, strength: settings.light.shadow * opacity))
        }
    }
}
