import Geometry
import Testing

struct LensTests {
    static let models: [Lens.Model] = [
        .pinhole, .brown(k1: -0.28, k2: 0.08, p1: 0.001, p2: -0.002, k3: 0),
        .fisheye(k1: 0.05, k2: 0.02, k3: -0.01, k4: 0),
    ]

    @Test(arguments: models)
    func aPixelsRayLandsOnIt(model: Lens.Model) throws {
        let lens = Lens(fieldOfView: .degrees(80), width: 1920, height: 1080, model: model)
        for pixel in [Vector2(0, 0), Vector2(959.5, 539.5), Vector2(1919, 300), Vector2(700, 1079)] {
            #expect((try #require(lens.project(lens.ray(through: pixel))) - pixel).length < 0.01)
        }
    }

    @Test func aRightAngleSpansTwoFocalLengths() {
        let lens = Lens(fieldOfView: .degrees(90), width: 1000, height: 500)
        #expect(abs(lens.focal.x - 500) < 1e-9)
        #expect(lens.centre == Vector2(499.5, 249.5))
        #expect(lens.scaled(x: 0.5, y: 0.5).centre == Vector2(249.5, 124.5))
    }

    /// r(1 - 0.3 r²) peaks at r = 1.054, which is 46.5° off the axis, and is back at the centre at 61.3°.
    @Test func aPointPastTheValidFieldNeverFoldsBack() {
        let lens = Lens(focal: Vector2(500, 500), centre: .zero, model: .brown(k1: -0.3, k2: 0, p1: 0, p2: 0, k3: 0))
        func ray(_ degrees: Double) -> Vector3 {
            Vector3(Angle.degrees(degrees).sine, 0, Angle.degrees(degrees).cosine)
        }
        #expect(lens.project(ray(45.5)) != nil)
        #expect(stride(from: 47.0, to: 180, by: 1).allSatisfy { lens.project(ray($0)) == nil })
    }

    @Test(arguments: models)
    func nothingStraightBehindOrAtTheCameraIsSeen(model: Lens.Model) {
        let lens = Lens(fieldOfView: .degrees(80), width: 100, height: 100, model: model)
        #expect(lens.project(Vector3(0, 0, -1)) == nil)
        #expect(lens.project(.zero) == nil)
    }
}
