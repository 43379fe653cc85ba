import Foundation
import Geometry
import Planning
import Scenery
import Settings
import Support
import Testing
import Tracks
import World

/// A van stands side-on 20 m ahead, before a wall at 60 m. A board at 8 m covers its east half: columns 160 to 215.
struct OcclusionTests {
    private var stage = Stage()
    private var lens: Lens { stage.camera.lens }
    private let size = PixelSize(width: 320, height: 180)

    init() throws {
        try stage.add("van", model: "van", east: 0, north: 20, heading: 90)
        stage.scene.settings.occlusion.style = .hidden
    }

    /// The metres north to what a pixel shows, and a pattern on it, from a camera so far east. The board may be moved.
    private func seen(column: Int, row: Int, east: Double = 0, boardShift: Double = 0) -> (north: Double, level: Double)
    {
        let (across, down) = (
            (Double(column) - lens.centre.x) / lens.focal.x, (Double(row) - lens.centre.y) / lens.focal.y
        )
        let isBoard = (0...1.6).contains(east + 8 * across - boardShift)
        let north = min(isBoard ? 8 : 60, down > 0 ? 1.5 / down : 60)
        let (u, v) = ((east + north * across - (north == 8 ? boardShift : 0)) * 170 / north, down * 170)
        return (
            north,
            (north == 8 ? 170 : 90) + 22 * sin(u + 2 * sin(v * 0.7)) + 18 * sin(u * 0.37 + v) + 12
                * sin(u * 0.13 - v * 0.45)
        )
    }

    private func grey(_ level: (Int, Int) -> Double) -> GreyImage {
        GreyImage(size: size, bytes: (0..<320 * 180).map { UInt8(level($0 % 320, $0 / 320).integer(in: 0...255)) })
    }

    /// The camera moves sideways to these metres east, and the board by `boardSpeed` times as far.
    private func parallax(at easts: [Double], boardSpeed: Double = 0) -> FrameObservations {
        var observations = FrameObservations()
        let picture = grey { seen(column: $0, row: $1).level }
        observations.pictures = LumaPair(reduced: picture, full: picture)
        observations.parallax = Parallax(
            lens: lens,
            neighbours: easts.map { east in
                Parallax.Neighbour(
                    picture: grey { seen(column: $0, row: $1, east: east, boardShift: boardSpeed * east).level },
                    lens: lens, neighbourFromCamera: .identity, position: Vector3(east, 0, 0), delay: east / 4)
            })
        return observations
    }

    /// The van's mean opacity below its windows, from 0 to 255, just beside the board and just behind it.
    private func opacities(_ observations: FrameObservations, in stage: Stage? = nil) throws -> (
        beside: Int, behind: Int
    ) {
        let stage = stage ?? self.stage
        let image = try stage.withRenderer {
            try $0.picture(of: stage.scene.plan(at: .zero, observations: observations))
        }
        func mean(_ columns: Range<Int>) -> Int {
            columns.flatMap { column in (97..<104).map { Int(image.bytes[4 * ($0 * 320 + column) + 3]) } }.reduce(0, +)
                / (7 * columns.count)
        }
        return (mean(136..<157), mean(163..<180))
    }

    @Test func parallaxHidesWhatIsBehindTheBoardAndNothingElse() throws {
        let (beside, behind) = try opacities(parallax(at: [-0.6, -0.3, 0.3, 0.6]))
        #expect(beside > 250)
        #expect(behind < 5)
    }

    @Test(arguments: [(OcclusionSettings.Style.faint, 45...65), (.off, 255...255)])
    mutating func theStyleSaysWhatIsLeft(style: OcclusionSettings.Style, left: ClosedRange<Int>) throws {
        stage.scene.settings.occlusion.style = style
        #expect(left.contains(try opacities(parallax(at: [-0.4, 0.4])).behind))
    }

    @Test(arguments: [[], [-0.001, 0.001]])
    func aStandingCameraCannotTellAndDrawsTheCar(easts: [Double]) throws {
        #expect(try opacities(parallax(at: easts)) == (255, 255))
    }

    @Test func aThingThatMovesAlongDoesNotHideIt() throws {
        let (beside, behind) = try opacities(parallax(at: [-0.6, -0.3, 0.3, 0.6], boardSpeed: 1))
        #expect(beside > 250)
        #expect(behind > 250)
    }

    /// The camera goes east at 4 m/s, so the board sweeps by at half a radian a second. So does the side of a real van,
    /// 19 m away, that goes west at 5.5 m/s. Its log may be a little off, and the ghost of a lap has no real van.
    @Test(arguments: [
        (270.0, 5.5, false, true), (270, 6.2, false, true), (90, 5.5, false, false), (270, 5.5, true, false),
    ])
    func aRealCarDoesNotHideItsOwnModel(heading: Double, speed: Double, isGhost: Bool, isDrawn: Bool) throws {
        var stage = Stage()
        try stage.add("van", model: "van", east: 0, north: 20, heading: heading, speed: speed) {
            $0.lap = isGhost ? .best : nil
        }
        stage.scene.settings.occlusion.style = .hidden
        let behind = try opacities(parallax(at: [-0.6, -0.3, 0.3, 0.6]), in: stage).behind
        #expect(isDrawn ? behind > 250 : behind < 5)
    }

    @Test(arguments: [true, false])
    func aDepthMapIsScaledToTheRoad(isNearBright: Bool) throws {
        var observations = FrameObservations()
        observations.depth = grey { column, row in
            let metres = seen(column: column, row: row).north
            return isNearBright ? 20 + 900 / metres : 10 + 4 * metres
        }
        let (beside, behind) = try opacities(observations)
        #expect(beside > 250)
        #expect(behind < 5)
    }

    @Test func aMatteHidesWhereItIsWhite() throws {
        var observations = FrameObservations()
        observations.matte = RGBAImage(
            size: size, bytes: grey { column, _ in column < 160 ? 0 : 255 }.bytes.flatMap { [$0, $0, $0, 255] })
        #expect(try opacities(observations) == (255, 0))
    }

    @Test(arguments: [(8.0, 6.0, true), (8, 0.5, false), (16, 6, false), (30, 6, false)])
    mutating func aMappedWallHidesACarThatIsWellBehindIt(north: Double, height: Double, hides: Bool) throws {
        let corners = [(0.0, 0.0), (5, 0), (5, 1), (0, 1), (0, 0)].map {
            Mercator.point(of: stage.place.moved(by: Vector2($0, north + $1)))
        }
        let building = try #require(StreetMap.Feature(.building, name: nil, points: corners, height: height))
        stage.scene.map.streets = StreetMap(features: [building], houses: [], towns: [])
        let (beside, behind) = try opacities(FrameObservations())
        #expect(beside > 250)
        #expect(hides ? behind < 5 : behind > 250)
    }

    @Test(arguments: [(0.0, 255), (1.6, 0)])
    mutating func aCrestHidesWhatIsBeyondIt(rise: Double, left: Int) throws {
        // A hump half way to the van. At 1.6 m it reaches over the camera, and so over all rows below the horizon.
        let poses = (-10...40).map { north in
            var pose = VehicleState(coordinate: stage.place.moved(by: Vector2(0, Double(north))))
            pose.altitude = rise * (1 - abs(Double(north) - 10).smoothStep(from: 5, to: 8))
            return pose
        }
        stage.camera.rider = Standing(poses[10])
        stage.scene.settings.placement.ground = .path
        stage.scene.road = stage.scene.settings.road(along: RiderPath(poses))
        #expect(try opacities(FrameObservations()).beside == left)
    }

    @Test mutating func aShadowIsHiddenTooAndTheArrowIsNot() throws {
        (stage.scene.settings.light.shadow, stage.scene.settings.arrow.isShown) = (0.5, true)
        let plans = [FrameObservations(), parallax(at: [-0.6, -0.3, 0.3, 0.6])].map {
            stage.scene.plan(at: .zero, observations: $0)
        }
        let images = try stage.withRenderer { renderer in try plans.map { try renderer.picture(of: $0) } }
        func alphas(rows: Range<Int>, columns: Range<Int>) -> [Int] {
            images.map { image in
                rows.flatMap { row in columns.map { Int(image.bytes[4 * (row * 320 + $0) + 3]) } }.reduce(0, +)
            }
        }
        let (shadow, open, arrow) = (
            alphas(rows: 108..<114, columns: 166..<180), alphas(rows: 108..<114, columns: 138..<154),
            alphas(rows: 0..<76, columns: 160..<180)
        )
        #expect(shadow[1] * 20 < shadow[0])
        #expect(open[1] * 100 > open[0] * 95)
        #expect(arrow[0] > 0)
        #expect(arrow[1] == arrow[0])
    }
}
