import Foundation
import Geometry
import Planning
import Settings
import Support
import TestSupport
import Testing
import Tracks

@testable import Projects

/// A clip of two seconds, filmed at noon, in logs that run for an hour on either side.
struct LongLogTests {
    private static let noon = 1_716_033_600.0
    private static let line = Coordinate(latitude: 50, longitude: 7)!

    private let scratch = Scratch()
    private let loader = ProjectLoader()

    init() throws { try ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=5:d=2", scratch.path("clip.mp4")) }

    /// On a circle of 200 m that starts at the line.
    private static func place(laps: Double) -> Coordinate {
        line.moved(by: Vector2(200 * sin(2 * .pi * laps), 200 * (1 - cos(2 * .pi * laps))))
    }

    /// `laps` gives how many are done at each second from noon.
    private func log(_ name: String, laps: (Double) -> Double) throws -> SettingValue {
        let rows = stride(from: -3600.0, through: 3600, by: 2).map { second in
            let place = Self.place(laps: laps(second))
            return "\(Self.noon + second),\(place.latitude),\(place.longitude)\n"
        }
        return .text(try scratch.write(name, "time,latitude,longitude\n" + rows.joined()))
    }

    private func settings(_ more: [SettingKey: SettingValue]) throws -> SceneSettings {
        let base: [SettingKey: SettingValue] = [
            "video.file": .text(scratch.path("clip.mp4")), "video.start": .text("2024-05-18T12:00:00Z"),
        ]
        return try SceneSettings(base.merging(more) { $1 }.map { Assignment($0, $1) })
    }

    private func miss(of trajectory: any Trajectory, at second: Double, laps: Double) throws -> Double {
        let pose = try #require(trajectory.whereabouts(at: Instant(unixSeconds: Self.noon + second)).pose)
        return pose.coordinate.distance(to: Self.place(laps: laps))
    }

    @Test func onlyThePartAroundTheVideoIsSmoothedUnlessThereIsSlack() throws {
        let settings = try settings(["rider.log": log("rider.csv") { $0 / 60 }])
        let rider = try loader.loadFromLogs(settings).rider
        #expect(rider.log?.track.fixes.count == 3601)
        #expect(try #require(rider.smoothed).own.track.fixes.count < 1000)
        #expect(try miss(of: rider.trajectory, at: -599, laps: -599 / 60) < 0.1)
        let wider = try loader.loadFromLogs(settings, slack: .seconds(3000)).rider
        #expect(try miss(of: wider.trajectory, at: 3001, laps: 3001 / 60) < 0.1)
    }

    @Test func aDriversOffsetAndTrailChooseItsPart() throws {
        let laps = try log("laps.csv") { $0 / 60 }
        let keys: [SettingKey: SettingValue] = [
            "rider.log": laps, "driver.a.log": laps, "driver.a.offset": .number(-2000), "driver.a.trail": .number(1500),
        ]
        let driver = try loader.loadFromLogs(settings(keys)).scene.drivers[0].trajectory
        for second in [1.0, -1499] { #expect(try miss(of: driver, at: second, laps: (second + 2000) / 60) < 0.1) }
    }

    /// The ghost's third lap is its only one of 50 s. The rider crossed the line `since` seconds before noon.
    @Test(arguments: [15.0, 1500])
    func theBestLapIsFoundAnHourFromTheVideo(since: Double) throws {
        func ghost(_ second: Double) -> Double {
            let time = second + 3570
            let share = ((time - 120) / 50).clamped(to: 0...1)
            return time / 60 + (share - sin(2 * .pi * share) / (2 * .pi)) / 6
        }
        let keys: [SettingKey: SettingValue] = [
            "rider.log": try log("rider.csv") { min(($0 + since) / 60, 0.5) },
            "driver.a.log": try log("ghost.csv", laps: ghost), "driver.a.lap": .text("best"),
            "laps.line": .list([.number(50), .number(7)]),
        ]
        let project = try loader.loadFromLogs(settings(keys))
        #expect(project.notes.contains { $0.text.hasPrefix("a repeats its lap 3, of ") })
        #expect(try miss(of: project.scene.drivers[0].trajectory, at: 1, laps: ghost(-3450 + since + 1)) < 0.5)
    }
}
