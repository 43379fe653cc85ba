import Foundation
import Support
import TestSupport
import Testing

struct TraceTests {
    private let road = Roadside()
    private let files = ["--video", "clip.mp4", "--driver", "car.csv"]
    private let scene = Roadside.standing + ["video.start=" + Roadside.iso(0), "camera.attitude=fixed"]

    init() throws {
        try road.video()
        try road.car()
    }

    private func trace(_ flags: String..., set: [String] = []) throws -> Roadside.Trace {
        Roadside.Trace(outcome: try road.call(["trace"] + files + flags, set: scene + set))
    }

    @Test func aRangeHasTheWorldAndTheLens() throws {
        let trace = try trace(
            "--from", "2", "--to", "0:04", "--with", "world,lens,world", "--with", "lens", set: ["camera.fov=90"])
        let header = trace.outcome.output.prefix { $0 != "\n" }
        #expect(header.hasSuffix("camera_roll,latitude,longitude,speed,camera_latitude,camera_longitude,fx,fy,cx,cy"))
        #expect(trace["frame"] == ["2", "3"])
        #expect(abs(trace.numbers("latitude")[1] - Roadside.latitude(metresNorth: 50)) < 1e-7)
        #expect(abs(trace.numbers("speed")[1] - 10) < 0.02)
        let exact = ["longitude", "camera_latitude", "camera_longitude", "fx", "fy", "cx", "cy"].map {
            trace.numbers($0)[0]
        }
        #expect(exact == [-0.12, 51.5, -0.12, 80, 80, 79.5, 44.5])
    }

    @Test func aMaskCanBeTurnedOff() throws {
        #expect(try trace(set: ["camera.mask=gone.png"]).outcome.status == 1)
        #expect(try trace(set: ["camera.mask=gone.png", "camera.mask=none"]).outcome.output == trace().outcome.output)
    }

    @Test func aFileIsWhatWouldBePrintedAndHarmsNothing() throws {
        #expect(try trace("-o", "out/a.csv").outcome.output.isEmpty)
        #expect(try road.scratch.text("out/a.csv") == trace().outcome.output)
        #expect(try trace("-o", "out/a.csv").errors.contains("--force"))
        #expect(try trace("-o", "-").outcome.output == trace().outcome.output)
        #expect(try trace("-o", "new/").errors.contains("names a folder"))
        let log = try road.scratch.text("car.csv")
        #expect(try trace("-o", "car.csv", "--force").errors.contains("one of the inputs"))
        #expect(try road.scratch.text("car.csv") == log)
    }

    /// The car drives straight away along the picture's middle, so a matte over the left half hides half of it.
    @Test func theHiddenShareIsOfTheCarAlone() throws {
        let matte = "color=black:s=160x90:r=1:d=6,drawbox=w=80:h=90:t=fill:c=white:enable='eq(n,1)'"
        try ffmpeg("-f", "lavfi", "-i", matte, "-qp", "0", road.scratch.path("matte.mp4"))
        let shares = try trace("--to", "2", "--with", "hidden", set: ["occlusion.matte=matte.mp4"]).numbers("hidden")
        try #require(shares.count == 2)
        #expect(shares[0] == 0)
        #expect(abs(shares[1] - 0.5) < 0.03)
    }

    @Test func aHeldPhotographStaysWhereItWasTaken() throws {
        try road.video("photo.jpg", "-frames:v", "1")
        let arguments = ["--video", "photo.jpg", "--rider", "car.csv", "--driver", "car.csv"]
        let set = ["video.start=" + Roadside.iso(0), "video.duration=2", "driver.car.shift=[0,20]"]
        let held = Roadside.Trace(outcome: try road.call(["trace"] + arguments, set: set))
        #expect(held["time"].count == 50, "\(held.errors)")
        #expect(held.clock[25] == 1)
        #expect(Set(held["camera_heading"]).count == 1)
        _ = try road.call(["export", "-o", "held.mp4"] + arguments, set: set)
        #expect(
            try frameTimes(of: road.scratch.path("held.mp4")).map { ($0 * 25).rounded() } == (0..<50).map(Double.init))
        #expect(try trace(set: ["video.duration=2"]).errors.contains("video.duration is ignored"))
    }
}
