import Foundation
import Geometry
import Support
import TestSupport
import Testing

/// `Lens` against OpenCV's own projection.
struct ProjectionTests {
    private static let lenses: [(name: String, coefficients: [Double], model: Lens.Model)] = [
        ("brown", [0, 0, 0, 0, 0], .pinhole),
        (
            "brown", [-0.28, 0.09, 0.0012, -0.0008, -0.012],
            .brown(k1: -0.28, k2: 0.09, p1: 0.0012, p2: -0.0008, k3: -0.012)
        ),
        ("brown", [0.12, -0.03, -0.004, 0.003, 0.02], .brown(k1: 0.12, k2: -0.03, p1: -0.004, p2: 0.003, k3: 0.02)),
        ("fisheye", [0.05, 0.06, -0.05, 0.011], .fisheye(k1: 0.05, k2: 0.06, k3: -0.05, k4: 0.011)),
    ]

    @Test(arguments: lenses.indices)
    func agreesToAHundredthOfAPixel(index: Int) throws {
        let (name, coefficients, model) = Self.lenses[index]
        let lens = Lens(focal: Vector2(1100, 1090), centre: Vector2(955.3, 544.1), model: model)
        var random = SeededRandom(seed: 11)
        let points =
            [Vector3.unitZ]
            + (0..<300).map { _ in
                let off = Angle.degrees(.random(in: 0...(name == "fisheye" ? 85 : 50), using: &random))
                let around = Angle.degrees(.random(in: 0...360, using: &random))
                return Vector3(around.direction * off.sine, off.cosine) * .random(in: 1...500, using: &random)
            }
        let rows = [[1100, 1090, 955.3, 544.1], coefficients] + points.map { [$0.x, $0.y, $0.z] }
        let outcome = try run(
            [Repository.python, Repository.path("Tests/Fixtures/opencv_oracle.py"), "project", name],
            input: rows.map { $0.map { "\($0)" }.joined(separator: " ") }.joined(separator: "\n"))
        let expected = outcome.output.split(separator: "\n").map { $0.split(separator: " ").compactMap { Double($0) } }
        try #require(expected.count == points.count)
        for (point, numbers) in zip(points, expected) {
            let pixel = Vector2(numbers[0], numbers[1])
            #expect((try #require(lens.project(point)) - pixel).length < 0.01)
            #expect((lens.ray(through: pixel) - point.normalized).length * 1100 < 0.01)
        }
    }

    @Test(arguments: lenses.indices)
    func nothingFoldsBackIntoView(index: Int) {
        let lens = Lens(focal: Vector2(1000, 1000), centre: .zero, model: Self.lenses[index].model)
        for around in stride(from: 0.0, to: 360, by: 45).map(Angle.degrees) {
            let radii = stride(from: 0.0, through: 180, by: 0.5).map(Angle.degrees)
                .compactMap { lens.project(Vector3(around.direction * $0.sine, $0.cosine))?.length }
            #expect(radii.count > 100)
            #expect(radii.count < 361)
            #expect(zip(radii, radii.dropFirst()).allSatisfy { $0 < $1 })
        }
    }
}
