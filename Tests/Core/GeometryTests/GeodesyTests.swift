import Geometry
import Support
import TestSupport
import Testing

struct GeodesyTests {
    private struct Case {
        let start: Coordinate
        let end: Coordinate
        let bearing: Double
        let distance: Double
    }

    /// Lines of up to 10 km from anywhere, the poles' surroundings and the date line included, solved by GeodSolve.
    private func cases() throws -> [Case] {
        var random = SeededRandom(seed: 2)
        let special = [(89.999, 10.0), (-89.99, -170), (0, 179.9999), (64, -179.9999), (0, 0), (-45, 180)]
        let starts =
            special.flatMap { Array(repeating: $0, count: 20) }
            + (0..<600).map { _ in (.random(in: -90...90, using: &random), .random(in: -180...180, using: &random)) }
        let lines = starts.map {
            [
                $0, $1, .random(in: 0..<360, using: &random),
                Bool.random(using: &random) ? 10_000 : .random(in: 1...10_000, using: &random),
            ]
        }
        let input = lines.map { $0.map { $0.fixed(14) }.joined(separator: " ") + "\n" }.joined()
        let answers = try run(["GeodSolve", "-p", "9"], input: input).output.split(separator: "\n")
        try #require(answers.count == lines.count)
        return try zip(lines, answers).map { line, answer in
            let numbers = answer.split(separator: " ").compactMap { Double($0) }
            return Case(
                start: try #require(Coordinate(latitude: line[0], longitude: line[1])),
                end: try #require(Coordinate(latitude: numbers[0], longitude: numbers[1])), bearing: line[2],
                distance: line[3])
        }
    }

    @Test func distanceAndBearingAgreeWithGeodSolve() throws {
        for line in try cases() {
            let offset = line.start.offset(to: line.end)
            #expect(abs(offset.length - line.distance) < 0.001)
            #expect((Angle.bearing(of: offset) - .degrees(line.bearing)).signed.magnitude < .degrees(0.0001))
        }
    }

    @Test func aMoveEndsWhereGeodSolveSays() throws {
        for line in try cases() {
            let moved = line.start.moved(by: Angle.degrees(line.bearing).direction * line.distance)
            #expect((moved.earthCentred - line.end.earthCentred).length < 0.001)
        }
    }

    @Test func theSamePlaceAndItsAntipodeGiveNumbers() throws {
        let here = try #require(Coordinate(latitude: 0, longitude: 0))
        #expect(here.offset(to: here) == .zero)
        #expect(here.offset(to: try #require(Coordinate(latitude: 0, longitude: 180))).length.isFinite)
    }

    @Test(arguments: [(91.0, 0.0), (0, -181), (.nan, 0), (0, .infinity)])
    func refusesWhatIsNoPlace(latitude: Double, longitude: Double) {
        #expect(Coordinate(latitude: latitude, longitude: longitude) == nil)
    }
}
