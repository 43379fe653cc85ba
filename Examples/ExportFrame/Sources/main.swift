import Curbside
import Foundation

// ExportFrame SCENE OUT.png [KEY=VALUE]...
let arguments = CommandLine.arguments.dropFirst()
let (scene, overrides) = (arguments.first ?? "scene.toml", ["hud.map=false"] + arguments.dropFirst(2))
let deadline = Date.now + 3600
let replay = try Replay(sceneFile: scene, overrides: overrides) { step, share in
    if share == 1 { print("\(step): done") }
    return Date.now < deadline
}
let middle = replay.duration / 2

if let report = replay.solveReport {
    print("solved \(report.solvedShare) of the frames, to \(report.reprojectionError) px")
    for gap in report.unsolved { print("not solved in \(gap.seconds) s, because \(gap.reason)") }
}
if let camera = replay.camera(at: middle),
    let road = replay.roadPoint(latitude: camera.latitude, longitude: camera.longitude, at: middle)
{
    print("the camera is \(-road.z) m up, at heading \(camera.heading), pitch \(camera.pitch) and roll \(camera.roll)")
    print("it looks along \(camera.worldFromCamera.applied(to: [0, 0, 1])), through \(camera.lens)")
}
for car in replay.cars(at: middle) {
    print("\(car.name) is \(car.distance.rounded()) m away")
    print("transform", car.worldFromCar.columns.map { "\($0.x) \($0.y) \($0.z) \($0.w)" }.joined(separator: " "))
    if let pixel = replay.pixel(of: car.worldFromCar.applied(to: [0, 1.5, 0]), at: middle) {
        print("its roof is at \(pixel)")
    }
}

// Park a second car where the first one ends up. A driver with one fix stands there throughout.
let parked = replay.cars(at: replay.duration).prefix(1).map {
    ("parked", [LocationFix(time: .now, latitude: $0.latitude, longitude: $0.longitude, heading: $0.heading)])
}
try Replay(sceneFile: scene, overrides: overrides, driverFixes: Dictionary(uniqueKeysWithValues: parked))
    .exportFrame(at: middle, to: arguments.dropFirst().first ?? "frame.png")
