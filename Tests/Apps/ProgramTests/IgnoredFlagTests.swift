import TestSupport
import Testing

/// A flag that has no effect is always reported.
struct IgnoredFlagTests {
    private let scratch = Scratch()

    @Test(
        arguments: [
            ("inspect red.csv --driver red.csv", "--driver is ignored"),
            ("inspect video.mp4 --rider red.csv", "--rider is ignored"),
            ("inspect red.csv --set camera.fov=70", "--set camera.fov is ignored"),
            ("inspect red.csv --set rider.timezone=+02:00 --set filter.gap=9", nil),
            ("trace scene.toml --force", "--force is ignored"), ("trace scene.toml --force -o a.csv", nil),
            ("trace scene.toml --rider red.csv --set rider.position=50,8", "one value of rider.log is ignored"),
            ("export scene.toml --compare hud.map=false --at 0 -o a.png", "--compare changes nothing"),
            ("export scene.toml --codec ffv1 --crf 3 -o a.mkv", "--crf is ignored"),
            ("live scene.toml --headless --duration 0.1 --capture 640x480", "--capture is ignored"),
        ] as [(String, String?)])
    func aFlagIsUsedOrReported(line: String, report: String?) throws {
        _ = try PassingScene.write(in: scratch, frames: 2)
        let outcome = try curbside(line.components(separatedBy: " "), folder: scratch.folder)
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(report.map(outcome.errors.contains) ?? !outcome.errors.contains("ignored"), "\(outcome.errors)")
    }
}
