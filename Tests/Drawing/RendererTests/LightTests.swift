import Geometry
import Planning
import Settings
import Support
import TestSupport
import Testing

struct LightTests {
    @Test func theSunAgreesWithPyEphem() throws {
        var random = SeededRandom(seed: 6)
        let cases = (0..<200).map { _ in
            [0...2.5e9, -89...89, -180...180].map { Double.random(in: $0, using: &random) }
        }
        let script = """
            import ephem, sys
            for line in sys.stdin:
                seconds, latitude, longitude = line.split()
                place = ephem.Observer()
                place.lat, place.lon, place.pressure = latitude, longitude, 0
                place.date = ephem.Date("1970/1/1") + float(seconds) / 86400
                sun = ephem.Sun(place)
                print(float(sun.az), float(sun.alt))
            """
        let input = cases.map { $0.map { $0.fixed(6) }.joined(separator: " ") + "\n" }.joined()
        let answers = try run([Repository.python, "-c", script], input: input).output.split(separator: "\n")
        try #require(answers.count == cases.count)
        let errors = try zip(cases, answers).map { given, answer in
            let angles = answer.split(separator: " ").compactMap { Double($0) }.map(Angle.radians)
            let expected = Vector3(angles[0].direction * angles[1].cosine, angles[1].sine)
            let place = try #require(Coordinate(latitude: given[1], longitude: given[2]))
            return Angle.radians((Sun.direction(at: Instant(unixSeconds: given[0]), from: place) - expected).length)
        }
        #expect(try #require(errors.max()).degrees < 0.02)
    }

    /// In Lisbon in June the sun is in the east at 08:30 UTC, and in the west at 17:00.
    @Test(arguments: [(8.5, -1), (17, 1)]) func theShadowFallsAwayFromTheSun(hour: Double, side: Int) throws {
        var stage = Stage()
        stage.scene.clock.start = Stage.start + .seconds((hour - 15) * 3600)
        try stage.add("car", east: 0, north: 9, heading: 0)
        let bare = try stage.picture()
        stage.scene.settings.light.shadow = 0.5
        let shaded = try stage.picture()
        let shadow = shaded.pixels(over: 30).filter { bare[$0][3] == 0 }
        try #require(shadow.count > 50)
        // Nearly black with alpha, so that it darkens whatever an overlay is laid on.
        #expect(shadow.allSatisfy { shaded[$0].prefix(3).allSatisfy { $0 < 16 } })
        let lean = shadow.reduce(0) { $0 + $1.x - 159.5 } / Double(shadow.count)
        #expect(lean * Double(side) > 20, "\(lean)")
    }
}
