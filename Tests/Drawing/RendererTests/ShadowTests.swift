import Foundation
import Geometry
import Planning
import Support
import Testing

/// A van, 5 m long and 1.98 m high, stands side-on 9 m away. The sun is 45° high behind it.
struct ShadowTests {
    private var stage = Stage(width: 640, height: 360)
    private var lighting = Lighting(
        sun: Vector3(0, 1, 1), sunlight: Vector3(1.2, 1, 0.7), sky: Vector3(0.1, 0.15, 0.25))

    init() throws { try stage.add("van", model: "van", east: 0, north: 9, heading: 90) }

    /// The share of its level that the road keeps at each place, in red, green and blue.
    private func kept(at places: [(east: Double, north: Double)], strength: Double = 1) throws -> [[Double]] {
        let (bare, shaded) = (
            lighting.footage(stage.scene.size), try stage.picture(in: lighting) { $0.cars[0].shadowStrength = strength }
        )
        return places.map { stage.pixel(east: $0.east, north: $0.north, height: 0) }.map { pixel in
            (0..<3).map { Double(shaded[pixel][$0]) / Double(bare[pixel][$0]) }
        }
    }

    @Test func itHasTheCarsOwnShape() throws {
        // The roof's shadow reaches 1.9 m beyond the van's side, and the bonnet's only 1.1 m.
        let levels = try kept(at: [(-1, 6.5), (-1, 6.1), (2, 7.4), (2, 6.7), (-2.8, 7)]).map { $0[1] }
        #expect(levels.map { $0 < 0.6 } == [true, false, true, false, false], "\(levels)")
    }

    @Test func itIsAsDarkAndAsBlueAsTheSkyAloneLeavesTheRoad() throws {
        let sky = lighting.surroundings.ambient(facing: .unitZ)
        let expected = [(sky.x, 1.2), (sky.y, 1), (sky.z, 0.7)].map { pow($0 / ($0 + $1 * 0.7071), 1 / 2.2) }
        #expect(try zip(kept(at: [(-1, 6.45)])[0], expected).allSatisfy { abs($0 - $1) < 0.03 })
        #expect(try zip(kept(at: [(-1, 6.45)], strength: 2)[0], expected).allSatisfy { abs($0 - $1 * $1) < 0.03 })
    }

    @Test mutating func aHazySunSoftensItsEdge() throws {
        let across = stride(from: 5.5, to: 7, by: 0.05).map { (east: -1.0, north: $0) }
        let hard = try kept(at: across).count { (0.55..<0.95).contains($0[1]) }
        lighting.light.sunRadius = .degrees(10)
        #expect(hard <= 3)
        #expect(try kept(at: across).count { (0.55..<0.95).contains($0[1]) } > 9)
    }

    @Test mutating func realShadeIsNotDarkenedTwiceAndDarkensTheCar() throws {
        let roof = [-1.5, 0.6].map { stage.pixel(east: $0, north: 8.05, height: 0.85) }
        // The road west of the van's middle is in real shade.
        (lighting.surroundings.sunMap.centre, lighting.surroundings.sunMap.side) = (Vector2(0, 9), 1)
        (lighting.surroundings.sunMap.count, lighting.surroundings.sunMap.cells) = (2, [0, 255, 0, 255])
        let levels = try kept(at: [(-1, 6.45), (0.45, 6.55)]).map { $0[1] }
        #expect(levels[0] > 0.96 && levels[1] < 0.6, "\(levels)")

        lighting.light.sun = Vector3(0, -1, 1).normalized
        let picture = try stage.picture(in: lighting)
        #expect(Double(picture[roof[0]][1]) < 0.6 * Double(picture[roof[1]][1]))
    }

    @Test mutating func underCloudItIsDarkestAtTheTyres() throws {
        lighting = .cloudy
        let levels = try kept(at: [(-1.25, 8.2), (0, 8.05), (0, 7.6), (0, 6)]).map { $0[1] }
        #expect(levels == levels.sorted() && levels[0] < 0.5 && levels[3] == 1, "\(levels)")
    }
}
