import Foundation
import Geometry
import Planning
import Settings
import Support
import TestSupport
import Testing
import Tracks
import World

struct PlacementTests {
    static let origin = Coordinate(latitude: -33.9, longitude: 151.2)!
    /// 4 m by 2 m by 1.5 m, and far from its own origin, as modellers leave things.
    static let shape = CarShape(bounds: Box(low: Vector3(10, 20, -7), high: Vector3(14, 22, -5.5)))

    private func pose(_ east: Double, _ north: Double, heading: Double = 0, altitude: Double? = nil) -> VehicleState {
        var pose = VehicleState(coordinate: Self.origin.moved(by: Vector2(east, north)))
        (pose.heading, pose.altitude) = (.degrees(heading), altitude)
        return pose
    }

    /// The camera faces north unless told otherwise, with a focal length of 1000 px.
    private func scene(
        _ trajectory: any Trajectory, _ pairs: KeyValuePairs<SettingKey, SettingValue> = [:],
        facing attitude: Attitude = Attitude(heading: .zero), rider: (any Trajectory)? = nil
    ) throws -> Scene {
        let settings = try SceneSettings(pairs.map { Assignment($0, $1) })
        let camera = LoggedCameraTrack(
            rider: rider ?? Standing(pose(0, 0, altitude: 100)), attitude: attitude, method: .fixed,
            mounting: settings.camera.mounting, lens: Lens(focal: Vector2(1000, 1000), centre: Vector2(959.5, 539.5)),
            size: PixelSize(width: 1920, height: 1080))
        return Scene(
            settings: settings, clock: VideoClock(start: .epoch), cameraTrack: camera, road: settings.road(),
            rider: camera.rider,
            drivers: [Driver(settings: settings[driver: "a"], trajectory: trajectory, shape: Self.shape)])
    }

    private func car(_ pose: VehicleState, _ pairs: KeyValuePairs<SettingKey, SettingValue> = [:]) throws -> PlacedCar {
        try #require(try scene(Standing(pose), pairs).placement(at: .zero).drivers[0].car)
    }

    private func track(_ edit: (inout Fix, Double) -> Void) throws -> LoggedTrajectory {
        let fixes = (0...20).map { second in
            var fix = Fix(
                time: Instant(unixSeconds: Double(second)), coordinate: pose(0, 10 * Double(second)).coordinate)
            edit(&fix, Double(second))
            return fix
        }
        let linear = try SceneSettings([Assignment("placement.motion", .text("linear"))]).placement
        return LoggedTrajectory(try Track(fixes), placement: linear)
    }

    @Test(arguments: [0.0, 37, 90, 180, 301])
    func aCarTurnsOnTheSpot(heading: Double) throws {
        let transform = try car(pose(5, 30, heading: heading)).worldFromModel
        let centre = transform * Vector3(12, 21, -6.25)
        #expect((centre - Vector3(5, 30, -0.75)).length < 1e-6)
        let radians = heading * .pi / 180
        #expect(
            (transform * Vector3(14, 21, -6.25) - centre - Vector3(2 * sin(radians), 2 * cos(radians), 0)).length < 1e-9
        )
    }

    @Test(arguments: [0.1, 1, 3, 40])
    func theWheelsTouchTheGroundAtEveryScale(scale: Double) throws {
        let car = try car(pose(5, 300, heading: 70), ["scale.min": .number(scale), "scale.max": .number(scale)])
        let heights = Self.shape.bounds.corners.map { (car.worldFromModel * $0).z }
        #expect(heights.count { abs($0 + 1.5) < 1e-9 } == 4)
        #expect(heights.count { abs($0 + 1.5 - 1.5 * scale) < 1e-9 } == 4)
    }

    @Test func oneBadHeadingLeavesNoTrace() throws {
        let good = try scene(track { fix, _ in fix.heading = .degrees(10) })
        let spoilt = try scene(track { $0.heading = .degrees($1 == 5 ? 140 : 10) })
        for second in 0...20 {
            let transforms = try [good, spoilt].map {
                try #require($0.placement(at: .seconds(Double(second))).drivers[0].car).worldFromModel
            }
            #expect(((transforms[0].x - transforms[1].x).length < 1e-9) == (second != 5))
        }
    }

    @Test(arguments: [(100.0, 3.0), (333, 3), (500, 2), (667, 1.5), (5000, 1.5)])
    func theDistanceRuleIsClampedBothWays(distance: Double, scale: Double) throws {
        #expect(abs(try car(pose(0, distance), ["scale.rule": .text("distance")]).scale - scale) < 1e-6)
    }

    /// At 500 m a 4 m car is 8 px long, and 48 are wanted.
    @Test func theLegibleRuleOnlyEverEnlarges() throws {
        #expect(try car(pose(0, 50)).scale == 1)
        #expect(abs(try car(pose(0, 500)).scale - 6) < 0.001)
        #expect(try car(pose(0, 500), ["scale.rule": .text("life")]).scale == 1)
        let small = try scene(Standing(pose(0, 500))).placement(at: .zero, size: PixelSize(width: 960, height: 540))
        #expect(abs(try #require(small.drivers[0].car).scale - 6) < 0.001)
    }

    /// Head-on, its 2 m of width are 4 px. At 45° it shows (4 + 2) / √2 m.
    @Test(arguments: [(180.0, 12.0), (90, 6), (45, 5.657)])
    func theLegibleRuleCanMeasureWhatIsSeen(heading: Double, scale: Double) throws {
        let far = pose(0, 500, heading: heading)
        #expect(abs(try car(far, ["scale.measure": .text("seen")]).scale - scale) < 0.001)
        #expect(abs(try car(far).scale - 6) < 0.001)
        #expect(try car(pose(0, 30, heading: heading), ["scale.measure": .text("seen")]).scale == 1)
    }

    /// A car 50 m away weaves across the picture and out of it on both sides, at up to 900 px a second.
    @Test func aFollowingCropGlidesAndKeepsTheCar() throws {
        let fixes = (0...200).map { step in
            let seconds = Double(step) / 10
            return Fix(time: Instant(unixSeconds: seconds), coordinate: pose(60 * sin(0.75 * seconds), 50).coordinate)
        }
        let scene = try scene(LoggedTrajectory(try Track(fixes), placement: SceneSettings().placement))
        let times = (0..<600).map { TimeSpan.seconds(Double($0) / 30) }
        let centred = Framing(scene.size, in: PixelSize(width: 608, height: 1080), fit: .follow)
        let crops = scene.following(centred, frames: times.indices, times: times)
        for (time, crop) in zip(times, crops) {
            let column = 959.5 + 1200 * sin(0.75 * time.seconds)
            if (45...1875).contains(column) { #expect((40...568).contains(column + Double(crop.left))) }
            #expect((608 - 1920...0).contains(crop.left))
            #expect(crop.top == 0)
        }
        let speeds = zip(crops.dropFirst(), crops).map { $0.left - $1.left }
        // A crop that kept the car in its middle would stop dead at the footage's edge, from 25 px a frame.
        #expect(largestDifference(Array(speeds.dropFirst()), speeds.dropLast()) <= 6)
        #expect(scene.following(centred, frames: 290..<310, times: times) == Array(crops[290..<310]))
    }

    @Test func aCarThatACropCutsOffGetsAMarkerAndKeepsItsSize() throws {
        let scene = try scene(Standing(pose(300, 500)))
        let tall = Framing(scene.size, in: PixelSize(width: 608, height: 1080), fit: .crop)
        let (whole, cut) = (scene.plan(at: .zero), scene.plan(at: .zero, framing: tall, observations: .init()))
        #expect(whole.pointers.map(\.kind) == [.arrow])
        #expect(cut.pointers.map(\.kind) == [.marker])
        #expect(cut.cars == whole.cars)
        #expect(cut.hud.compactMap(\.bounds).allSatisfy(Rect(tall.size).inset(by: -4).encloses))
    }

    @Test func theGroundPointLandsWhereAPinholePutsIt() throws {
        #expect((try #require(try car(pose(3, 30)).pixel) - Vector2(1059.5, 589.5)).length < 1e-4)
        let shifted = try car(pose(0, 28), ["driver.a.shift": .list([.number(3), .number(2)])])
        #expect((try #require(shifted.pixel) - Vector2(1059.5, 589.5)).length < 0.001)
    }

    @Test func theMountingTurnsWithinTheRidersOwnAxes() throws {
        let climbing = Attitude(heading: .zero, pitch: .degrees(10))
        let scene = try scene(Standing(pose(0, 30)), ["camera.yaw": .number(90)], facing: climbing)
        // Looking out of the right window of a climbing car, the picture's right side is the lower.
        let attitude = scene.placement(at: .zero).camera.attitude
        let errors = [attitude.heading.degrees - 90, attitude.pitch.degrees, attitude.roll.degrees - 10]
        #expect(errors.allSatisfy { abs($0) < 1e-9 })
    }

    @Test func aCarIsVisibleOffscreenOrBehind() throws {
        #expect(
            try [pose(0, 30), pose(60, 30), pose(0, -30)].map { try car($0).visibility } == [
                .visible, .offscreen, .behind,
            ])
        #expect(try car(pose(0, -30)).pixel == nil)
    }

    @Test func aCarFadesAsTheCameraComesInside() throws {
        let fades = try [0, 2.5, 4].map { try car(pose(0, $0), ["camera.height": .number(1)]).fade }
        #expect(fades[0] == 0)
        #expect(abs(fades[1] - 0.5) < 1e-4)
        #expect(fades[2] == 1)
    }

    @Test func onlyLoggedGroundTakesTheLogsAltitude() throws {
        let high = pose(0, 30, altitude: 140)
        #expect(try car(high).ground.z == -1.5)
        #expect(abs(try car(high, ["placement.ground": .text("logged")]).ground.z - 40) < 0.001)
    }

    @Test(arguments: [(0.0, 1.0), (180, -1)])
    func pathGroundTakesTheRidersOwnHeightAndSlope(heading: Double, climb: Double) throws {
        var scene = try scene(
            Standing(pose(3, 105, heading: heading, altitude: -20)), ["placement.ground": .text("path")])
        scene.road = scene.settings.road(along: RiderPath(try track { $0.altitude = 100 + $1 }.poses))
        let car = try #require(scene.placement(at: .zero).drivers[0].car)
        #expect(abs(car.ground.z - (10.5 - 1.5)) < 0.02)
        #expect(abs(car.attitude.pitch.radians - climb * atan(0.1)) < 0.001)
    }

    /// A road that rises by a tenth towards the east.
    private struct Banked: RoadSurface {
        func elevation(of camera: Camera, at time: Instant) -> Double { 1.5 }

        func ground(under pose: VehicleState, from camera: Camera, at time: Instant) -> Ground? {
            guard let offset = camera.position?.coordinate.offset(to: pose.coordinate) else { return nil }
            return Ground(point: Vector3(offset, offset.x / 10 - 2), normal: Vector3(-0.1, 0, 1).normalized)
        }
    }

    @Test(arguments: [0.0, 40, 90]) func everyWheelTouchesABankedRoad(heading: Double) throws {
        var scene = try scene(Standing(pose(5, 30, heading: heading)))
        scene.road = Banked()
        let car = try #require(scene.placement(at: .zero).drivers[0].car)
        let corners = Self.shape.bounds.corners.map { car.worldFromModel * $0 }
        #expect(corners.count { abs($0.z - ($0.x / 10 - 2)) < 1e-9 } == 4)
    }

    @Test func carsAndTrailsArePlacedFromTheCameraAndNotFromTheRidersFix() throws {
        var scene = try scene(track { _, _ in }, ["driver.a.trail": .number(3)])
        let plan = scene.plan(at: .seconds(5))
        try #require(!plan.trails.isEmpty)
        scene.rider = Standing(pose(20, -10))
        #expect(scene.plan(at: .seconds(5)).cars == plan.cars)
        #expect(scene.plan(at: .seconds(5)).trails == plan.trails)
    }

    @Test func theStatusSaysWhyNoCarIsDrawn() throws {
        let north = try track { _, _ in }
        var scene = try scene(north)
        #expect(
            [-5, 5, 30].map { scene.placement(at: .seconds($0)).status } == [.waitingForDriver, .tracking, .signalLost])
        #expect(scene.whyNothingAppears(at: [.seconds(5)]) == nil)
        scene = try self.scene(north, facing: Attitude(heading: .degrees(180)))
        #expect(scene.whyNothingAppears(at: [.seconds(5)])?.hasPrefix("a stays behind the camera, 50 m away") == true)
        scene = try self.scene(north, rider: north)
        #expect(scene.placement(at: .seconds(-5)).status == .waitingForRider)
    }
}
