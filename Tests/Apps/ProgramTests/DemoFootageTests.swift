import Foundation
import Support
import TestSupport
import Testing

/// The demo's footage comes from POV-Ray and FFmpeg, which share no code with Curbside, so it checks our geometry.
struct DemoFootageTests {
    private let scratch = Scratch()
    private let truth: [[Substring]]

    init() throws {
        let text = try String(contentsOfFile: Repository.path("Tests/Fixtures/demo-truth.csv"), encoding: .utf8)
        truth = text.split(separator: "\n").dropFirst().map { $0.split(separator: ",") }
    }

    /// The taxi's pixel in each frame.
    private func trace(_ settings: [String]) throws -> [SIMD2<Double>] {
        let outcome = try curbside(
            ["trace", Repository.path("Assets/demo/scene.toml")] + settings.flatMap { ["--set", $0] })
        try #require(outcome.status == 0, "\(outcome.errors)")
        return outcome.output.split(separator: "\n").dropFirst().map {
            let fields = $0.split(separator: ",", omittingEmptySubsequences: false)
            return SIMD2(Double(fields[8]) ?? .nan, Double(fields[9]) ?? .nan)
        }
    }

    /// The trace with the true camera and noiseless logs. The taxi's log is made of `rows`.
    private func exactTrace(taxi rows: some Sequence<[Substring]>) throws -> [SIMD2<Double>] {
        let rider = truth.map { $0[1...6].joined(separator: ",") + "\n" }.joined()
        let taxi = rows.map { ([$0[1]] + $0[7...9]).joined(separator: ",") + "\n" }.joined()
        return try trace([
            "rider.log=" + scratch.write("rider.csv", "time,latitude,longitude,heading,pitch,roll\n" + rider),
            "driver.taxi.log=" + scratch.write("taxi.csv", "time,latitude,longitude,heading\n" + taxi),
            "placement.motion=linear", "camera.attitude=logged", "camera.fov=60", "camera.height=1.6",
            "rider.fixed=true",
        ])
    }

    private func distance(_ a: SIMD2<Double>, _ b: SIMD2<Double>) -> Double { hypot(a.x - b.x, a.y - b.y) }

    @Test func thePlaceWhereTheTaxiStopsLandsOnItsDiscInThePixels() throws {
        let expected = try exactTrace(taxi: truth.suffix(1))
        let frames = Array(stride(from: 0, to: 360, by: 40))
        let pixels = try ffmpeg(
            "-i", Repository.path("Assets/demo/video.mp4"), "-vf", #"select=not(mod(n\,40))"#, "-fps_mode",
            "passthrough",
            "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        try #require(pixels.count == frames.count * 1280 * 720 * 3)

        var errors: [Double] = []
        for (index, frame) in frames.enumerated() {
            let (u, v) = (Int(expected[frame].x), Int(expected[frame].y))
            guard (80..<1200).contains(u), (40..<680).contains(v) else { continue }
            var (sum, count) = (SIMD2<Double>.zero, 0.0)
            for y in v - 40...v + 40 {
                for x in u - 80...u + 80 {
                    let at = ((index * 720 + y) * 1280 + x) * 3
                    guard Int(pixels[at + 2]) > Int(pixels[at]) + 70 else { continue }
                    (sum, count) = (sum + SIMD2(Double(x), Double(y)), count + 1)
                }
            }
            errors.append(distance(sum / count, expected[frame]))
        }
        #expect(errors.count >= 7, "\(errors)")
        #expect(errors.allSatisfy { $0 < 1 }, "\(errors)")
    }

    @Test func theNoisyLogsKeepTheTaxiNearItsTruePlace() throws {
        let errors = try zip(trace([]), exactTrace(taxi: truth)).map(distance)
        try #require(errors.count == 360)
        // A metre is 140 pixels where it stops.
        #expect(try #require(errors.median) < 10, "\(errors.max() ?? 0)")
        #expect(errors.allSatisfy { $0 < 70 }, "\(errors.max() ?? 0)")
    }
}
