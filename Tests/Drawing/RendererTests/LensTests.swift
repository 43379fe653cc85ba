import Geometry
import Models
import Planning
import Support
import Testing
import World

/// The shader's lens against `Lens`, which GeometryTests holds to OpenCV.
struct LensTests {
    private static let barrel = Lens.Model.brown(k1: -0.3, k2: 0.08, p1: 0.004, p2: -0.003, k3: 0)
    private static let fisheye = Lens.Model.fisheye(k1: 0.05, k2: -0.01, k3: 0.002, k4: 0)

    @Test(arguments: [(barrel, 100.0, 4.5), (fisheye, 150, 6.0), (fisheye, 150, 0.0), (.pinhole, 100, 3)])
    func theCarBendsAsTheLensDoes(lens: Lens.Model, fov: Double, east: Double) throws {
        var stage = Stage(width: 640, height: 360, fov: fov, lens: lens)
        try stage.add("van", model: "van", east: east, north: east == 0 ? 2.4 : 7, heading: 90)
        try expectCarOnItsVertices(in: stage)
    }

    @Test(arguments: [(0.0, false), (4, false), (1.5, true)])
    func theCarStretchesAsThePictureDoes(east: Double, isTurned: Bool) throws {
        var stage = isTurned ? Stage(width: 360, height: 640) : Stage(width: 640, height: 360)
        let stretch = try #require(
            Stretch(
                across: [1.58, -8.167, 74.52, -451.5, 1551.29, -2735.54, 1923.16, -0.11],
                down: [1.02, -0.1, 0, -0.26, 0, 0.3],
                extent: Vector2(2.3, 2), isTurned: isTurned))
        let size = Vector2(Double(stage.camera.size.width), Double(stage.camera.size.height))
        stage.camera.lens = Lens(
            focal: Vector2(size.x / stretch.frame.x, size.y / stretch.frame.y), centre: stage.camera.lens.centre,
            model: Self.fisheye, stretch: stretch)
        try stage.add("van", model: "van", east: east, north: 6, heading: 90)
        try expectCarOnItsVertices(in: stage)
    }

    @Test(arguments: [0.0, 100, -150]) func aCarMayBeAnywhereInASphere(bearing: Double) throws {
        var stage = Stage(width: 720, height: 360, fov: 360, lens: .equirectangular)
        let place = Angle.degrees(bearing).direction * 7
        try stage.add("van", model: "van", east: place.x, north: place.y, heading: bearing + 90)
        try expectCarOnItsVertices(in: stage)
    }

    @Test func aCarOnTheSeamIsHalfAtEachEdge() throws {
        func columns(north: Double) throws -> [Double] {
            var stage = Stage(width: 720, height: 360, fov: 360, lens: .equirectangular)
            try stage.add("van", model: "van", east: 0, north: north, heading: north > 0 ? 90 : 270)
            return try stage.picture().pixels(over: 128).map(\.x)
        }
        let (ahead, behind) = (try columns(north: 7), try columns(north: -7))
        #expect(abs(Double(behind.count) / Double(ahead.count) - 1) < 0.02)
        #expect(abs(behind.count { $0 < 60 } - ahead.count { $0 >= 360 }) < ahead.count / 50)
        #expect(!behind.contains { (60...660).contains($0) })
    }

    private func expectCarOnItsVertices(in stage: Stage) throws {
        let (plan, mesh) = (stage.plan(), try #require(stage.models["van"]).mesh)
        let corners = mesh.vertices.compactMap { plan.camera.pixel(of: plan.cars[0].worldFromModel * $0.position) }
        let expected = try #require(Rect(around: corners))
        let drawn = try #require(Rect(around: stage.picture().pixels(over: 60)))
        for (a, b) in zip(expected.corners, drawn.corners) { #expect((a - b).length < 2.5, "\(expected) \(drawn)") }
    }

    /// With k1 = -0.3 the radius peaks at 46.5°, and is back at zero at 61°.
    @Test(arguments: [56.0, 61, 66, 89, 120, 180]) func aCarPastTheValidFieldNeverFoldsBack(bearing: Double) throws {
        var stage = Stage(fov: 70, lens: .brown(k1: -0.3, k2: 0, p1: 0, p2: 0, k3: 0))
        stage.scene.settings.light.shadow = 1
        let place = Angle.degrees(bearing).direction * 30
        try stage.add("car", east: place.x, north: place.y, heading: bearing, speed: 5) { $0.trail = 3 }
        #expect(try stage.picture().pixels(over: 0).isEmpty)
    }

    @Test(arguments: [Lens.Model.brown(k1: -0.3, k2: 0, p1: 0, p2: 0, k3: 0), .fisheye(k1: -0.3, k2: 0, k3: 0, k4: 0)])
    func aCarThatPassesLeavesByItsOwnSide(lens: Lens.Model) throws {
        var stage = Stage(fov: 70, lens: lens)
        stage.scene.settings.light.shadow = 1
        try stage.add("car", east: 3, north: 7, heading: 180, speed: 1)
        let lefts = try (0...10).map { try stage.picture(at: Double($0)).pixels(over: 0).map(\.x).min() ?? 320 }
        #expect(lefts == lefts.sorted(), "\(lefts)")
        #expect(lefts[0] > 160, "\(lefts)")
        #expect(lefts[0] < 250, "\(lefts)")
        #expect(lefts[10] == 320, "\(lefts)")
    }
}
