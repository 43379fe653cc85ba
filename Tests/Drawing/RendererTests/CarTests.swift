import Geometry
import Models
import Planning
import Renderer
import Settings
import Support
import TestSupport
import Testing
import World

struct CarTests {
    @Test(arguments: [1.0, 3]) func standsOnTheGroundAtItsSize(scale: Double) throws {
        var stage = Stage(width: 400, height: 200, fov: 2)
        stage.scene.road = FlatRoad(cameraHeight: 0)
        let rule = \Stage.scene.settings.scale
        (stage[keyPath: rule].rule, stage[keyPath: rule].min, stage[keyPath: rule].max) = (.distance, scale, scale)
        try stage.add("car", east: 0, north: 600, heading: 90)
        let drawn = try #require(Rect(around: stage.picture().pixels(over: 127)))
        // 200 pixels are 600 tan 1° metres.
        let (pixelsAMetre, shape) = (19.097 * scale, stage.scene.drivers[0].shape)
        #expect(abs(drawn.width + 1 - shape.length * pixelsAMetre) < 1.5)
        #expect(abs(drawn.height + 1 - shape.height * pixelsAMetre) < 1.5)
        #expect(abs(drawn.bottom - 99) <= 1)
        #expect(abs(drawn.centre.x - 199.5) <= 1)
    }

    @Test func edgesAreSoft() throws {
        var stage = Stage()
        try stage.add("car", east: 0, north: 12, heading: 130)
        let picture = try stage.picture()
        let rim = picture.pixels(over: 20).count - picture.pixels(over: 235).count
        #expect(rim > Int(try #require(Rect(around: picture.pixels(over: 20))).width))
    }

    @Test(.enabled(if: Stage.drawsInSoftware)) func theBestQualityIsNearerToAMuchLargerPictureShrunk() throws {
        var stage = Stage(width: 640, height: 360)
        try stage.add("car", model: "taxi", east: 0, north: 5, heading: 140)
        let large = try stage.withRenderer {
            try $0.picture(of: stage.scene.plan(at: .zero, size: PixelSize(width: 2560, height: 1440)))
        }
        let (scratch, raw) = (Scratch(), ["-f", "rawvideo", "-pix_fmt", "rgba"])
        defer { withExtendedLifetime(scratch) {} }
        let input = ["-s", "2560x1440", "-i", try scratch.write("large", bytes: large.bytes)]
        let shrunk = try run(["ffmpeg"] + raw + input + ["-s", "640x360", "-sws_flags", "area"] + raw + ["-"]).bytes
        let truth = RGBAImage(size: stage.scene.size, bytes: shrunk)
        let fast = try stage.picture().differences(from: truth, over: 24).count
        stage.scene.settings.light.quality = .best
        #expect(try stage.picture().differences(from: truth, over: 24).count < fast / 2)
    }

    @Test(arguments: [12.0, 24, 50]) func aSimplifiedCarKeepsItsOutline(distance: Double) throws {
        var stage = Stage()
        try stage.add("car", model: "taxi", east: 0, north: distance, heading: 140)
        let mesh = try #require(stage.models["car"]).mesh
        #expect(mesh.simplified(forPixels: 64).indices.count < mesh.indices.count / 2)
        let simple = try stage.picture()
        stage.scene.settings.light.quality = .best
        let fine = try stage.picture()
        try #require(!fine.pixels(over: 250).isEmpty)
        #expect(fine.pixels(over: 250).allSatisfy { simple[$0][3] > 127 })
        #expect(simple.pixels(over: 127).allSatisfy { fine[$0][3] > 0 })
    }

    @Test(arguments: ["sedan", "taxi", "van", "coupe", "gt"]) func onlyTheBackShowsRedLamps(model: String) throws {
        func redPixels(heading: Double) throws -> Int {
            var stage = Stage()
            try stage.add("car", model: model, east: 0, north: 8, heading: heading) { $0.color = Color("blue") }
            let picture = try stage.picture()
            return picture.pixels(over: 250).map { picture[$0] }.count {
                $0[0] > 70 && $0[0] > 2 * $0[1] + 10 && $0[0] > $0[2] * 2 && abs($0[1] - $0[2]) < 15
            }
        }
        #expect(try redPixels(heading: 0) > 30)
        #expect(try redPixels(heading: 180) == 0)
    }

    @Test func colourRepaintsTheBodyAlone() throws {
        var stage = Stage()
        try stage.add("car", east: 0, north: 7, heading: 90) { $0.color = Color("red") }
        let red = try stage.picture()
        stage.scene.drivers[0].settings.color = Color("green")
        let green = try stage.picture()

        let door = stage.pixel(east: 0.3, north: 6.1, height: 0.6)
        #expect(red[door][0] > 2 * red[door][1])
        #expect(green[door][1] > 2 * green[door][0])
        let window = stage.pixel(east: 0.15, north: 6.3, height: 1.15)
        #expect(red[window] == green[window])
        #expect(red[window][3] > 100)
        let hub = try hubPixel(stage)
        #expect(red[hub] == green[hub])
        #expect(red[hub][3] == 255)
    }

    /// Of a wheel on the right side.
    private func hubPixel(_ stage: Stage) throws -> Vector2 {
        let wheel = try #require(stage.models["car"]?.mesh.parts.compactMap(\.style.wheel).first { $0.hub.y > 0 })
        let plan = stage.plan()
        return try #require(plan.camera.pixel(of: plan.cars[0].worldFromModel * wheel.hub))
    }

    @Test func wheelsTurnWithTheDistanceDriven() throws {
        var stage = Stage()
        try stage.add("car", east: 0, north: 6, heading: 90, speed: 3)
        #expect(abs(stage.plan(at: 0.5).cars[0].rolled - 1.5) < 1e-9)

        let radius = try #require(stage.models["car"]?.mesh.parts.compactMap(\.style.wheel).first).radius
        func picture(rolled: Double) throws -> RGBAImage {
            var plan = stage.plan()
            plan.cars[0].rolled = rolled
            return try stage.withRenderer { try $0.picture(of: plan) }
        }
        let still = try picture(rolled: 0)
        #expect(try still.differences(from: picture(rolled: 2 * .pi * radius)).count < 5)
        let moved = try still.differences(from: picture(rolled: 0.5 * radius))
        let axle = try hubPixel(stage).y
        #expect(moved.count > 100)
        #expect(moved.allSatisfy { abs($0.y - axle) < 24 })
    }

    @Test func aGhostShowsOnlyItsOuterSkin() throws {
        var stage = Stage()
        try stage.add("car", east: 0, north: 8, heading: 60)
        let solid = try stage.picture()
        stage.scene.drivers[0].settings.opacity = 0.4
        let ghost = try stage.picture()
        // A second layer, such as a far wheel, would make it 0.64 opaque.
        let inside = solid.pixels(over: 254)
        let right = inside.count { abs(ghost[$0][3] - 102) <= 2 }
        #expect(inside.count > 2000)
        #expect(Double(right) > 0.99 * Double(inside.count))
        #expect(ghost.pixels(over: 110).count < 10)
    }

    @Test(arguments: [false, true]) func theNearerCarHidesTheFarther(isNearFirst: Bool) throws {
        var stage = Stage()
        try stage.add("near", east: 0, north: 10, heading: 90) { $0.color = Color("red") }
        try stage.add("far", model: "van", east: 0, north: 12.5, heading: 90) { $0.color = Color("blue") }
        if !isNearFirst { stage.scene.drivers.reverse() }
        let picture = try stage.picture()
        let door = picture[stage.pixel(east: 0.3, north: 9.1, height: 0.6)]
        let above = picture[stage.pixel(east: -1.5, north: 11.65, height: 1.85)]
        #expect(door[0] > 2 * door[2])
        #expect(above[2] > above[0] + 50)
    }

    /// From wholly behind the van to clear of it.
    @Test(arguments: stride(from: 0.0, through: 12, by: 1.5).map { $0 })
    func whatShowsOfAFarCarIsDrawn(east: Double) throws {
        var stage = Stage()
        try stage.add("near", model: "van", east: 0, north: 9, heading: 90) { $0.color = Color("red") }
        let near = try stage.picture()
        try stage.add("far", east: east, north: 30, heading: 0) { $0.color = Color("blue") }
        let both = try stage.picture()
        stage.scene.drivers.removeFirst()
        let far = try stage.picture().pixels(over: 250)
        let showing = far.filter { near[$0][3] == 0 }
        #expect(showing.allSatisfy { both[$0][3] > 127 })
        if east == 0 {
            #expect(showing.isEmpty)
            // It shows through the van's windows, and nowhere else.
            #expect(!both.differences(from: near).isEmpty)
            #expect(both.differences(from: near).count { near[$0][3] == 255 } < 5)
        }
        if east == 12 { #expect(showing.count > 50) }
    }

    @Test(arguments: [3.0, 6, 7.5, 9]) func whatShowsOfAFarShadowIsDrawn(east: Double) throws {
        var stage = Stage(width: 640, height: 360)
        stage.scene.settings.light.shadow = 0.8
        try stage.add("near", model: "van", east: 0, north: 9, heading: 90)
        let near = try stage.picture()
        try stage.add("far", east: east, north: 20, heading: 0)
        let both = try stage.picture()
        stage.scene.drivers.removeFirst()
        let far = try stage.picture()
        let shadow = far.pixels(over: 90).filter { far[$0][3] < 200 && far[$0][0] == 0 && near[$0][3] == 0 }
        #expect(shadow.isEmpty == (east == 3))
        #expect(shadow.allSatisfy { both[$0][3] > 40 })
    }

    @Test func aFarCarShowsThroughAGhost() throws {
        var stage = Stage()
        try stage.add("far", east: 0, north: 30, heading: 0)
        let far = try stage.picture().pixels(over: 254)
        try stage.add("near", model: "van", east: 0, north: 9, heading: 90) { $0.opacity = 0.4 }
        let both = try stage.picture()
        #expect(far.count > 50)
        #expect(far.allSatisfy { both[$0][3] > 200 })
    }

    @Test func theMaskHidesCarsAndShadowsButNotArrows() throws {
        var stage = Stage()
        stage.showEverything()
        stage.scene.settings.hud.isShown = false
        try stage.add("car", east: 0, north: 8, heading: 90)
        let whole = try stage.picture()
        func masked(fromRow first: Int) throws -> RGBAImage {
            let mask = RGBAImage(size: PixelSize(width: 160, height: 90)) {
                $1 < first ? [0, 0, 0, 255] : [255, 255, 255, 255]
            }
            let plan = stage.scene.plan(at: .zero, observations: FrameObservations(mask: mask))
            return try stage.withRenderer { try $0.picture(of: plan) }
        }
        let half = try masked(fromRow: 60)
        #expect(whole.pixels(over: 0).contains { $0.y > 130 })
        #expect(half.pixels(over: 0).allSatisfy { $0.y <= 120 })
        #expect(whole.differences(from: half).allSatisfy { $0.y >= 119 })
        let (rest, arrow) = (try masked(fromRow: 0).pixels(over: 0), stage.plan().pointers[0])
        #expect(!rest.isEmpty)
        #expect(rest.allSatisfy { ($0 - arrow.tip).length < 1.5 * arrow.length })
    }

    @Test func aTrailLiesOnTheGroundWhereTheCarWas() throws {
        var stage = Stage()
        try stage.add("car", east: 6, north: 15, heading: 90, speed: 5) { $0.trail = 2 }
        let picture = try stage.picture()
        func alpha(east: Double, north: Double = 15) throws -> Int {
            picture[stage.pixel(east: east, north: north, height: 0)][3]
        }
        #expect(try alpha(east: 2) > alpha(east: -2))
        #expect(try alpha(east: -2) > 0)
        #expect(try alpha(east: -4.5) == 0)
        #expect(try alpha(east: 2, north: 13) == 0)
    }
}
