import Foundation
import Geometry
import Planning
import Support

/// A given light, for tests of the shading: a sun, an even sky, dark walls up to 11.25°, and a matt road.
struct Lighting {
    static let roadAlbedo = Vector3(0.14, 0.14, 0.14)
    /// The sine of the walls' elevation.
    private static let wallTop = Angle.degrees(11.25).sine

    /// Scripts/blender/reference.py has the same numbers for these two.
    static let sunny = Lighting(
        sun: Vector3(-0.62, -0.33, 0.71), sunlight: Vector3(1, 0.95, 0.85), sky: Vector3(0.2, 0.25, 0.35))
    static let cloudy = Lighting(sun: .unitZ, sunlight: .zero, sky: Vector3(0.8, 0.8, 0.8))
    static let dusk = Lighting(sun: .unitZ, sunlight: .zero, sky: Vector3(0.13, 0.1, 0.14), night: 1)

    var light = Light.neutral
    var surroundings = Surroundings.neutral
    private let sky, walls, road: Vector3

    init(sun: Vector3, sunlight: Vector3, sky: Vector3, night: Double = 0) {
        (light.sun, light.sunlight, light.sunRadius, light.night) = (sun.normalized, sunlight, .degrees(0.27), night)
        (light.tone.exposure, light.tone.gamma, light.tone.shoulder) = (1, 2.2, 0.99)
        (self.sky, walls) = (sky, sky * 0.25)
        // A level surface gets the square of that sine from the walls, and the rest from the sky.
        road = (sky.mixed(with: walls, Self.wallTop * Self.wallTop) + sunlight * light.sun.z) * Self.roadAlbedo.x

        var (cells, harmonics) = ([Float](), [Vector3](repeating: .zero, count: 9))
        for row in 0..<Surroundings.rows {
            let down = Double.pi * (Double(row) + 0.5) / Double(Surroundings.rows)
            let (up, share) = (cos(down), sin(down) * Double.pi / Double(2 * Surroundings.rows))
            let color = radiance(up: up)
            cells += repeatElement([Float(color.x), Float(color.y), Float(color.z)], count: Surroundings.columns)
                .joined()
            for (index, term) in [(0, 1), (3, 2 * up), (8, 5 / 16 * (3 * up * up - 1))] {
                harmonics[index] = harmonics[index] + color * (share * term)
            }
        }
        (surroundings.radiance, surroundings.harmonics, surroundings.roadAlbedo) = (cells, harmonics, Self.roadAlbedo)
    }

    private func radiance(up: Double) -> Vector3 { up < 0 ? road : up < Self.wallTop ? walls : sky }

    func applied(to plan: FramePlan, shadowStrength: Double = 1) -> FramePlan {
        var plan = plan
        plan.light = light
        for index in plan.cars.indices {
            (plan.cars[index].surroundings, plan.cars[index].shadowStrength) = (surroundings, shadowStrength)
        }
        return plan
    }

    /// What a level camera sees with no car: the walls above its middle row, and the road below.
    func footage(_ size: PixelSize) -> RGBAImage {
        func color(_ radiance: Vector3) -> Color {
            let level = light.tone.level(of: radiance)
            return Color(red: level.x, green: level.y, blue: level.z)
        }
        return .street(size, sky: color(walls), haze: color(walls), road: color(road))
    }
}

extension Stage {
    /// The cars and their shadows, over the footage that the light gives. `change` edits the plan first.
    func picture(in lighting: Lighting, change: (inout FramePlan) -> Void = { _ in }) throws -> RGBAImage {
        var plan = lighting.applied(to: plan())
        change(&plan)
        return try picture(of: plan, over: lighting.footage(scene.size))
    }
}
