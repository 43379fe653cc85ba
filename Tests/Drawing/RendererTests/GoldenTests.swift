import Geometry
import Maps
import Planning
import Settings
import Support
import TestSupport
import Testing
import Tracks

@Suite(.enabled(if: Stage.drawsInSoftware, "The golden images are the software renderer's."))
struct GoldenTests {
    private func stage(width: Int = 640, height: Int = 360, fov: Double = 60) -> Stage {
        var stage = Stage(width: width, height: height, fov: fov)
        stage.showEverything()
        return stage
    }

    private func expectByDay(_ name: String, _ stage: Stage) throws {
        let street = RGBAImage.street(
            stage.scene.size, sky: Color(hex: 0x5B93D6), haze: Color(hex: 0xCFDDEA), road: Color(hex: 0x77767A))
        try expectGolden(name, stage, footage: Color(hex: 0x7E8287), lighting: .sunny, over: street)
    }

    @Test func day() throws {
        var stage = stage()
        try stage.add("Sedan", east: 0.3, north: 7, heading: 235)
        try expectByDay("day", stage)
    }

    @Test func dusk() throws {
        var stage = stage()
        stage.scene.clock.start = Stage.start + .seconds(5.4 * 3600)
        stage.scene.settings.hud.color = true
        try stage.add("Taxi", model: "taxi", east: 0.3, north: 7, heading: 50)
        let street = RGBAImage.street(
            stage.scene.size, sky: Color(hex: 0x1B2242), haze: Color(hex: 0xA8603C), road: Color(hex: 0x2A2426))
        try expectGolden("dusk", stage, footage: Color(hex: 0x45322F), lighting: .dusk, over: street)
    }

    @Test func ghost() throws {
        var stage = stage()
        try stage.add("Van", model: "van", east: 2.5, north: 15, heading: 250)
        try stage.add("Best lap", model: "coupe", east: 0.5, north: 9, heading: 35, speed: 4) {
            ($0.opacity, $0.trail, $0.color) = (0.5, 3, Color("cyan"))
        }
        try expectByDay("ghost", stage)
    }

    @Test func threeCrowdedCars() throws {
        var stage = stage()
        try stage.add("Red", east: -0.9, north: 12, heading: 10) { $0.color = Color("red") }
        try stage.add("Taxi", model: "taxi", east: 0.5, north: 17, heading: 5)
        try stage.add("Delivery van", model: "van", east: 0.1, north: 24, heading: 0)
        try expectByDay("crowd", stage)
    }

    @Test func map() throws {
        var stage = stage(width: 960, height: 540)
        var rider = VehicleState(coordinate: try #require(Coordinate(latitude: 39.4623, longitude: -0.3587)))
        rider.accuracy = 12
        stage.place = rider.coordinate
        stage.camera.rider = Standing(rider)
        stage.camera.attitude = Attitude(heading: .degrees(25))
        stage.scene.map.streets = try OSMFile.read(Repository.path("Assets/demo/streets.osm"))
        (stage.scene.settings.hud.map, stage.scene.settings.hud.units) = (true, .imperial)
        stage.scene.settings.map.credit = "An invented town"
        try stage.add("Ahead", east: 17, north: 28, heading: 25, speed: 8)
        try stage.add("Behind", model: "van", east: -30, north: -20, heading: 115)
        try expectByDay("map", stage)
    }

    @Test func portrait() throws {
        var stage = stage(width: 360, height: 640, fov: 40)
        (stage.scene.settings.hud.map, stage.scene.settings.hud.color) = (true, true)
        try stage.add("Coupe", model: "coupe", east: 0, north: 9, heading: 205)
        try stage.add("Taxi", model: "taxi", east: 30, north: 20, heading: 0)
        try expectByDay("portrait", stage)
    }
}
