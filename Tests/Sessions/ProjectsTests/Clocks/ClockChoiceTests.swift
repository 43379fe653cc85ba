import Projects
import Support
import Testing

struct ClockChoiceTests {
    private let clip = Clip()
    private let standing = "rider.position=[50.001, 7]"

    @Test func theSettingOutranksTheCreationTime() throws {
        try clip.film(created: 10)
        let rider = try "rider.log=" + clip.log("rider.csv", from: 3)
        #expect(try clip.load(rider).start == 10)
        #expect(try clip.load(rider, "video.start=2024-05-18T12:00:20Z").start == 20)
        #expect(try clip.load(rider, "video.start=first-fix").start == 3)
    }

    @Test func androidWritesTheCreationTimeAtTheEndAndTheRateCounts() throws {
        try clip.film(created: 30, tags: ["com.android.version=14"])
        let rider = try "rider.log=" + clip.log("rider.csv")
        #expect(try clip.load(rider).start == 26)
        #expect(try clip.load(rider, "video.rate=5").start == 10)
    }

    @Test func withNoClockTheRidersLogOutranksADriversAndThatIsAWarning() throws {
        try clip.film()
        let driver = try "driver.a.log=" + clip.log("a.csv", from: 2)
        let project = try clip.load(driver, "rider.log=" + clip.log("rider.csv", from: 7))
        #expect(project.start == 7)
        #expect(project.says("the video has no clock", as: .warning))
        #expect(try clip.load(driver, standing).start == 2)
    }

    @Test func aGhostNeverSetsTheClock() throws {
        try clip.film()
        let project = try clip.load(
            standing, "driver.a.log=" + clip.log("ghost.csv", from: -86400), "driver.a.offset=start",
            "driver.b.log=" + clip.log("b.csv", from: 5))
        #expect(project.start == 5)
        #expect(project.driverEast == 0)
    }

    @Test func withNoDateAnywhereEachLogStartsWithTheVideo() throws {
        try clip.film()
        let project = try clip.load(standing, "driver.a.log=" + clip.log("a.csv", from: 500, isDated: false))
        #expect(!project.scene.clock.isDated)
        #expect(project.driverEast == 0)
    }

    @Test func theVideosOffsetMovesEveryLogAndADriversOnlyItsOwn() throws {
        try clip.film(created: 10)
        let driver = try "driver.a.log=" + clip.log("a.csv")
        #expect(try clip.load(standing, driver, "video.offset=2").driverEast == 120)
        let delayed = try clip.load(standing, driver, "driver.a.offset=3")
        #expect(delayed.driverEast == 70)
        #expect(delayed.start == 10)
    }

    @Test func clocksThatDisagreeAreExplainedAndNeverAligned() throws {
        try clip.film(created: 7210)
        let rider = try "rider.log=" + clip.log("rider.csv")
        let failure = #expect(throws: Failure.self) { try clip.load(rider) }
        #expect(failure?.message.contains("set video.start = 2024-05-18T12:00:10.000Z") == true)
        let project = try clip.load(rider, overlap: .optional)
        #expect(project.start == 7210)
        #expect(project.says("do not overlap", as: .warning))
    }
}
