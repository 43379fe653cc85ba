import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks

struct LongLogTests {
    /// A circle of 200 m through the origin, in 60 s.
    private static let circuit = Drive { Vector2(200 * sin(2 * .pi * $0 / 60), 200 * (1 - cos(2 * .pi * $0 / 60))) }

    private func excerpt(of drive: Drive, _ fixes: [Fix], from: Double, to: Double) throws -> LoggedTrajectory {
        let track = try Track(fixes)
        let wanted = track.fixes.indices(within: .seconds(60), of: drive.instant(from)...drive.instant(to), by: \.time)
        return LoggedTrajectory(track.excerpt(wanted), placement: SceneSettings().placement)
    }

    @Test func anExcerptIsAsTrueAsTheWholeLog() throws {
        let (drive, times) = (Drive.winding, seconds(900...960, by: 0.7))
        let fixes = drive.fixes(seconds(0...2000), noise: 1)
        let part = try excerpt(of: drive, fixes, from: 900, to: 960)
        #expect(part.track.fixes.count < 500)
        #expect(drive.error(of: part, at: times) < 1.05 * drive.error(of: try trajectory(fixes), at: times))
    }

    /// It drives east for 100 s, stands until 3000 s, and leaves to the north.
    @Test(arguments: [(0.0, 90.0), (500, 0)])
    func aCarThatParkedLongAgoFacesTheWayThatItCameOrElseWillGo(logStart: Double, heading: Double) throws {
        let drive = Drive { Vector2(10 * min($0, 100), 10 * max($0 - 3000, 0)) }
        let fixes = drive.fixes(seconds(logStart...3100)) { $0.speed = drive.velocity($1).length }
        let part = try excerpt(of: drive, fixes, from: 1500, to: 1510)
        #expect(part.track.fixes.count < 700)
        let found = try #require(part.whereabouts(at: drive.instant(1505)).pose?.heading)
        #expect((found - .degrees(heading)).signed.magnitude < .degrees(1))
    }

    @Test func aLoggerThatSleepsThroughTheVideoStillStands() throws {
        let fixes = Drive.parked.fixes(seconds(0...50) + seconds(5000...5050))
        let part = try excerpt(of: .parked, fixes, from: 2000, to: 2010)
        #expect(try #require(part.place(at: Drive.parked.instant(2005))).length < 0.01)
    }

    /// With parts of 120 fixes, every other crossing falls on a seam.
    @Test(arguments: [120, 175, 100_000])
    func anItineraryHasNoSeams(partSize: Int) throws {
        let drive = Self.circuit
        let track = try Track(drive.fixes(seconds(-120...385) + seconds(445...910)))
        let itinerary = Itinerary(track, settings: SceneSettings(), partSize: partSize)
        #expect(
            itinerary.coverage == [drive.instant(-120)...drive.instant(385), drive.instant(445)...drive.instant(910)])
        #expect(abs(itinerary.length / (970.0 / 60 * 400 * .pi) - 1) < 0.002)
        var settings = SceneSettings()
        settings.lapLine = Drive.origin
        let laps = try #require(LapFinder(track, settings: settings, partSize: partSize).laps())
        let times = laps.crossings.map { ($0 - drive.start).seconds }.filter { $0 > -100 }
        #expect(times.map { ($0 / 60).rounded() } == seconds(-1...6) + seconds(8...15))
        #expect(times.allSatisfy { abs($0.remainder(dividingBy: 60)) < 0.01 })
    }

    /// Counts how often it is asked.
    private struct Counted: Trajectory {
        let base: any Trajectory
        let count = Locked(0)
        var outline: [[Coordinate]] { base.outline }

        func whereabouts(at time: Instant) -> Whereabouts {
            count.withLock { $0 += 1 }
            return base.whereabouts(at: time)
        }
    }

    @Test func theGapToAParkedCarIsFoundInFewSteps() throws {
        let drive = Drive { Vector2(10 * min($0, 100), 0) }
        let fixes = drive.fixes(seconds(0...1200)) { $0.speed = drive.velocity($1).length }
        let car = Counted(base: try trajectory(fixes))
        let gap = car.timeSincePassing(Drive.origin.moved(by: Vector2(900, 0)), course: nil, at: drive.instant(590))
        #expect(abs(try #require(gap).seconds - 500) < 0.05)
        #expect(car.count.withLock { $0 } < 400)
    }

    @Test func manyLapsGiveTheHeightAndSlopeOfAHillside() throws {
        let drive = Self.circuit
        let fixes = drive.fixes(seconds(0...600, by: 0.5), noise: 0.1) { $0.altitude = 50 + 0.05 * drive.place($1).y }
        let path = RiderPath(try trajectory(fixes).poses)
        for time in seconds(0...60, by: 3.7) {
            let ground = try #require(path.ground(at: Drive.origin.moved(by: drive.place(time))))
            #expect(abs(ground.altitude - 50 - 0.05 * drive.place(time).y) < 0.1)
            let along = drive.course(time).direction
            #expect(abs(ground.gradient.dot(along) - 0.05 * along.y) < 0.005)
        }
    }
}
