import Geometry
import LogFormats
import Support
import TestSupport
import Testing
import Tracks

@Suite struct MotionLogTests {
    private func motion(_ header: String, _ values: String) throws -> MotionLog {
        try MotionLog.read(bytes: Array((header + "\n" + Drive.rows { "\($0.unix),\(values)" }).utf8), name: "motion")
    }

    @Test func theExample() throws {
        let path = Repository.path("Logs/examples/motion.csv")
        let log = try MotionLog.read(path)
        #expect(log.samples.count == 20)
        #expect(log.samples[0].time.unixSeconds == Drive.start)
        #expect(log.notes.isEmpty)
        #expect(log.samples[0].acceleration == Vector3(0.1, -0.05, -9.81))
        #expect(log.samples[0].rotationRate?.z == 0.05)
        #expect(MotionLog.recognises(path))
        #expect(!MotionLog.recognises(Repository.path("Logs/examples/drive.csv")))
    }

    @Test func unitsComeFromTheNames() throws {
        let sample = try motion(
            "time,Accel X (g),Accel Y (g),Accel Z (g),Gyro X (°/s),Gyro Y (°/s),Gyro Z (°/s)", "0,0,1,0,0,90"
        ).samples[0]
        #expect(isNear(sample.acceleration.z, 9.81))
        #expect(isNear(sample.rotationRate?.z, .pi / 2))
    }

    @Test func gravityShowsAnUnnamedUnit() throws {
        let log = try motion("time,ax,ay,az", "0,0,1")
        #expect(isNear(log.samples[0].acceleration.z, 9.81))
        #expect(log.notes.count == 1)
        expectRefusal("gravity was taken out") { try motion("time,ax,ay,az", "0.1,0,0.1") }
    }
}
