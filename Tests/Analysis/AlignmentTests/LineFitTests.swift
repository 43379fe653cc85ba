import Foundation
import Geometry
import Support
import Testing
import Tracks
import World

@testable import Alignment

/// A rider drives north from the origin at 10 m/s for 200 s, and a driver keeps 20 m ahead.
struct LineFitTests {
    private struct Northbound: Trajectory {
        var lead = 0.0
        var east: @Sendable (Double) -> Double = { _ in 0 }
        let outline: [[Coordinate]] = []

        func whereabouts(at time: Instant) -> Whereabouts {
            let seconds = (time - Outing.start).seconds
            var pose = VehicleState(coordinate: Outing.origin.moved(by: Vector2(east(seconds), lead + 10 * seconds)))
            (pose.heading, pose.course, pose.speed, pose.odometer) = (.degrees(5), .degrees(5), 10, 10 * seconds)
            return .at(pose)
        }
    }

    private let frame = LocalFrame(origin: Outing.origin)
    private let range = Outing.start...Outing.start + .seconds(200)
    private let track = LoggedCameraTrack(
        rider: Northbound(), attitude: Attitude(heading: .zero), method: .course, lens: Outing().lens, size: Outing.size
    )

    /// Gives the corrected driver at any second.
    private func corrected(_ driver: Northbound, by change: (inout LineFit, Way) -> Void) throws -> (Double) throws -> (
        east: Double, north: Double, heading: Double
    ) {
        var fit = LineFit(during: range, in: frame) { driver.whereabouts(at: $0).pose }
        change(&fit, try #require(Way(of: track, during: range, in: frame)))
        return { [correction = fit.correction, frame] seconds in
            let time = Outing.start + .seconds(seconds)
            let pose = correction.applied(to: try #require(driver.whereabouts(at: time).pose), at: time)
            return (
                frame.offset(to: pose.coordinate).x, frame.offset(to: pose.coordinate).y,
                pose.heading?.signed.degrees ?? .nan
            )
        }
    }

    @Test func theRidersLineIsFollowedAsFarAsItGoes() throws {
        let driver = try corrected(Northbound(lead: 50) { 4 + sin($0) }) { $0.follow($1) }
        #expect(try abs(driver(77.1).east) < 0.02)
        #expect(try abs(driver(77.1).north - 821) < 0.02)
        #expect(try abs(driver(77.1).heading) < 0.1)
        #expect(try abs(driver(199).east - 4 - sin(199)) < 0.01)
    }

    @Test func aCarOnAnotherRoadKeepsItsOwn() throws {
        #expect(try abs(corrected(Northbound(lead: 20) { _ in 60 }) { $0.follow($1) }(50).east - 60) < 0.01)
    }

    @Test func matchingTakesOutDriftAndLeavesARacingLine() throws {
        let driver = try corrected(Northbound(lead: 20) { 3 + $0 / 100 + 2 * sin($0 * .pi / 3) }) { $0.match($1) }
        #expect(try abs(driver(97.5).east - 2) < 0.6)
        #expect(try abs(driver(100.5).east + 2) < 0.6)
    }

    @Test func aMarkPinsTheCarAndFadesOverAMinute() throws {
        // A car 20 m ahead, on ground 1.5 m down, by the pinhole's own formula.
        let lens = Outing().lens
        let mark = (time: Outing.start + .seconds(10), pixel: lens.centre + Vector2(0, lens.focal.y * 1.5 / 20))
        let driver = try corrected(Northbound(lead: 22) { _ in 3 }) { fit, _ in
            #expect(fit.pin(to: [mark], track: track, road: FlatRoad(cameraHeight: 1.5)) == 0)
        }
        #expect(try abs(driver(10).east) < 0.01)
        #expect(try abs(driver(10).north - 120) < 0.1)
        #expect(try abs(driver(70).east - 3 * (1 - exp(-1))) < 0.05)
    }
}
