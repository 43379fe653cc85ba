import CSolver
import Foundation
import Geometry
import Support
import TestSupport
import Testing
import Tracks
import World

@testable import Alignment

struct CarMatchTests {
    private typealias Car = SimulatedStreet.Car

    /// A car that keeps about so many metres ahead of a camera that moves at 8 m/s.
    private func ahead(_ metres: Double, east: Double = 0, surge: Double = 3, rate: Double = 0.5) -> Car {
        Car { Vector2(east, metres + 8 * $0 + surge * sin(rate * $0)) }
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>)
    func aMovingCarIsFoundAmongParkedOnes(seed: UInt64) throws {
        let street = SimulatedStreet(drivers: [ahead(22)], strangers: SimulatedStreet.rows(until: 150))
        let outcome = street.run(seed: seed)[0]
        #expect(try #require(outcome.errors.median) < 1)
        #expect(outcome.sightings.object(at: .seconds(6)) != nil)
        #expect(outcome.sightings.candidates.isEmpty)
    }

    @Test func twoNearCarsAreNotSwapped() {
        let street = SimulatedStreet(drivers: [ahead(18, east: -1.7), ahead(21, east: 1.7, surge: 4, rate: 0.3)])
        for seed in 1...12 as ClosedRange<UInt64> {
            for outcome in street.run(seed: seed) { #expect(outcome.errors.median ?? 9 < 1.8, "seed \(seed)") }
        }
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>)
    func aDriverWhoseCarHasNoBoxIsNotMovedToAStranger(seed: UInt64) {
        var own = ahead(25)
        own.isDetected = false
        let others = SimulatedStreet.rows(until: 150) + [Car { Vector2(-3.2, 8 + 11 * $0) }]
        #expect(SimulatedStreet(drivers: [own], strangers: others).run(seed: seed)[0].moves.allSatisfy { $0 < 1e-6 })
    }

    @Test func oneCarThatFitsTwoDriversIsNotGivenToTheWrongOne() {
        var hidden = ahead(24)
        hidden.isDetected = false
        let street = SimulatedStreet(drivers: [ahead(20, east: 2), hidden])
        let outcomes = (1...60 as ClosedRange<UInt64>).map { street.run(seed: $0) }
        // Odds of 20 to 1 are wrong now and then.
        #expect(outcomes.count { !$0[1].sightings.seen.isEmpty } <= 3)
        #expect(outcomes.allSatisfy { $0.contains { !$0.sightings.seen.isEmpty || !$0.sightings.candidates.isEmpty } })
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>)
    func anExactLogIsNotMovedToAStrangerInTheNextLane(seed: UInt64) {
        var own = ahead(20)
        own.isDetected = false
        let street = SimulatedStreet(drivers: [own], strangers: [ahead(20, east: 4)], accuracy: 0.05)
        #expect(street.run(seed: seed)[0].moves.allSatisfy { $0 < 1e-6 })
    }

    @Test func aLorryIsPlacedByTheRoadAndNotByItsHeight() throws {
        let lens = Lens(focal: Vector2(900, 900), centre: Vector2(639.5, 359.5))
        let track = LoggedCameraTrack(
            rider: Standing(VehicleState(coordinate: SimulatedDrive.origin)), attitude: Attitude(heading: .zero),
            method: .picture, lens: lens, size: PixelSize(width: 1280, height: 720))
        let frame = try #require(
            DetectedFrame(
                videoTime: .zero, instant: SimulatedDrive.start, track: track,
                frame: LocalFrame(origin: SimulatedDrive.origin)))
        // It is 3.5 m high and 30 m away, where a metre is 30 pixels.
        let lorry = Detection(frame: 0, box: PixelBox(low: Vector2(600, 300), high: Vector2(675, 405)))
        let placed = PlacedBox.all([lorry], in: frame, road: FlatRoad(cameraHeight: 1.5)) { _ in false }
        #expect(abs(placed[0].distance - 30) < 2)
    }

    @Test func aDriverBehindTheCameraIsNotMovedToTheCarThatLeadsItsConvoy() {
        let street = SimulatedStreet(duration: 40, drivers: [ahead(-4, east: 3)], strangers: [ahead(10, east: 3)])
        for seed in 1...4 as ClosedRange<UInt64> { #expect(street.run(seed: seed)[0].moves.allSatisfy { $0 < 1e-6 }) }
    }

    @Test(arguments: 1...4 as ClosedRange<UInt64>)
    func aRowOfParkedCarsIsSettledByOneMark(seed: UInt64) throws {
        let row = [24.0, 29.2, 39.6, 44.8].map { Car.parked(4.5, $0) }
        var street = SimulatedStreet(duration: 7, cameraSpeed: 5, drivers: [.parked(4.5, 34.4)], strangers: row)
        let unsure = street.run(seed: seed)[0]
        // A log that happens to be close enough may settle it, but never for the wrong car.
        if unsure.sightings.seen.isEmpty {
            #expect(Set(unsure.sightings.candidates.map(\.object)).count > 1)
            #expect(unsure.moves.allSatisfy { $0 < 1e-6 })
        } else {
            #expect(try #require(unsure.errors.median) < 2)
        }
        street.markAt = 4
        let settled = street.run(seed: seed)[0]
        #expect(settled.sightings.candidates.isEmpty)
        #expect(try #require(settled.errors[6...10].max()) < 1.8)
    }

    @Test func aStandingCameraFindsACarThatComesAndPullsUp() throws {
        let taxi = Car { Vector2(-2.5, 9 + 50 * pow(max(1 - $0 / 10, 0), 2)) }
        var street = SimulatedStreet(duration: 14, cameraSpeed: 0, drivers: [taxi])
        street.strangers = [.parked(3, 12), .parked(3, 24), .parked(-7, 30)]
        (street.misalignment, street.method) = ((heading: 4, pitch: 1.5), .compass)
        for seed in 1...4 as ClosedRange<UInt64> {
            #expect(try #require(street.run(seed: seed)[0].errors.suffix(12).max()) < 1.2, "seed \(seed)")
        }
    }

    @Test func boxesThatTheEdgeCutsAreUsedAndTheSizeIsLearnt() throws {
        // From 4 s on, the van's right side is outside the picture.
        let van = Car(place: { Vector2(min(1.7 * $0, 7.6), 12 + 8 * $0) }, size: Vector3(5, 2, 2.1))
        let outcome = SimulatedStreet(duration: 14, drivers: [van]).run(seed: 1)[0]
        #expect(outcome.sightings.object(at: .seconds(13)) != nil)
        #expect(try #require(outcome.errors.suffix(12).max()) < 1)
        #expect(abs(try #require(outcome.sightings.size).z - 2.1) < 0.15)
    }

    @Test(arguments: [false, true])
    func theRealCarIsWithinTheErrorInNineteenFramesOfTwenty(hasBoxes: Bool) {
        var dice = SeededRandom(seed: 9)
        let outcomes = (1...(hasBoxes ? 60 : 800) as ClosedRange<UInt64>).map { seed in
            var car = ahead(Double.random(in: 12...40, using: &dice), east: dice.normal(2))
            car.size = Vector3(4.4 + dice.normal(0.35), 1.82 + dice.normal(0.07), 1.45 + abs(dice.normal(0.2)))
            return SimulatedStreet(duration: hasBoxes ? 8 : 0.5, drivers: [car], hasBoxes: hasBoxes).run(seed: seed)[0]
        }
        let frames = outcomes.flatMap { zip($0.errors, $0.radii) }
        let share = Double(frames.count { $0 <= $1 }) / Double(frames.count)
        #expect((0.9...0.99).contains(share))
        #expect(frames.map(\.1).median ?? 0 < (hasBoxes ? 2.5 : 8))
    }

    @Test func theRingAndTheCameraSolveAssumeTheSamePhone() { #expect(PositionError.ofPhone == PhoneWander) }
}
