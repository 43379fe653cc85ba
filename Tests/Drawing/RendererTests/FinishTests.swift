import Foundation
import Geometry
import Planning
import Scenery
import Support
import TestSupport
import Testing

/// The footage's look and its local light, as they are given to a car.
struct FinishTests {
    private var stage = Stage()

    init() throws { try stage.add("van", model: "van", east: 0, north: 12, heading: 90) }

    private func picture(at seconds: Double = 0, change: (inout FootageLook) -> Void = { _ in }) throws -> RGBAImage {
        var (observations, look) = (FrameObservations(), FootageLook())
        change(&look)
        observations.look = look
        let plan = stage.scene.plan(at: .seconds(seconds), observations: observations)
        return try stage.withRenderer { try $0.picture(of: plan) }
    }

    /// One channel of the pixels that the van covers fully.
    private func levels(of image: RGBAImage, channel: Int = 1) -> [Double] {
        stride(from: 0, to: image.bytes.count, by: 4).filter { image.bytes[$0 + 3] == 255 }.map {
            Double(image.bytes[$0 + channel])
        }
    }

    private func mean(_ values: [Double]) -> Double { values.reduce(0, +) / Double(values.count) }

    @Test func grainIsNewInEachFrameAndTheSameInEveryRun() throws {
        let (clean, grainy) = (try picture(), try picture { $0.grain = 4 })
        let differences = zip(levels(of: clean), levels(of: grainy)).map { ($0 - $1) * ($0 - $1) }
        #expect(abs(mean(differences).squareRoot() - 4) < 0.4)
        #expect(try picture(at: 0.04) { $0.grain = 4 } != grainy)
        #expect(try picture { $0.grain = 4 } == grainy)
    }

    @Test func aCarIsNoCrisperThanTheFootage() throws {
        let alphas = try [picture(), picture { $0.blur = 1.5 }].map { image in
            stride(from: 3, to: image.bytes.count, by: 4).map { Double(image.bytes[$0]) }
        }
        #expect(abs(mean(alphas[1]) / mean(alphas[0]) - 1) < 0.01)
        #expect(alphas[1].count { 20 < $0 && $0 < 235 } > 2 * alphas[0].count { 20 < $0 && $0 < 235 })
    }

    @Test mutating func aPassingCarIsStreakedByItsMotionWhileTheShutterIsOpen() throws {
        try stage.add("fast", east: 0, north: 10, heading: 90, speed: 20)
        var observations = FrameObservations(meanColor: .black)
        observations.snapshots = Snapshots(current: Snapshot(RGBAImage(size: Snapshot.size), at: .zero))
        let plan = stage.scene.plan(at: .zero, size: PixelSize(width: 960, height: 540), observations: observations)
        #expect(plan.cars[0].streak.length < 0.01)
        let metres = 20 * plan.light.shutter.seconds
        #expect(abs(plan.cars[1].streak.x - min(19.2, 3 * stage.camera.lens.focal.x * metres / 10)) < 0.1)
    }

}
