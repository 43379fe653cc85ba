import Geometry
import Models
import Planning
import Support
import Testing

/// The shader's lens against `Lens`, which GeometryTests holds to OpenCV.
struct LensTests {
    private static let barrel = Lens.Model.brown(k1: -0.3, k2: 0.08, p1: 0.004, p2: -0.003, k3: 0)
    private static let fisheye = Lens.Model.fisheye(k1: 0.05, k2: -0.01, k3: 0.002, k4: 0)

    @Test(arguments: [(barrel, 100.0, 4.5), (fisheye, 150, 6.0), (fisheye, 150, 0.0), (.pinhole, 100, 3)])
    func theCarBendsAsTheLensDoes(lens: Lens.Model, fov: Double, east: Double) throws {
        var stage = Stage(width: 640, height: 360, fov: fov, lens: lens)
        try stage.add("van", model: "van", east: east, north: east == 0 ? 2.4 : 7, heading: 90)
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
