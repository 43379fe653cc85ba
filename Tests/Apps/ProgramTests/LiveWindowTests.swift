import Foundation
import Geometry
import Support
import TestSupport
import Testing

struct LiveWindowTests {
    @Test func itShowsTheCarTurnsTheCameraSavesAndFinishesItsFiles() throws {
        let (run, server) = (try LiveRun(), try LoopbackServer())
        let feed = "driver.car.feed=nmea://127.0.0.1:\(server.port)"
        let window = try OpenWindow(
            ["live", "live.toml", "--set", feed, "--record", "drive.jsonl"], folder: run.scratch.folder)
        #expect(try window.redBox() == nil)

        // 0.02 minutes are 37 m north, straight ahead. The signal is kept, and the prediction soon comes to rest.
        try server.send(nmeaEpoch(at: Instant(unixSeconds: Date().timeIntervalSince1970), minutes: 0.02))
        let middle = try window.place(of: "picture").x
        #expect(try eventually { try window.redBox().map { abs($0.centre.x - middle) < 6 } == true })

        try window.click("tab camera")
        try window.click("camera.yaw", across: 0.75)
        #expect(try eventually { try window.redBox().map { $0.centre.x < middle - 100 } == true })
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message == "Saved live.toml" }
        try window.press("q")
        let outcome = try window.program.wait()
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(outcome.errors.contains("Recorded 1 fix"), "\(outcome.errors)")
        #expect(try run.scratch.text("live.toml").contains("yaw = 2"))
        #expect(try !run.scratch.text("live.toml").contains("nmea"))
    }
}
