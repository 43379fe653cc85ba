import Foundation
import Geometry
import Models
import Planning
import Settings
import Support
import TestSupport
import Testing

struct ShadingTests {
    /// The references are from Scripts/blender/reference.py, which has the same camera, cars and light.
    @Test(arguments: [("sunny", "taxi", 125.0), ("cloudy", "van", 40)])
    func theShadingIsCloseToBlendersCycles(weather: String, model: String, heading: Double) throws {
        var stage = Stage(width: 320, height: 160, fov: 48)
        stage.scene.settings.light.quality = .best
        try stage.add("car", model: model, east: 0, north: 10, heading: heading)
        let lighting = weather == "sunny" ? Lighting.sunny : .cloudy
        let traced = try Texture.read(Repository.path("Tests/Fixtures/cycles/\(weather).png"))
        let drawn = try stage.picture(in: lighting)

        let cover = try stage.picture(of: lighting.applied(to: stage.plan(), shadowStrength: 0))
        let shadow = try stage.picture(of: lighting.applied(to: stage.plan())).pixels(over: 10).filter {
            cover[$0][3] == 0
        }
        for (pixels, limit) in [(cover.pixels(over: 100), 9.0), (shadow, 3.5)] {
            let errors = pixels.flatMap { zip(drawn[$0], traced[$0]).prefix(3).map { Double(abs($0 - $1)) } }.sorted()
            try #require(pixels.count > 500)
            let mean = errors.reduce(0, +) / Double(errors.count)
            #expect(mean < limit)
            #expect(errors[errors.count * 95 / 100] < 3 * limit)
        }
    }

    private func van(heading: Double = 90) throws -> Stage {
        var stage = Stage()
        try stage.add("van", model: "van", east: 0, north: 9, heading: heading) { $0.color = Color("silver") }
        return stage
    }

    @Test func theToneCurveAndTheHazeAreThoseOfTheLight() throws {
        let stage = try van()
        let door = stage.pixel(east: -0.5, north: 8.05, height: 0.85)
        var lighting = Lighting.sunny
        let plain = try stage.picture(in: lighting)[door].map { pow(Double($0) / 255, 2.2) }
        lighting.light.tone.exposure = 2.5
        (lighting.light.tone.gamma, lighting.light.tone.shoulder) = (1.3, 0.5)
        lighting.light.tone.black = Vector3(0.05, 0.1, 0.15)
        (lighting.light.haze.radiance, lighting.light.haze.density) = (Vector3(0.1, 0.2, 0.4), 0.08)
        let hazy = lighting.light.haze.radiance.mixed(
            with: Vector3(plain[0], plain[1], plain[2]), exp(-9 * lighting.light.haze.density))
        let (expected, drawn) = (lighting.light.tone.level(of: hazy) * 255, try stage.picture(in: lighting)[door])
        #expect((Vector3(Double(drawn[0]), Double(drawn[1]), Double(drawn[2])) - expected).length < 4)
    }

    /// The surroundings are red in the one quarter of the compass that the door, seen from the south-west, mirrors.
    @Test(arguments: [(135.0, true), (225, false), (45, false)]) func paintMirrorsItsSurroundings(
        bearing: Double, isSeen: Bool
    ) throws {
        var stage = Stage(fov: 100)
        try stage.add("van", model: "van", east: 5, north: 6, heading: 90) { $0.color = .black }
        var lighting = Lighting.cloudy
        for cell in 0..<Surroundings.rows * Surroundings.columns {
            let own = 360 * (Double(cell % Surroundings.columns) + 0.5) / Double(Surroundings.columns)
            if abs(own - bearing) < 45 { lighting.surroundings.radiance[3 * cell] = 4 }
        }
        let door = try stage.picture(in: lighting)[stage.pixel(east: 4.5, north: 5.05, height: 0.85)]
        #expect((door[0] > door[1] + 40) == isSeen, "\(door)")
    }

    @Test func theStreetShowsThroughTwoWindowsButNotThroughASeat() throws {
        var stage = Stage(width: 640, height: 360, fov: 40)
        try stage.add("van", model: "van", east: 0, north: 10, heading: 90)
        let picture = try stage.picture(of: Lighting.cloudy.applied(to: stage.plan()))
        #expect((150..<245).contains(picture[stage.pixel(east: -0.45, north: 9.1, height: 1.5)][3]))
        #expect(picture[stage.pixel(east: 0.33, north: 9.1, height: 1.35)][3] == 255)
    }

    @Test(arguments: ["sedan", "van", "coupe", "gt"]) func lampsAreLitAtNightAndByTheBrake(model: String) throws {
        func bright(heading: Double, night: Double, braking: Double) throws -> Int {
            var stage = Stage()
            try stage.add("car", model: model, east: 0, north: 8, heading: heading) { $0.color = .black }
            let picture = try stage.picture(in: .dusk) {
                ($0.light.night, $0.cars[0].controls.braking) = (night, braking)
            }
            return stride(from: 0, to: picture.bytes.count, by: 4).count { picture.bytes[$0] > 190 }
        }
        #expect(try bright(heading: 0, night: 0, braking: 0) == 0)
        #expect(try bright(heading: 180, night: 0, braking: 1) == 0)
        #expect(try bright(heading: 0, night: 0, braking: 1) > 20)
        #expect(try bright(heading: 0, night: 1, braking: 0) > 20)
        #expect(try bright(heading: 180, night: 1, braking: 0) > 10)
    }

    @Test func onlyTheFrontWheelsSteer() throws {
        let stage = try van()
        let straight = try stage.picture(in: .cloudy)
        let changed = try straight.differences(
            from: stage.picture(in: .cloudy) { $0.cars[0].controls.steering = .degrees(30) })
        #expect(changed.count > 50)
        #expect(changed.allSatisfy { $0.x > 180 })
        // Steered to the right, a wheel's leading edge moves to the right.
        let wheel = try #require(stage.models["van"]?.mesh.parts.compactMap(\.style.wheel).first { $0.hub.x > 0 })
        #expect((wheel.turn(afterRolling: 0, steering: .degrees(30)) * (wheel.hub + .unitX) - wheel.hub).y > 0.49)
    }

    /// The mesh is simplified in steps as the car gets farther, and the lettering must outlast them.
    @Test func thePlateKeepsItsLetteringAtEveryDistance() throws {
        let levels = try [9.0, 12, 15, 18, 22, 27].map { distance in
            var stage = Stage(width: 1280, height: 720)
            try stage.add("car", east: 0, north: distance, heading: 0)
            let picture = try stage.picture(of: Lighting.cloudy.applied(to: stage.plan(), shadowStrength: 0))
            let (left, right) = (
                stage.pixel(east: -0.18, north: distance - 2.29, height: 0.745),
                stage.pixel(east: 0.22, north: distance - 2.29, height: 0.745)
            )
            let row = stride(from: left.x, through: right.x, by: 1).map { Double(picture[Vector2($0, left.y)][1]) }
            return row.reduce(0, +) / Double(row.count)
        }
        #expect(levels.allSatisfy { abs($0 / levels[0] - 1) < 0.12 }, "\(levels)")
    }
}
