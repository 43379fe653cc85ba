import Geometry
import TestSupport
import Testing

struct AttitudeTests {
    private func isNear(_ a: Vector3, _ b: Vector3) -> Bool { (a - b).length < 1e-9 }

    @Test func headingRunsClockwiseFromNorth() {
        #expect(isNear(Attitude(heading: .zero).worldFromBody * .unitX, Vector3(0, 1, 0)))
        #expect(isNear(Attitude(heading: .degrees(90)).worldFromBody * .unitX, Vector3(1, 0, 0)))
    }

    @Test func pitchRaisesTheNoseAndRollLowersTheRightSide() {
        let half = 0.75.squareRoot()
        #expect(
            isNear(Attitude(heading: .degrees(90), pitch: .degrees(30)).worldFromBody * .unitX, Vector3(half, 0, 0.5)))
        #expect(isNear(Attitude(heading: .zero, roll: .degrees(30)).worldFromBody * .unitY, Vector3(half, 0, -0.5)))
    }

    @Test func anglesSurviveTheTripThroughARotation() {
        var random = SeededRandom(seed: 3)
        func angle(_ range: ClosedRange<Double>) -> Angle { .degrees(.random(in: range, using: &random)) }
        for _ in 0..<200 {
            let given = Attitude(heading: angle(0...360), pitch: angle(-89...89), roll: angle(-180...180))
            let back = Attitude(worldFromBody: given.worldFromBody)
            let errors = [back.heading - given.heading, back.pitch - given.pitch, back.roll - given.roll]
            #expect(errors.allSatisfy { $0.signed.magnitude < .degrees(1e-7) })
        }
    }

    @Test(arguments: [90.0, -90])
    func straightUpOrDownKeepsTheRotation(pitch: Double) {
        let rotation = Attitude(heading: .degrees(70), pitch: .degrees(pitch), roll: .degrees(20)).worldFromBody
        #expect((Attitude(worldFromBody: rotation).worldFromBody.inverse * rotation).angle < .degrees(1e-4))
    }

    @Test func anglesAndRotationsMixTheShortWayRound() {
        let (from, to) = (Angle.degrees(350), Angle.degrees(30))
        #expect(abs(from.mixed(with: to, 0.5).positive.degrees - 10) < 1e-9)
        let middle = Attitude(heading: from).worldFromBody.mixed(with: Attitude(heading: to).worldFromBody, 0.5)
        #expect(abs(Attitude(worldFromBody: middle).heading.degrees - 10) < 1e-9)
    }

    @Test func transformsApplyFromTheRight() {
        let quarter = Rotation(.degrees(90), about: .unitZ)
        let whole: Transform = .translate(Vector3(10, 0, 0)) * .rotate(quarter) * .scale(2)
        #expect(isNear(whole * Vector3(1, 0, 0), Vector3(10, 2, 0)))
    }
}
