import Foundation
import Geometry
import Planning
import Settings
import Support
import Testing
import Tracks

struct LapOverlayTests {
    /// Northwards through the camera's place at `passing` seconds and 20 m/s. It brakes at 5 m/s² for the next 1.5 s,
    /// and then accelerates at 3 m/s².
    private struct Braking: Trajectory {
        let origin: Coordinate
        let passing: Double
        var outline: [[Coordinate]] { [] }

        func whereabouts(at time: Instant) -> Whereabouts {
            let since = (time - Stage.start).seconds - passing
            let (braked, driven) = (since.clamped(to: 0...1.5), max(since - 1.5, 0))
            let north: Double = 20 * since - 2.5 * braked * braked - 7.5 * driven + 1.5 * driven * driven
            var pose = VehicleState(coordinate: origin.moved(by: Vector2(0, north)))
            (pose.speed, pose.course, pose.heading, pose.odometer) = (20 - 5 * braked + 3 * driven, .zero, .zero, north)
            return .at(pose)
        }
    }

    /// The path is the same whether its car is ahead of the camera, beside it or behind it.
    @Test(arguments: [-2.0, 0, 3])
    func thePathAheadIsRedWhereTheCarBrakesAndGreenWhereItAccelerates(passing: Double) throws {
        var stage = Stage(width: 1280, height: 720, fov: 90)
        try stage.add("ghost", east: 0, north: 0, heading: 0) { $0.ahead = 4 }
        stage.scene.drivers[0].trajectory = Braking(origin: stage.place, passing: passing)
        // The focal length is 640 pixels, and the camera is 1.5 m up.
        func reach(where passes: (Color) -> Bool) throws -> ClosedRange<Double> {
            let ribs = stage.plan().trails.filter { passes($0.color) }.flatMap(\.ribs)
            let metres: [Double] = ribs.map { 640 * 1.5 / (($0.left.y + $0.right.y) / 2 - 360) }
            return try #require(metres.min())...#require(metres.max())
        }
        let (red, green) = try (reach { $0.red > $0.green }, reach { $0.green > $0.red })
        // The braking ends after 24.4 m, and the path after 65 m.
        #expect(red.lowerBound < 4 && abs(red.upperBound - 24.4) < 3, "\(red)")
        #expect(abs(green.lowerBound - 24.4) < 3 && abs(green.upperBound - 65) < 2, "\(green)")
    }

    /// Two laps of a circle from the video's start. The first has three sectors of 10 s. The second has sectors of 10,
    /// 11 and 9.5 s.
    private func stageWithLaps() throws -> Stage {
        var stage = Stage(width: 1280, height: 720)
        stage.showEverything()
        stage.scene.settings.hud.gauges = ["lap"]
        stage.scene.settings.lapLine = stage.place
        let splits: [Double] = [-10, 0, 10, 20, 30, 40, 51, 60.5, 70]
        let fixes: [Fix] = stride(from: -5.0, to: 66, by: 0.2).map { time in
            let next = splits.partitionPoint { $0 > time }
            let turn = (Double(next - 2) + (time - splits[next - 1]) / (splits[next] - splits[next - 1])) * 2 * .pi / 3
            let place = Vector2(sin(turn), 1 - cos(turn)) * 100
            return Fix(time: Stage.start + .seconds(time), coordinate: stage.place.moved(by: place))
        }
        stage.scene.dashboard.laps = LapFinder(try Track(fixes), settings: stage.scene.settings).laps()
        return stage
    }

    /// The gauge's words, with each number rounded to a tenth.
    private func words(of stage: Stage, at time: Double) -> Set<String> {
        Set(
            stage.plan(at: time).hud.texts.map(\.text).map { text in
                Double(text.replacing("0:", with: "")).map { $0.fixed(1) } ?? text
            })
    }

    @Test func eachSectorShowsItsGainOrLossAsItEnds() throws {
        let stage = try stageWithLaps()
        #expect(words(of: stage, at: 15).isSuperset(of: ["LAP 1", "10.0", "S2", "S3"]))
        #expect(words(of: stage, at: 50.7).isSuperset(of: ["LAP 2", "0.0", "S2", "S3"]))
        #expect(words(of: stage, at: 51.3).isSuperset(of: ["0.0", "1.0", "S3"]))
        #expect(words(of: stage, at: 62).isSuperset(of: ["0.0", "1.0", "-0.5"]))
    }

    @Test func theLapInFocusWaitsAtZeroAndEndsOnItsResult() throws {
        var stage = try stageWithLaps()
        stage.scene.dashboard.focus = stage.scene.dashboard.laps?.whole.last
        #expect(words(of: stage, at: 27).isSuperset(of: ["LAP 2", "0.0", "S1"]))
        #expect(words(of: stage, at: 65.5).isSuperset(of: ["LAP 2", "30.5", "GAP", "0.5", "1.0", "-0.5"]))
    }
}
