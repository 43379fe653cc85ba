import Geometry
import Support
import TestSupport
import Testing

/// Grey footage of 960×720 has black bars of 90 rows above and below. Its only texture slides by in the rectangle from
/// (96, 300) to (480, 600), so that is where the tracked points must be.
struct WindowTrackingTests {
    private let scratch = Scratch()

    init() throws {
        let graph =
            "color=gray:s=80x50:r=25:d=1.2,noise=c0s=90:all_seed=1,scale=480:300,crop=384:300:2*n:0,"
            + "pad=960:540:96:210:gray,pad=960:720:0:90:black,format=yuv420p"
        try ffmpeg("-filter_complex", graph, "-crf", "12", scratch.path("video.mp4"))
        let rows = (-2...6).map { "\(1_714_564_800 + $0),0,\((1 + 3 * Double($0) / 111_319).fixed(8))\n" }
        try scratch.write("rider.csv", "time,latitude,longitude\n" + rows.joined())
        try scratch.write(
            "scene.toml",
            """
            video = { file = "video.mp4", start = 2024-05-01T12:00:00Z }
            camera = { attitude = "picture", fov = 60 }
            rider.log = "rider.csv"
            hud.show = false

            """)
    }

    /// The box around the picture's pixels whose red, green and blue pass a test, in pixels of the video.
    private func box(in window: OpenWindow, where passes: (Int, Int, Int) -> Bool) throws -> Box? {
        let shown = try window.picture()
        let scale = 960 / Double(shown.size.width)
        var found: [Vector3] = []
        for y in 0..<shown.size.height {
            for x in stride(from: 0, to: shown.size.width, by: 3) {
                let at = (y * shown.size.width + x) * 4
                guard passes(Int(shown.bytes[at]), Int(shown.bytes[at + 1]), Int(shown.bytes[at + 2])) else { continue }
                found.append(Vector3(Double(x), Double(y), 0) * scale)
            }
        }
        return Box(around: found)
    }

    @Test func theKeyShowsPointsOnTheTextureAndTheSwitchHidesThem() throws {
        let window = try OpenWindow(
            ["play", "scene.toml"], folder: scratch.folder, environment: ["XDG_CACHE_HOME": scratch.path("cache")])
        func coloured() throws -> Box? { try box(in: window) { red, green, blue in max(red, blue) > green + 25 } }
        func pink() throws -> Box? { try box(in: window) { red, green, blue in min(red, blue) > green + 100 } }
        try window.press("End")
        try window.wait("the last frame") { !$0.playing && $0.frame == 29 }
        #expect(try coloured() == nil)

        try window.press("t")
        let isShown = try eventually { try pink() != nil }
        try #require(isShown)
        let points = try #require(try pink())
        #expect((86...150).contains(points.low.x) && (430...490).contains(points.high.x), "\(points)")
        #expect((290...330).contains(points.low.y) && (570...610).contains(points.high.y), "\(points)")

        try window.click("tab camera")
        try window.click("tracking")
        #expect(try eventually { try coloured() == nil })
    }
}
