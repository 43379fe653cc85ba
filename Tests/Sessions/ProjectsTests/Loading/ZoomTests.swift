import Geometry
import Planning
import Projects
import Support
import TestSupport
import Testing
import World

/// The lens in a drone's subtitles. The clip is 32 pixels wide, and a 4:3 sensor with the diagonal of 35 mm film is
/// 34.61 mm wide.
struct ZoomTests {
    private let clip = Clip()

    /// The focal length in pixels at 0, 1, 1.5 and 2 s, from one cue a second.
    private func focalLengths(_ lenses: [String], position: String = "[latitude: 50.0] [longitude: 7.0]", set: String)
        throws -> [Double]
    {
        try clip.film(created: 0)
        let cues = (0..<4).map {
            "\($0 + 1)\n00:00:0\($0),000 --> 00:00:0\($0 + 1),000\n\(lenses[min($0, lenses.count - 1)]) \(position)\n\n"
        }
        try clip.scratch.write("clip.SRT", cues.joined())
        let scene = try clip.load("camera.heading=0", set).scene
        return [0, 1, 1.5, 2].map { scene.placement(at: .seconds($0)).camera.lens.focal.x }
    }

    private func expect(_ found: [Double], toBe expected: [Double]) {
        #expect(zip(found, expected).allSatisfy { abs($0 / $1 - 1) < 0.001 }, "\(found)")
    }

    @Test(arguments: [
        ["[focal_len: 24.00]", "[focal_len: 24.00]", "[focal_len: 48.00]"],
        ["[focal_len : 240]", "[focal_len : 240]", "[focal_len : 480]"],
        ["[focal_len : 240] [dzoom_ratio: 10000, delta:0],", "[iso: 100]", "[dzoom_ratio: 20000, delta:0],"],
        ["[focal_len: 12.00] [dzoom_ratio: 2.00],", "[dzoom_ratio: 2.00]", "[focal_len: 12.00] [dzoom_ratio: 4.00],"],
        ["[focal_len: 24.00] [dzoom_ratio: 1.00],", "[focal_len: 0]", "[focal_len: 48.00] [dzoom_ratio: 2.00],"],
    ])
    func eachSpellingZoomsFrom24To48Millimetres(lenses: [String]) throws {
        let found = try focalLengths(lenses, set: "hud.show=false")
        expect([found[0], found[3]], toBe: [22.19, 44.38])
    }

    @Test func theScenesLensIsTheFirstFramesAndZoomsToo() throws {
        let lenses = ["1.500", "1.500", "3.000"].map { "F/2.8, SS 60, ISO 100, EV 0, DZOOM \($0)," }
        let found = try focalLengths(lenses, position: "GPS (7.0, 50.0, 17), D 1.0m, H 9.0m", set: "camera.fov=90")
        expect(found, toBe: [16, 16, 24, 32])
    }

    @Test func theLensCountsWhenThePositionsComeFromElsewhere() throws {
        let lenses = ["[focal_len: 70.00]", "[focal_len: 166.00]"]
        let found = try focalLengths(lenses, position: "", set: "rider.log=" + clip.log("rider.csv"))
        expect(found, toBe: [64.72, 153.47, 153.47, 153.47])
    }

    @Test func aSwitchOfLensesIsAStepAtFramesBetweenMilliseconds() {
        let zoom = Zoom([(0.0, 1.0), (0.033, 1), (0.066, 3)].map { (Instant(unixSeconds: $0), $1) })
        #expect([1, 2].map { zoom.factor(at: Instant(unixSeconds: $0 * 1.001 / 30)) } == [1, 3])
    }
}
