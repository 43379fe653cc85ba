import Geometry
import Models
import Planning
import Renderer
import Settings
import Support
import Tracks
import World

/// A car that drives in a straight line, and is at `pose` when the video starts.
struct Straight: Trajectory {
    let pose: VehicleState

    func whereabouts(at time: Instant) -> Whereabouts {
        var now = pose
        now.odometer = pose.speed * (time - Stage.start).seconds
        now.coordinate = pose.coordinate.moved(by: (pose.heading ?? .zero).direction * now.odometer)
        return .at(now)
    }

    var outline: [[Coordinate]] {
        [[-5.0, 5].compactMap { whereabouts(at: Stage.start + .seconds($0)).pose?.coordinate }]
    }
}

/// A camera that faces north from 1.5 m over a street in Lisbon, and the cars in front of it.
struct Stage {
    /// 21 June 2024 at 15:00 UTC. The sun is in the west-south-west, 56° high.
    static let start = Instant(unixSeconds: 1_718_982_000)
    private static let lisbon = Coordinate(latitude: 38.72, longitude: -9.14)!

    private static let loaded = Locked<[String: Model]>([:])

    /// Cars are placed from here.
    var place = Stage.lisbon
    var scene: Scene
    var camera: LoggedCameraTrack { didSet { (scene.cameraTrack, scene.rider) = (camera, camera.rider) } }
    var models: [String: Model] = [:]

    /// Nothing but cars is drawn until a test asks for it.
    init(width: Int = 320, height: Int = 180, fov: Double = 60, lens: Lens.Model = .pinhole) {
        var settings = SceneSettings()
        (settings.hud.isShown, settings.arrow.isShown, settings.light.shadow) = (false, false, 0)
        settings.scale.rule = .life
        camera = LoggedCameraTrack(
            rider: Standing(VehicleState(coordinate: Self.lisbon)), attitude: Attitude(heading: .zero), method: .fixed,
            lens: Lens(fieldOfView: .degrees(fov), width: width, height: height, model: lens),
            size: PixelSize(width: width, height: height))
        scene = Scene(
            settings: settings, clock: VideoClock(start: Self.start), cameraTrack: camera, road: settings.road(),
            rider: camera.rider, drivers: [])
    }

    mutating func showEverything() {
        (scene.settings.hud.isShown, scene.settings.arrow.isShown, scene.settings.light.shadow) = (true, true, 0.5)
    }

    mutating func add(
        _ name: String, model: String = "sedan", east: Double, north: Double, heading: Double, speed: Double = 0,
        adjust: (inout DriverSettings) -> Void = { _ in }
    ) throws {
        var settings = DriverSettings(name: name)
        adjust(&settings)
        let model = try Self.loaded.withLock { loaded in
            var plain = DriverSettings(name: name)
            plain.model = model
            let found = try loaded[model] ?? Model.load(plain)
            loaded[model] = found
            return found
        }
        var pose = VehicleState(coordinate: place.moved(by: Vector2(east, north)))
        (pose.heading, pose.course, pose.speed) = (.degrees(heading), .degrees(heading), speed)
        scene.drivers.append(Driver(settings: settings, trajectory: Straight(pose: pose), shape: model.shape))
        models[name] = model
    }

    func plan(at seconds: Double = 0, footage: Color? = nil) -> FramePlan {
        scene.plan(at: .seconds(seconds), observations: FrameObservations(meanColor: footage))
    }

    /// One renderer serves every test, since starting one costs more than most tests do.
    private static let shared = Locked<Renderer?>(nil)

    /// A GPU draws every car at the best quality.
    static let drawsInSoftware = (try? Stage().withRenderer { $0.isSoftware }) ?? true

    func withRenderer<Result: Sendable>(_ work: (Renderer) throws -> Result) throws -> Result {
        try Self.shared.withLock { shared in
            if shared == nil { shared = try Renderer() }
            let renderer = shared!
            renderer.models = models
            return try work(renderer)
        }
    }

    func picture(at seconds: Double = 0, footage: Color? = nil, over background: RGBAImage? = nil) throws -> RGBAImage {
        try picture(of: plan(at: seconds, footage: footage), over: background)
    }

    func picture(of plan: FramePlan, over background: RGBAImage? = nil) throws -> RGBAImage {
        try withRenderer { try $0.picture(of: plan, over: background) }
    }

    /// Where a point is in the picture. Its height is over the road.
    func pixel(east: Double, north: Double, height: Double) -> Vector2 {
        plan().camera.pixel(of: Vector3(east, north, height - 1.5)) ?? .zero
    }
}
