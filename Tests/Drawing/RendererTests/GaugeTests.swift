import Geometry
import Planning
import Settings
import Support
import Testing
import Tracks

struct GaugeTests {
    private func stage(_ gauges: [String], width: Int = 1920, height: Int = 1080) -> Stage {
        var stage = Stage(width: width, height: height)
        stage.showEverything()
        stage.scene.settings.hud.gauges = gauges
        return stage
    }

    /// Clockwise at 20 m/s, round a circle of 50 m.
    private struct Turning: Trajectory {
        let centre: Coordinate
        var outline: [[Coordinate]] { [] }

        func whereabouts(at time: Instant) -> Whereabouts {
            let turned = Angle.radians(0.4 * (time - Stage.start).seconds)
            var pose = VehicleState(coordinate: centre.moved(by: turned.direction * 50))
            (pose.speed, pose.course) = (20, turned + .degrees(90))
            return .at(pose)
        }
    }

    @Test(arguments: [(1920, 1080), (1080, 1920), (720, 1600), (1242, 375), (640, 640), (3840, 2160)])
    func noPanelCoversAnother(width: Int, height: Int) {
        var stage = stage(["speed", "lap", "delta", "g", "rpm", "throttle", "brake"], width: width, height: height)
        (stage.scene.settings.hud.map, stage.scene.settings.hud.color) = (true, true)
        stage.scene.settings.given.insert("hud.status")
        for places: [HUDSettings.Panel: Vector2] in [[:], [.status: Vector2(0, 1)], [.g: Vector2(1, 1)]] {
            stage.scene.settings.hud.places = places
            let frames = stage.scene.layout(at: .zero).frames.values
            #expect(frames.count == 8)
            #expect(frames.allSatisfy { frames.count(where: $0.overlaps) == 1 })
            #expect(frames.allSatisfy(Rect(stage.scene.size).encloses))
        }
    }

    @Test func aPanelStandsWhereItsKeySays() throws {
        var stage = stage(["speed"])
        stage.scene.settings.hud.places = [.speed: Vector2(0.5, 1)]
        let frame = try #require(stage.scene.layout(at: .zero).frames[.speed])
        #expect(frame.centre.x == 960)
        #expect(frame.bottom == 1064)
    }

    @Test func anArrowKeepsBelowTheGaugesAlongTheTop() throws {
        var stage = stage(["lap", "delta"])
        (stage.scene.settings.hud.status, stage.scene.settings.arrow.height) = (false, 20)
        try stage.add("near", east: 0, north: 8, heading: 0)
        let gauge = try #require(stage.scene.layout(at: .zero).frames[.lap])
        #expect(try #require(stage.plan().pointers.first).tail.y > gauge.bottom + 42)
    }

    @Test func theGaugesReadTheRidersMotionAndChannels() throws {
        var stage = stage(["speed", "g", "rpm"])
        stage.scene.rider = Turning(centre: stage.place)
        let times = [Stage.start, Stage.start + .seconds(2)]
        stage.scene.dashboard.channels["rpm"] = Channel(
            name: "Engine RPM", unit: "rpm", times: times, values: [4000, 5000])
        let plan = stage.plan(at: 0.5)
        // 20² / 50 is 8 m/s², or 0.8 g.
        #expect(Set(plan.hud.texts.map(\.text)).isSuperset(of: ["72", "km/h", "0.8", "4250", "ENGINE RPM"]))
        let dot = plan.hud.compactMap { if case .stamp(_, let place) = $0 { place } else { nil } }.first
        let frame = try #require(stage.scene.layout(at: .zero).frames[.g])
        #expect(try #require(dot).x < frame.centre.x - 50)
        stage.scene.settings.hud.units = .imperial
        #expect(Set(stage.plan().hud.texts.map(\.text)).isSuperset(of: ["45", "mph"]))
    }
}
