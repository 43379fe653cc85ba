import Foundation
import Geometry
import Support
import Testing
import Tracks
import World

@testable import Alignment

/// A rider drives north from the origin at 10 m/s for 200 s, and a driver keeps 20 m ahead.
struct DriverEstimateTests {
    private struct Northbound: Trajectory {
        var lead = 0.0
        var east: @Sendable (Double) -> Double = { _ in 0 }
        let outline: [[Coordinate]] = []

        func whereabouts(at time: Instant) -> Whereabouts {
            let seconds = (time - SimulatedDrive.start).seconds
            var pose = VehicleState(
                coordinate: SimulatedDrive.origin.moved(by: Vector2(east(seconds), lead + 10 * seconds)))
            (pose.heading, pose.course, pose.speed, pose.odometer) = (.degrees(5), .degrees(5), 10, 10 * seconds)
            return .at(pose)
        }
    }

    private let frame = LocalFrame(origin: SimulatedDrive.origin)
    private let range = SimulatedDrive.start...SimulatedDrive.start + .seconds(200)
    private let track = LoggedCameraTrack(
        rider: Northbound(), attitude: Attitude(heading: .zero), method: .course, lens: SimulatedDrive().lens,
        size: SimulatedDrive.size
    )

    /// Gives the corrected driver at any second.
    private func corrected(_ driver: Northbound, by evidence: (Way) -> [any DriverEvidence]) throws -> (Double) throws
        -> (
            east: Double, north: Double, heading: Double
        )
    {
        let way = try #require(Way(of: track, during: range, in: frame))
        let fit = DriverEstimate(during: range, in: frame, seenBy: track, evidence: evidence(way)) {
            driver.whereabouts(at: $0).pose
        }
        return { [correction = fit.correction, frame] seconds in
            let time = SimulatedDrive.start + .seconds(seconds)
            let pose = correction.applied(to: try #require(driver.whereabouts(at: time).pose), at: time)
            return (
                frame.offset(to: pose.coordinate).x, frame.offset(to: pose.coordinate).y,
                pose.heading?.signed.degrees ?? .nan
            )
        }
    }

    @Test func theRidersLineIsFollowedAsFarAsItGoes() throws {
        let driver = try corrected(Northbound(lead: 50) { 4 + sin($0) }) { [RiderLine($0, isExact: true)] }
        #expect(try abs(driver(77.1).east) < 0.02)
        #expect(try abs(driver(77.1).north - 821) < 0.02)
        #expect(try abs(driver(77.1).heading) < 0.1)
        #expect(try abs(driver(199).east - 4 - sin(199)) < 0.01)
    }

    @Test func aCarOnAnotherRoadKeepsItsOwn() throws {
        #expect(
            try abs(corrected(Northbound(lead: 20) { _ in 60 }) { [RiderLine($0, isExact: true)] }(50).east - 60) < 0.01
        )
    }

    @Test func matchingTakesOutDriftAndLeavesARacingLine() throws {
        let driver = try corrected(Northbound(lead: 20) { 3 + $0 / 100 + 2 * sin($0 * .pi / 3) }) {
            [RiderLine($0, isExact: false)]
        }
        #expect(try abs(driver(97.5).east - 2) < 0.6)
        #expect(try abs(driver(100.5).east + 2) < 0.6)
    }

    @Test func aMarkPinsTheCarAndFadesOverAMinute() throws {
        // A car 20 m ahead, on ground 1.5 m down, by the pinhole's own formula.
        let lens = SimulatedDrive().lens
        let mark = (time: SimulatedDrive.start + .seconds(10), pixel: lens.centre + Vector2(0, lens.focal.y * 1.5 / 20))
        let driver = try corrected(Northbound(lead: 22) { _ in 3 }) { _ in
            [MarkedPlaces([mark], track: track, road: FlatRoad(cameraHeight: 1.5))]
        }
        #expect(try abs(driver(10).east) < 0.01)
        #expect(try abs(driver(10).north - 120) < 0.1)
        #expect(try abs(driver(70).east - 3 * (1 - exp(-1))) < 0.05)
    }

    @Test func aMarkWinsOverTheRidersLine() throws {
        let lens = SimulatedDrive().lens
        let mark = (
            time: SimulatedDrive.start + .seconds(10), pixel: lens.centre + Vector2(2, 1.5) * (lens.focal.y / 20)
        )
        let driver = try corrected(Northbound(lead: 20) { _ in -3 }) {
            [RiderLine($0, isExact: true), MarkedPlaces([mark], track: track, road: FlatRoad(cameraHeight: 1.5))]
        }
        #expect(try abs(driver(10).east - 2) < 0.02)
    }

    /// One reading of the move to the east, with a standard deviation of 0.1 m.
    private struct Reading: DriverEvidence {
        func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement] {
            [.linear(time: SimulatedDrive.start + .seconds(50), factors: Vector3(10, 0, 0), target: 0)]
        }
    }

    @Test(arguments: [0.0, 20, 50, 50.25, 110])
    func theCovarianceIsThatOfAGaussMarkovProcess(seconds: Double) throws {
        let estimate = DriverEstimate(during: range, in: frame, seenBy: track, evidence: [Reading()]) {
            Northbound().whereabouts(at: $0).pose
        }
        let covariance = try #require(estimate.correction.covariance(at: SimulatedDrive.start + .seconds(seconds)))
        // Two phones disagree with a variance of 8 m², and a normal variable is conditioned on one that correlates with it.
        let correlation = exp(-abs(seconds - 50) / 60)
        #expect(abs(covariance.x.x - (8 - 64 * correlation * correlation / 8.01)) < 1e-6)
        #expect(abs(covariance.y.y - 8) < 1e-6)
        #expect(abs(covariance.x.y) < 1e-9)
    }

    @Test(arguments: [true, false])
    func aLineHoldsThroughReversing(isExact: Bool) throws {
        // Both drive round a bend, stop, and back up along it. The driver is 2 s ahead, and its log is exact.
        let drive = SimulatedDrive(duration: 20, speed: { 6 * cos($0 * 0.25) }, course: { 40 * sin($0 * 0.25) })
        let logs = try drive.logs(.init(interval: 0.1, wander: 0))
        let (rider, span) = (logs.inputs.rider, SimulatedDrive.start...SimulatedDrive.start + .seconds(20))
        let track = LoggedCameraTrack(
            rider: rider, attitude: logs.guide.source, method: .course, lens: drive.lens, size: SimulatedDrive.size)
        let line = RiderLine(try #require(Way(of: track, during: span, in: frame)), isExact: isExact)
        let correction = DriverEstimate(during: span, in: frame, seenBy: track, evidence: [line]) {
            rider.whereabouts(at: $0 + .seconds(2)).pose
        }.correction
        for time in stride(from: 0.0, to: 17, by: 0.2).map({ SimulatedDrive.start + .seconds($0) }) {
            let logged = try #require(rider.whereabouts(at: time + .seconds(2)).pose)
            let drawn = correction.applied(to: logged, at: time)
            #expect(drawn.coordinate.distance(to: logged.coordinate) < 0.1)
            #expect(try abs((#require(drawn.heading) - #require(logged.heading)).signed.degrees) < 5)
        }
    }
}
