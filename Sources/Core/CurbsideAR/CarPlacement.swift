import Foundation
import Geometry
import Settings
import Support
import World

/// The directions of the world's axes. Both choices are right-handed, and in metres.
public enum WorldAxes: Sendable {
    /// x points east, y up and z south, as in ARKit with `worldAlignment = .gravityAndHeading`.
    case gravityAndHeading
    /// x points east, y north and z up, as in the rest of Curbside.
    case eastNorthUp

    var fromEastNorthUp: Transform {
        self == .eastNorthUp ? .identity : Transform(x: .unitX, y: -.unitZ, z: .unitY)
    }
}

/// Where to draw a car and its arrow at one instant. Angles are in degrees, clockwise from true north.
public struct CarPlacement: Equatable, Sendable {
    /// The car's distance from the camera, in metres along the ground.
    public let distance: Double
    /// The direction from the camera to the car.
    public let bearing: Double
    /// The direction in which the car is drawn to face.
    public let heading: Double
    /// The factor by which the car is enlarged. `worldFromCar` includes it.
    public let scale: Double
    /// The transform for a car that is modelled in metres and faces along z, with y up and x to its left. The model's
    /// origin is on the ground under its centre.
    public let worldFromCar: Matrix4
    /// The transform for an arrow that is one unit long, has its tip at the origin and its tail at y = 1, and is seen
    /// from positive z. It is nil if the tuning has no arrow.
    public let worldFromArrow: Matrix4?

    /// `world` maps metres east, north and up of the camera to the app's own axes.
    init(_ stance: Stance, shape: CarShape, arrow: ArrowSettings, camera: Camera, world: Transform) {
        (distance, bearing) = (stance.ground.xy.length, Angle.bearing(of: stance.ground.xy).degrees)
        (heading, scale) = (stance.attitude.heading.degrees, stance.scale)
        worldFromCar = Matrix4(world * stance.worldFromNode)

        let (tip, focal) = (arrow.tip(over: stance, shape: shape), camera.lens.focal.y)
        let metres = arrow.pixels(at: tip, scale: scale, focal: focal, unit: camera.pixelScale) * tip.length / focal
        let sight = Attitude(heading: .bearing(of: tip.xy), pitch: .radians(atan2(tip.z, tip.xy.length)))
        // A body's axes are forward, right and down. The arrow's are right, up and towards the viewer.
        let bodyFromArrow = Transform(x: .unitY, y: -.unitZ, z: -.unitX)
        let placed: Transform = .translate(tip) * .rotate(sight.worldFromBody) * bodyFromArrow * .scale(metres)
        worldFromArrow = arrow.isShown ? Matrix4(world * placed) : nil
    }
}
