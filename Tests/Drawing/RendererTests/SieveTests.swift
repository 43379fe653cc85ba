import Geometry
import Models
import Planning
import Renderer
import Settings
import Support
import TestSupport
import Testing

/// The expected pictures are OpenGL's own, when it is given every triangle.
@Suite(.enabled(if: Stage.drawsInSoftware)) struct SieveTests {
    private static let models = ["sedan", "taxi", "van", "coupe"]

    private func expectSamePictures(of stage: Stage, at times: [Double]) throws {
        let thorough = try Renderer(skipsUnseen: false)
        thorough.models = stage.models
        for time in times {
            let expected = try thorough.picture(of: stage.plan(at: time))
            #expect(expected.pixels(over: 0).count > 100, "at \(time) s")
            #expect(try stage.picture(at: time).differences(from: expected, over: 0).count == 0, "at \(time) s")
        }
    }

    @Test(arguments: 1...6 as ClosedRange<UInt64>) func trafficLosesNoPixel(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        var stage = Stage(width: 641, height: 359, fov: .random(in: 30...110, using: &random))
        stage.scene.settings.light.shadow = 0.6
        stage.scene.settings.light.quality = seed == 1 ? .best : .fast
        for number in 0..<12 {
            try stage.add(
                "car\(number)", model: Self.models[number % 4], east: .random(in: -4...4, using: &random),
                north: 8 + 4 * Double(number), heading: .random(in: 0..<360, using: &random), speed: 1.5
            ) { $0.opacity = number % 5 == 3 ? 0.5 : 1 }
        }
        try expectSamePictures(of: stage, at: (0..<20).map { Double($0) / 10 })
    }

    @Test(arguments: [-1.3, 2]) func aCarThatReachesBehindTheCameraLosesNoPixel(east: Double) throws {
        var stage = Stage(fov: 120)
        try stage.add("van", model: "van", east: east, north: 3.5, heading: 180, speed: 1)
        try expectSamePictures(of: stage, at: [0, 0.8, 1.5, 2.5])
    }

    @Test func theBacksOfAnOpenModelLoseNoPixel() throws {
        // A floor and one side wall, each a single sheet.
        let scratch = Scratch()
        let sheets = try scratch.write(
            "sheets.obj", "v -1 0 -2\nv 1 0 -2\nv 1 0 2\nv -1 0 2\nv -1 1.4 2\nv -1 1.4 -2\nf 1 2 3 4\nf 1 4 5 6\n")
        var stage = Stage()
        for heading in [60.0, 240] {
            try stage.add("sheets\(heading)", model: sheets, east: heading / 60 - 2.5, north: 10, heading: heading)
        }
        #expect(stage.models.values.allSatisfy { $0.mesh.showsBacks })
        try expectSamePictures(of: stage, at: [0])
    }
}
