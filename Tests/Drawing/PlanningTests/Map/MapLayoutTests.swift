import Geometry
import Planning
import Settings
import Support
import TestSupport
import Testing
import Tracks
import World

struct MapLayoutTests {
    /// Due east at 10 m/s, from `start` at time zero.
    private struct Eastward: Trajectory {
        let start: Coordinate

        func whereabouts(at time: Instant) -> Whereabouts {
            .at(VehicleState(coordinate: start.moved(by: Vector2(10 * time.unixSeconds, 0))))
        }
        var outline: [[Coordinate]] { [(0...100).map { start.moved(by: Vector2(100 * Double($0), 0)) }] }
    }

    private let frame = Rect(x: 100, y: 50, width: 400, height: 300)

    private func place(_ latitude: Double, _ longitude: Double) throws -> Coordinate {
        try #require(Coordinate(latitude: latitude, longitude: longitude))
    }

    /// A minute of video, in which a car passes 200 m north of the rider.
    private func scene(at rider: Coordinate) -> Scene {
        let car = Driver(
            settings: DriverSettings(name: "car"), trajectory: Eastward(start: rider.moved(by: Vector2(-300, 200))),
            shape: CarShape(bounds: Box(low: .zero, high: Vector3(4, 2, 1.5))))
        let camera = LoggedCameraTrack(
            rider: Standing(VehicleState(coordinate: rider)), attitude: Attitude(heading: .degrees(90)), method: .fixed,
            lens: Lens(fieldOfView: .degrees(60), width: 1920, height: 1080), size: PixelSize(width: 1920, height: 1080)
        )
        var scene = Scene(
            settings: SceneSettings(), clock: VideoClock(start: .epoch), cameraTrack: camera,
            road: SceneSettings().road(), rider: camera.rider, drivers: [car])
        scene.map.videoDuration = .seconds(60)
        return scene
    }

    @Test(arguments: [(50.0, 8.0), (-16.8, 179.9999), (80.0, -40.0)])
    func holdsStillAndShowsEveryoneAtTrueScale(latitude: Double, longitude: Double) throws {
        let rider = try place(latitude, longitude)
        let scene = scene(at: rider)
        let view = scene.mapView(for: scene.mapState(at: .zero), in: frame)
        #expect((600...1000).contains(view.metresPerPixel * frame.width))  // the minute's drive, not the log's 10 km
        for seconds in [0.0, 17, 60] {
            let state = scene.mapState(at: .seconds(seconds))
            #expect(scene.mapView(for: state, in: frame) == view)
            let pixel = view.pixel(of: try #require(state.pins.first).coordinate)
            #expect(frame.inset(by: 30).contains(pixel))
            let metres = (pixel - view.pixel(of: rider)) * view.metresPerPixel
            #expect((metres - Vector2(10 * seconds - 300, -200)).length < 3)
        }
    }

    @Test func aSpanFollowsTheRider() throws {
        let rider = try place(50, 8)
        var scene = scene(at: rider)
        scene.settings.map.span = 800
        let view = scene.mapView(for: scene.mapState(at: .zero), in: frame)
        #expect((view.pixel(of: rider) - frame.centre).length < 1e-6)
        #expect(abs(view.pixel(of: rider.moved(by: Vector2(400, 0))).x - frame.right) < 1)
    }

    @Test func pansAndZoomsUnderThePointer() throws {
        let view = MapView(centre: try place(50, 8), metresPerPixel: 2, frame: frame)
        let pointer = Vector2(150, 300)
        let held = try #require(view.coordinate(at: pointer))
        #expect((view.zoomed(by: 3, about: pointer).pixel(of: held) - pointer).length < 1e-4)
        #expect(abs(view.zoomed(by: 4, about: frame.centre).metresPerPixel - 0.5) < 1e-9)
        #expect((view.panned(by: Vector2(30, -9)).pixel(of: held) - Vector2(180, 291)).length < 1e-4)
    }

    @Test func findsWhatIsUnderThePointer() throws {
        let rider = try place(50, 8)
        let state = scene(at: rider).mapState(at: .zero)
        let view = MapView(centre: rider, metresPerPixel: 2, frame: frame)
        let tip = frame.centre + Vector2(-150, -100)
        #expect(state.pin(at: tip - Vector2(0, 40), in: view, unit: 2)?.name == "car")
        #expect(state.pin(at: tip + Vector2(0, 20), in: view, unit: 2) == nil)
        #expect(state.isRider(at: frame.centre + Vector2(15, 0), in: view, unit: 2))
        #expect(!state.isRider(at: tip, in: view, unit: 2))
    }

    /// 50° N, 8° E is 890555.93 m east and 6446275.84 m north in EPSG:3857, whose world is 40075016.69 m wide.
    @Test func laysTilesWhereWebMercatorHasThem() throws {
        let view = MapView(centre: try place(50, 8), metresPerPixel: 3, frame: frame)
        let (tile, rect) = try #require(view.tiles(unit: 1).first { $0.rect.contains(frame.centre) })
        let exact = Vector2(0.5 + 890_555.93 / 40_075_016.69, 0.5 - 6_446_275.84 / 40_075_016.69) * 32768
        #expect(tile == Tile(zoom: 15, x: Int(exact.x), y: Int(exact.y)))
        #expect(abs((frame.centre.x - rect.x) / rect.width - (exact.x - Double(tile.x))) < 0.005)
        #expect(abs((frame.centre.y - rect.y) / rect.height - (exact.y - Double(tile.y))) < 0.005)
    }

    @Test func tilesWrapAtTheDateLineAndEndShortOfThePoles() throws {
        let tiles = MapView(centre: try place(0, 180), metresPerPixel: 150, frame: frame).tiles(unit: 1)
        #expect(Set(tiles.map(\.tile.x)) == [0, 1023])
        #expect(MapView(centre: try place(90, 0), metresPerPixel: 1, frame: frame).tiles(unit: 1).isEmpty)
    }

    @Test func theScaleBarIsRound() {
        #expect(
            [19, 240, 999, 5200].map { ScaleBar(atMost: $0, units: .metric).text } == [
                "10 m", "200 m", "500 m", "5 km",
            ])
        #expect([160, 3300].map { ScaleBar(atMost: $0, units: .imperial).text } == ["500 ft", "2 mi"])
        #expect(abs(ScaleBar(atMost: 160, units: .imperial).metres - 152.4) < 1e-9)
    }

    @Test func theFieldOfViewPointsWhereTheCameraDoes() throws {
        let rider = try place(50, 8)
        let scene = scene(at: rider)
        let view = MapView(centre: rider, metresPerPixel: 2, frame: frame)
        let wedges = scene.mapShapes(for: scene.mapState(at: .zero), in: view, unit: 1).compactMap { shape in
            if case .polygon(let points, _, _) = shape, points.first == frame.centre { points } else { nil }
        }
        let wedge = try #require(wedges.first)
        let edges = [wedge[1], wedge[wedge.count - 1]].map { ($0 - frame.centre).normalized }
        #expect((edges[0] - Vector2(0.866, -0.5)).length < 0.01)
        #expect((edges[1] - Vector2(0.866, 0.5)).length < 0.01)
    }
}
