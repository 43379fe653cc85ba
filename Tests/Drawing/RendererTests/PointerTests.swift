import Geometry
import Planning
import Renderer
import Settings
import Support
import Testing

struct PointerTests {
    @Test func theArrowFacesTheCameraFromAnySide() throws {
        let pictures = try stride(from: 0.0, to: 360, by: 45).map { bearing in
            var stage = Stage(width: 640, height: 360)
            (stage.scene.settings.arrow.isShown, stage.scene.settings.arrow.hasRing) = (true, false)
            stage.camera.attitude = Attitude(heading: .degrees(bearing))
            let place = Angle.degrees(bearing).direction * 9
            try stage.add("car", east: place.x, north: place.y, heading: 10) { $0.opacity = 0 }
            return try stage.picture()
        }
        #expect(pictures.allSatisfy { $0.differences(from: pictures[0]).isEmpty })
        // It stands upright over the car, and ends in a point.
        let pixels = pictures[0].pixels(over: 127)
        let extent = try #require(Rect(around: pixels))
        #expect(abs(extent.centre.x - 319.5) < 1)
        #expect(extent.bottom < 180)
        #expect(extent.width > 0.7 * extent.height)
        #expect(pixels.count { $0.y == extent.bottom } < Int(extent.width / 3))
    }

    @Test func theArrowNeverGetsTooSmallToFind() throws {
        var stage = Stage(width: 1920, height: 1080)
        stage.showEverything()
        try stage.add("car", east: 0, north: 9000, heading: 0)
        let arrow = try #require(stage.plan().pointers.first)
        #expect(arrow.kind == .arrow)
        #expect(arrow.length > 30)
    }

    @Test(arguments: [(60.0, 1.0, 0.0), (300, -1, 0), (180, 0, 1), (135, 0.7, 0.7)])
    func aCarOutOfViewGetsAMarkerAtTheEdge(bearing: Double, right: Double, down: Double) throws {
        var stage = Stage(width: 1920, height: 1080)
        stage.showEverything()
        let place = Angle.degrees(bearing).direction * 50
        try stage.add("car", east: place.x, north: place.y, heading: 0)
        let marker = try #require(stage.plan().pointers.first)
        #expect(marker.kind == .marker)
        #expect((marker.direction - Vector2(right, down)).length < 0.05)
        let picture = Rect(stage.scene.size)
        #expect(picture.contains(marker.tip))
        #expect(!picture.inset(by: 30).contains(marker.tip))

        stage.scene.settings.hud.isShown = false
        #expect(stage.plan().pointers.isEmpty)
    }

    @Test(arguments: [(1920, 1080), (1080, 1920)]) func aMarkerGoesRoundTheMap(width: Int, height: Int) throws {
        var stage = Stage(width: width, height: height)
        stage.showEverything()
        (stage.scene.settings.hud.map, stage.scene.settings.hud.status) = (true, false)
        try stage.add("car", east: 0, north: 50, heading: 0)
        let tips = stride(from: 60.0, to: 300, by: 0.25).flatMap { heading in
            stage.camera.attitude = Attitude(heading: .degrees(heading))
            return stage.plan().pointers.map(\.tip)
        }
        #expect(tips.count == 960)
        let map = try #require(stage.scene.layout(at: .zero).frames[.map])
        #expect(!tips.contains(where: map.contains))
        #expect(zip(tips, tips.dropFirst()).allSatisfy { ($0 - $1).length < 40 })
    }
}
