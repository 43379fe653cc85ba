import Geometry
import Planning
import Projects
import Scenery
import Support
import TestSupport
import Testing
import Tracks

struct LiveMotionTests {
    let clip = Clip()

    init() throws { try clip.film() }

    /// Plans frames of `RoughDrive` up to `end` seconds, with everything that draws from a log turned on.
    private func plans(_ motion: String, riderUntil: Double, driverUntil: Double, end: Double) throws -> [FramePlan] {
        let project = try clip.load(
            "rider.log=" + clip.scratch.write("rider.csv", RoughDrive.rider(until: riderUntil)),
            "driver.a.log=" + clip.scratch.write("a.csv", RoughDrive.driver(until: driverUntil)),
            "video.start=2024-05-01T12:00:00Z", "video.rate=10", "placement.motion=" + motion, "filter.gap=3",
            "filter.distance=1", "hud.map=true", "hud.gauges=['speed', 'g']", "driver.a.trail=4",
            "driver.a.line=matched", "driver.a.ahead=3",
            "driver.a.marks=[[7, 16, 20]]", "camera.readout=0.03", "placement.ground=path", "laps.line=[50.01, 8]")
        let black = RGBAImage(size: Snapshot.size)
        // The last frame is so close to the cut that its exposure and its readout run past it.
        let times = Array(stride(from: 0, to: end, by: 1.3)) + [end - 0.001]
        return times.map {
            var observations = FrameObservations()
            observations.snapshots = Snapshots(current: Snapshot(black, at: .seconds($0 / 10)))
            return project.scene.plan(
                at: .seconds($0 / 10), size: PixelSize(width: 640, height: 360), observations: observations)
        }
    }

    /// The cuts come at the first fixes, at the wild fix, before and after the gap, and at the lasting jump.
    @Test(arguments: [1.0, 8, 16, 22, 26]) func cuttingALogChangesNoFrameBeforeTheCut(cut: Double) throws {
        let whole = try plans("live", riderUntil: 60, driverUntil: 60, end: cut)
        #expect(try plans("live", riderUntil: 60, driverUntil: cut - 0.01, end: cut) == whole)
        // A rolling shutter reads the last frame's lower rows after the cut, when the camera has a newer fix.
        #expect(try plans("live", riderUntil: cut - 0.01, driverUntil: 60, end: cut).dropLast() == whole.dropLast())
        #expect(whole.contains { !$0.trails.isEmpty && $0.cars.first?.streak ?? .zero != .zero })
        #expect(cut < 8 || whole.contains { $0.placement.drivers[0].gap != nil })
    }

    @Test func smoothMotionDoesLookAhead() throws {
        let (whole, cut) = try (
            plans("smooth", riderUntil: 60, driverUntil: 60, end: 6),
            plans("smooth", riderUntil: 60, driverUntil: 6, end: 6)
        )
        #expect(whole[3].cars != cut[3].cars)
    }

    /// The driver passed the origin 10 s before the first frame, at 10 m/s.
    @Test func aLateFixIsPredictedFromButNotTweenedFrom() throws {
        func load(_ motion: String, latency: Double) throws -> Project {
            try clip.load(
                "rider.position=[50.001, 7]", "driver.a.log=" + clip.log("a.csv", from: -10),
                "video.start=\(Clip.noon)", "placement.motion=" + motion, "placement.latency=\(latency)")
        }
        #expect(try load("live", latency: 0.6).driverEast == 100)
        #expect(try load("tween", latency: 0.6).driverEast == 84)
        let smooth = try load("smooth", latency: 0.6)
        #expect(smooth.driverEast == 100 && smooth.says("placement.latency is ignored", as: .warning))
        let stale = try load("live", latency: 6)
        #expect(stale.driverEast == nil && stale.says("placement.latency is over filter.age", as: .warning))
    }

    @Test func aCarThatParkedLongAgoStillFacesTheWayThatItArrived() throws {
        let rows = stride(from: -1800, through: 10, by: 5.0).map { time in
            let place = Clip.origin.moved(by: Vector2(max(-1700 - time, 0), 0))
            return "\(Clip.noon.unixSeconds + time),\(place.latitude),\(place.longitude)\n"
        }
        let project = try clip.load(
            "rider.position=[50.001, 7]", "video.start=\(Clip.noon)", "placement.motion=live",
            "driver.a.log=" + clip.scratch.write("a.csv", "time,latitude,longitude\n" + rows.joined()))
        let heading = try #require(project.scene.placement(at: .zero).drivers[0].whereabouts.pose?.heading)
        #expect(abs(heading.degrees - 270) < 1)
    }
}
