import Geometry
import Planning
import Renderer
import Settings
import Support
import Testing

struct PatchTests {
    private func busyStage() throws -> Stage {
        var stage = Stage(width: 481, height: 271)
        stage.showEverything()
        (stage.scene.settings.hud.map, stage.scene.settings.hud.color) = (true, true)
        try stage.add("near", east: 3, north: 6, heading: 340, speed: 4) { $0.trail = 1 }
        try stage.add("ghost", east: -2, north: 14, heading: 80, speed: 3) { $0.opacity = 0.5 }
        try stage.add("behind", east: -9, north: -14, heading: 80, speed: 3)
        return stage
    }

    @Test func patchesAreTheWholePictureInPieces() throws {
        let stage = try busyStage()
        let plan = stage.plan(footage: .white)
        let (whole, patches) = try stage.withRenderer { (try $0.picture(of: plan), try $0.patches(for: plan)) }
        var pieced = RGBAImage(size: whole.size)
        for patch in patches {
            #expect(patch.x % 2 == 0)
            #expect(patch.y % 2 == 0)
            let length = patch.image.size.width * 4
            for row in 0..<patch.image.size.height {
                let start = ((patch.y + row) * whole.size.width + patch.x) * 4
                pieced.bytes[start..<start + length] = patch.image.bytes[row * length..<(row + 1) * length]
            }
        }
        #expect(pieced.differences(from: whole, over: 0).isEmpty)

        let rects = patches.map {
            Rect(
                x: Double($0.x), y: Double($0.y), width: Double($0.image.size.width),
                height: Double($0.image.size.height))
        }
        #expect(rects.allSatisfy { rect in rects.count(where: rect.overlaps) == 1 })
        #expect(rects.reduce(0) { $0 + $1.width * $1.height } < 0.6 * 481 * 271)
    }

    @Test func aFrameDoesNotDependOnThoseBeforeIt() throws {
        let stage = try busyStage()
        let used = try stage.withRenderer { renderer in
            for time in [2.0, 0.4, 0.9, 0.97] { _ = try renderer.patches(for: stage.plan(at: time)) }
            return try renderer.picture(of: stage.plan(at: 1))
        }
        let fresh = try Renderer()
        fresh.models = stage.models
        #expect(try fresh.picture(of: stage.plan(at: 1)).differences(from: used, over: 0).isEmpty)
    }

    @Test(arguments: [Vector2(300, 270), Vector2(304, 92), Vector2(-11, 13), Vector2(955, 537)])
    func aKeptStampLooksAsAFreshOneDoes(thirds: Vector2) throws {
        let (stage, place) = (Stage(), thirds / 3)
        let disc = FlatShape.circle(Vector2(1, -2), radius: 9.3, fill: .white, stroke: Stroke(.black, width: 2))
        var plan = stage.plan()
        plan.hud = [.stamp(disc, at: place + Vector2(41, 17)), .stamp(disc, at: place)]
        let drawn = try stage.withRenderer { try $0.picture(of: plan) }
        #expect(drawn.pixels(over: 0).count > 50)
        #expect(drawn.differences(from: FlatPainter().picture(of: plan.hud, size: drawn.size)).isEmpty)
    }

    @Test(arguments: [Vector2(1, 1), Vector2(101, 52), Vector2(319, 90), Vector2(160, 179)])
    func aStampsPatchesLieOnEvenPixelsWithinThePicture(place: Vector2) throws {
        let stage = Stage(width: 321, height: 181)
        var plan = stage.plan()
        plan.hud = [.stamp(.circle(.zero, radius: 9.3, fill: .white, stroke: nil), at: place)]
        let (whole, patches) = try stage.withRenderer { (try $0.picture(of: plan), try $0.patches(for: plan)) }
        let corners = patches.map { Vector2(Double($0.x), Double($0.y)) }
        #expect(patches.allSatisfy { $0.x >= 0 && $0.y >= 0 && $0.x % 2 == 0 && $0.y % 2 == 0 })
        #expect(patches.allSatisfy { $0.x + $0.image.size.width <= 321 && $0.y + $0.image.size.height <= 181 })
        let drawn = zip(patches, corners).flatMap { patch, corner in patch.image.pixels(over: 0).map { $0 + corner } }
        #expect(drawn.count > 50)
        #expect(Set(drawn) == Set(whole.pixels(over: 0)))
    }

    @Test func nothingInViewDrawsNothing() throws {
        var stage = Stage()
        try stage.add("behind", east: 0, north: -10, heading: 0)
        try stage.add("hidden", east: 0, north: 10, heading: 0) { $0.isShown = false }
        #expect(try stage.withRenderer { try $0.patches(for: stage.plan()) }.isEmpty)
    }

    @Test(arguments: [(1, 1), (2, 300), (300, 2), (17, 9)]) func drawsAtAnySize(width: Int, height: Int) throws {
        let stage = try busyStage()
        let size = PixelSize(width: width, height: height)
        let patches = try stage.withRenderer { try $0.patches(for: stage.scene.plan(at: .zero, size: size)) }
        #expect(!patches.isEmpty)
        #expect(patches.allSatisfy { $0.x + $0.image.size.width <= width && $0.y + $0.image.size.height <= height })
    }
}
