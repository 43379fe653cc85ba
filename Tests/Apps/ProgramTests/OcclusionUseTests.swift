import Foundation
import Support
import TestSupport
import Testing

/// A camera faces north and slides east at 3 m/s, past posts 5 m away and a wall 40 m away. A van keeps 15 m before it.
struct OcclusionUseTests {
    private let scratch = Scratch()

    init() throws {
        // With a focal length of 333 px, the posts move by 200 px a second, and the wall by 25.
        func texture(_ seed: Int, _ level: Int) -> String {
            "color=c=0x\(level)\(level)\(level):s=240x46:r=25:d=1.6,noise=c0s=90:all_seed=\(seed),scale=960:184,format=yuv420p"
        }
        let posts = (0..<5).map {
            "[p\($0)]crop=50:180:\($0 * 60):0[c\($0)];[b\($0)][c\($0)]overlay=x=\($0 * 150)-200*t[b\($0 + 1)]"
        }
        let graph =
            "\(texture(1, 60)),crop=320:180:n:0:exact=1[b0];\(texture(2, 99)),split=5[p0][p1][p2][p3][p4];"
            + posts.joined(separator: ";")
        try ffmpeg("-filter_complex", graph, "-map", "[b5]", "-crf", "12", "-g", "20", scratch.path("video.mp4"))
        for (name, latitude) in [("rider", 0.0), ("van", 15 / 110_574.0)] {
            let rows = (-2...6).map {
                "\(1_714_564_800 + Double($0) / 2),\(latitude.fixed(8)),\((1 + 1.5 * Double($0) / 111_319).fixed(8)),\(name == "van" ? 90 : 0),0,0\n"
            }
            try scratch.write(name + ".csv", "time,latitude,longitude,heading,pitch,roll\n" + rows.joined())
        }
        try scratch.write(
            "scene.toml",
            """
            video = { file = "video.mp4", start = 2024-05-01T12:00:00Z }
            camera.fx = 333.3
            rider.log = "rider.csv"
            driver.van = { log = "van.csv", model = "van" }
            hud.show = false
            arrow.show = false

            """)
    }

    private func attempt(_ arguments: String...) throws -> Subprocess.Outcome { try attempt(arguments) }

    private func attempt(_ arguments: [String]) throws -> Subprocess.Outcome {
        try curbside(
            [arguments[0], "scene.toml"] + arguments.dropFirst(),
            environment: ["XDG_CACHE_HOME": scratch.path("cache")], folder: scratch.folder)
    }

    private func alphas(_ name: String) throws -> [UInt8] {
        try ffmpeg(
            "-i", scratch.path(name), "-vf", "format=rgba,alphaextract", "-f", "rawvideo", "-pix_fmt", "gray", "-")
    }

    @Test func postsHideTheVanAlikeInAStillAShardAndOneRun() throws {
        let style = "occlusion.style=hidden"
        let outcome = try attempt("export", "--overlay-only", "--set", style, "-o", "run/")
        try #require(outcome.status == 0, "\(outcome.errors)")
        _ = try attempt("export", "--overlay-only", "--set", style, "--shard", "2/2", "-o", "part/")
        _ = try attempt("export", "--overlay-only", "--set", style, "--at", "0.8", "-o", "still.png")
        #expect(try scratch.bytes("still.png") == scratch.bytes("run/000020.png"))
        #expect(try scratch.bytes("part/000020.png") == scratch.bytes("run/000020.png"))
        #expect(try scratch.bytes("part/000039.png") == scratch.bytes("run/000039.png"))
        #expect(try attempt("trace", "--set", style).output == attempt("trace").output)

        // In frame 20 a post covers the columns from 140 to 189.
        let row = try alphas("still.png")[(100 * 320)...].prefix(320).map(Int.init)
        #expect(row[146..<184].allSatisfy { $0 < 30 }, "\(row[110..<210])")
        #expect(row[116..<134].allSatisfy { $0 > 225 }, "\(row[110..<210])")
    }

    /// The halves share one decoder, though only one of them needs the neighbouring frames and only the other the light.
    @Test func eachHalfOfAComparisonIsObservedAsItsOwnExportIs() throws {
        let (left, right) = (
            ["occlusion.style=off", "light.auto=true"], ["occlusion.style=hidden", "light.auto=false"]
        )
        let flags = ["export", "--overlay-only", "--from", "0.7", "--to", "0.9"]
        for (folder, more) in [
            ("left/", ["--set", left[0], "--set", left[1]]), ("right/", ["--set", right[0], "--set", right[1]]),
            ("both/", ["--set", left[0], "--set", left[1], "--compare", right[0], "--compare", right[1]]),
        ] {
            let outcome = try attempt(flags + more + ["-o", folder])
            try #require(outcome.status == 0, "\(outcome.errors)")
        }
        // The crop holds the van, and leaves out the captions.
        func van(in folder: String, left: Int = 0) throws -> [UInt8] {
            try ffmpeg(
                "-i", scratch.path(folder + "/000020.png"), "-vf", "crop=160:60:\(left + 80):70", "-f", "rawvideo",
                "-pix_fmt", "rgba", "-")
        }
        #expect(try van(in: "left") != van(in: "right"))
        #expect(try van(in: "both") == van(in: "left"))
        #expect(try van(in: "both", left: 320) == van(in: "right"))
    }

    @Test(
        arguments: ["depth", "matte"],
        [("s=160x90:d=1", "25 frames and the video 40"), ("s=90x90:d=1.6", "needs the video's shape")])
    func aDepthOrMatteMustFitTheVideo(key: String, fault: (source: String, cause: String)) throws {
        try ffmpeg("-f", "lavfi", "-i", "color=r=25:" + fault.source, scratch.path("other.mp4"))
        let outcome = try attempt("export", "--set", "occlusion.\(key)=other.mp4", "-o", "out.png")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains(fault.cause), "\(outcome.errors)")
    }

    @Test func aMatteVideoLeavesAFaintCar() throws {
        try ffmpeg("-f", "lavfi", "-i", "color=white:r=25:s=160x90:d=1.6", scratch.path("matte.mp4"))
        let outcome = try attempt(
            "export", "--overlay-only", "--set", "occlusion.matte=matte.mp4", "--at", "0", "-o", "out.png")
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect((50...62).contains(try alphas("out.png").max() ?? 0))
    }

    @Test(arguments: [true, false])
    func initAsksForAMaskWhereThereIsABonnet(hasBonnet: Bool) throws {
        try ffmpeg(
            "-i", scratch.path("video.mp4"), "-vf", hasBonnet ? "drawbox=y=140:h=40:t=fill:c=0x101010" : "null",
            scratch.path("car.mp4"))
        _ = try curbside(
            ["init", "--video", "car.mp4", "--rider", "rider.csv", "--set", "video.start=first-fix", "-o", "new.toml"],
            folder: scratch.folder)
        #expect(try scratch.text("new.toml").contains("\nmask = \"auto\"") == hasBonnet)
    }
}
