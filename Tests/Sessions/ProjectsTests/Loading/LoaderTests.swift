import Geometry
import Planning
import Projects
import Support
import TestSupport
import Testing
import World

struct LoaderTests {
    private let clip = Clip()

    init() throws { try clip.film(created: 10) }

    private func camera(of project: Project) -> Camera { project.scene.placement(at: .zero).camera }

    @Test func theCameraIsAtTheRidersFixAndTurnedByItsMounting() throws {
        let rider = try "rider.log=" + clip.log("rider.csv", columns: ["altitude": 250])
        let camera = camera(of: try clip.load(rider, "camera.yaw=30", "camera.fov=90"))
        let position = try #require(camera.position)
        #expect((Clip.origin.offset(to: position.coordinate) - Vector2(100, 0)).length < 0.01)
        #expect(abs(try #require(position.altitude) - 250) < 0.01)
        #expect(abs(camera.attitude.heading.degrees - 120) < 0.01)
        #expect(abs(camera.lens.focal.x - 16) < 0.001)
    }

    @Test func theBestAttitudeThatTheLogsOfferIsTaken() throws {
        let cases: [(columns: KeyValuePairs<String, Double>, method: Camera.Method, heading: Double)] = [
            (["heading": 70, "pitch": 1, "roll": 2], .logged, 70), (["heading": 80], .compass, 80), ([:], .course, 90),
        ]
        for (index, (columns, method, heading)) in cases.enumerated() {
            let camera = camera(of: try clip.load("rider.log=" + clip.log("\(index).csv", columns: columns)))
            #expect(camera.method == method)
            #expect(abs(camera.attitude.heading.degrees - heading) < 0.01)
        }
    }

    @Test func aCameraThatNothingAimsFacesTheFirstDriver() throws {
        let project = try clip.load("rider.position=[50, 7]", "driver.a.log=" + clip.log("a.csv"))
        #expect(camera(of: project).method == .fixed)
        #expect(abs(camera(of: project).attitude.heading.degrees - 90) < 0.01)
        #expect(project.says("faces the first driver, a", as: .note))
    }

    /// The rider's log is at 250 m, and the driver's at 260 m.
    @Test(arguments: [("flat", -2.0), ("logged", 10), ("path", -2)])
    func theRoadIsTheOneThatTheSceneAsksFor(ground: String, height: Double) throws {
        let project = try clip.load(
            "rider.log=" + clip.log("rider.csv", columns: ["altitude": 250]), "camera.height=2",
            "driver.a.log=" + clip.log("a.csv", from: -2, columns: ["altitude": 260]), "placement.ground=" + ground)
        #expect(abs(try #require(project.scene.placement(at: .zero).drivers[0].car).ground.z - height) < 0.01)
        #expect((project.scene.road is PathRoad) == (ground == "path"))
    }

    @Test func loadingAgainSeesAChangedFileAndAChangedSetting() throws {
        let (standing, driver) = ("rider.position=[50.001, 7]", try "driver.a.log=" + clip.log("a.csv"))
        #expect(try clip.load(standing, driver).driverEast == 100)
        _ = try clip.log("a.csv", from: 4.5, columns: ["altitude": 1])
        #expect(try clip.load(standing, driver).driverEast == 55)
        #expect(try clip.load(standing, driver, "placement.motion=tween").driverEast == 45)
    }

    @Test func everyFileThatWasReadIsListedOnce() throws {
        let log = try clip.log("both.csv")
        let project = try clip.load("rider.log=" + log, "driver.a.log=" + log)
        #expect(project.inputFiles == [clip.scratch.path("clip.mp4"), log])
    }

    @Test func whatIsMissingIsNamed() throws {
        let log = try clip.log("van.csv")
        let noRider = #expect(throws: Failure.self) { try clip.load("driver.van.log=" + log) }
        #expect(noRider?.message.contains("it holds no GPS track") == true)
        let misspelt = #expect(throws: Failure.self) {
            try clip.load("rider.log=" + log, "driver.van.log=" + log, "driver.vam.trail=2")
        }
        #expect(misspelt?.message.contains(#"did you mean the driver "van"?"#) == true)
    }

    /// A server that never answers would hold a plan until each tile had failed, which raises the revision.
    @Test func aPlanNeverWaitsForATile() throws {
        let server = try TileServer()
        let rider = try "rider.log=" + clip.log("rider.csv")
        let scene = try clip.load(rider, "hud.map=true", "map.tiles=" + server.template("silent")).scene
        let size = PixelSize(width: 640, height: 360)
        try #require(!scene.tiles(at: .zero, framing: Framing(size)).isEmpty)
        _ = scene.plan(at: .zero, size: size)
        #expect(scene.map.tiles?.revision == 0)
    }
}
