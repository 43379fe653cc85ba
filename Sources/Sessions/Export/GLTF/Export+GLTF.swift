import CGLTF
import Foundation
import Geometry
import Planning
import Platform
import Projects
import Settings
import Support
import Tracks
import Video
import World

extension Export {
    /// An animation keyframe: the pose of the camera or of a car in one frame, in `Stage` coordinates.
    private struct Key {
        var place = Vector3.zero
        var turn = Rotation.identity
        /// glTF cannot hide a node, so a car with no fix is given a scale of zero.
        var scale = 0.0
        /// The distance that the car's tyres have rolled, in metres.
        var rolled = 0.0
    }

    /// The limit on the number of frames multiplied by the number of nodes. The file is built in memory, and a binary
    /// glTF file cannot exceed 4 GB.
    private static let mostKeys = 5_000_000

    func writeGLTF(monitor: Monitor) throws -> Outcome {
        let (scene, times) = (project.scene, Array(project.video.frameTimes[frames]))
        guard times.count * (scene.drivers.count + 1) <= Self.mostKeys else {
            let limit = Self.mostKeys / (scene.drivers.count + 1)
            throw Failure(options.output, "with these drivers it can hold \(limit) frames; use --from and --to")
        }
        guard let stage = Stage(scene, times: times) else {
            throw Failure(options.output, "the rider has no fix at these times, so the camera has no place")
        }
        monitor.requireOrderlyStop()
        let output = try PendingFile(options.output, guardedBy: outputGuard)

        var lenses: [Lens] = []
        var road = RoadMesh(scene.road, on: stage)
        var (cameraKeys, carKeys) = ([Key?](), [[Key?]](repeating: [], count: scene.drivers.count))
        for (index, time) in times.enumerated() {
            try monitor.checkCancelled()
            monitor.progress("Exporting", Double(index) / Double(times.count))
            let placement = scene.placement(at: time)
            lenses.append(placement.camera.lens)
            let footing = stage.footing(of: placement)
            if let footing { road.add(placement, at: footing) }
            cameraKeys.append(footing.map { Self.key(of: placement.camera, at: $0) })
            for (number, driver) in placement.drivers.enumerated() {
                carKeys[number].append(footing.flatMap { footing in driver.car.map { key(of: $0, at: footing) } })
            }
        }

        // The animation starts at time zero, so that it lines up with a plate that is exported from the same frames.
        let file = GLTFFile(times: times.map { $0 - times[0] })
        addCamera(to: file, keys: Self.filled(cameraKeys), lenses: lenses)
        for (driver, keys) in zip(scene.drivers, carKeys) { try add(driver, to: file, keys: Self.filled(keys)) }
        let hasSun = addSun(to: file, on: stage, at: times)
        let asphalt = GLTFMaterial(
            red: 0.08, green: 0.08, blue: 0.08, opacity: 1, metallic: 0, roughness: 0.9, clearCoat: 0, transmission: 0,
            glow: 0,
            texture: GLTFFile.none,
            hasHoles: false, isDoubleSided: false)
        file.addNode("road", mesh: file.addMesh("road", [(file.addMaterial("road", asphalt), road.triangles)]))
        guard let bytes = file.bytes else {
            throw Failure(options.output, "the scene is too large; use --from and --to")
        }
        try output.write(bytes)
        try outputGuard.requireVacancy(options.output)
        try output.commit()

        if scene.plateShift > 0.5 {
            let lens = "the lens distorts or is off centre, which a glTF camera cannot be"
            monitor.note(.note("\(lens); for footage that matches, export a video with --plate"))
        }
        let contents =
            "the camera, \(scene.drivers.count.counted("car"))\(hasSun ? ", the sun" : "") and the road, in "
            + times.count.counted("frame")
        return Outcome(frameCount: times.count, summary: "Wrote \(options.output): \(contents).")
    }

    private static func key(of camera: Camera, at footing: Stage.Footing) -> Key {
        // A glTF camera looks along its negative z, with y up.
        let cameraFromNode = Rotation(.degrees(180), about: .unitX)
        return Key(
            place: footing.origin, turn: footing.stageFromWorld * camera.attitude.worldFromCamera * cameraFromNode)
    }

    private func key(of car: PlacedCar, at footing: Stage.Footing) -> Key {
        Key(
            place: footing.place(of: car.ground),
            turn: footing.stageFromWorld * car.attitude.worldFromBody * Rotation.nodeFromBody.inverse, scale: car.scale,
            rolled: project.settings.scale.rolled(by: car))
    }

    /// Fills in the frames that have no fix. Each such frame repeats the previous keyframe, with a scale of zero.
    /// Frames before the first fix copy the first keyframe instead.
    private static func filled(_ keys: [Key?]) -> [Key] {
        var held = keys.lazy.compactMap { $0 }.first ?? Key()
        return keys.map { key in
            held = key ?? held
            held.scale = key?.scale ?? 0
            return held
        }
    }

    /// `keys` and `lenses` must each have one element for every frame, and must not be empty.
    private func addCamera(to file: GLTFFile, keys: [Key], lenses: [Lens]) {
        let (node, size) = (file.addNode("camera"), project.scene.size)
        let fields = lenses.map { Angle.radians(2 * atan(Double(size.height) / 2 / $0.plain(for: size).focal.y)) }
        file.setCamera(node, verticalField: fields[0], size: size)
        if fields.contains(where: { $0 != fields[0] }) { file.animate(node, verticalFields: fields) }
        file.animate(node, places: keys.map(\.place))
        file.animate(node, turns: keys.map(\.turn))
    }

    /// Adds the sun, with the strength that it has in the middle frame. Returns false if it does not shine then.
    private func addSun(to file: GLTFFile, on stage: Stage, at times: [TimeSpan]) -> Bool {
        let (scene, middle) = (project.scene, times[times.count / 2])
        let light = project.lighting(at: middle).light
        guard light.sunlight != .zero, let footing = stage.footing(of: scene.placement(at: middle)) else {
            return false
        }
        // The light shines along its node's negative z, so z is turned to the sun.
        let sun = footing.stageFromWorld * light.sun
        let axis = Vector3.unitZ.cross(sun)
        let turn = Rotation(.radians(atan2(axis.length, sun.z)), about: axis)
        let node = file.addNode("sun")
        file.setSun(node, irradiance: light.sunlight * (.pi * light.tone.exposure))
        file.animate(node, turns: times.map { _ in turn })
        return true
    }

    private func add(_ driver: Driver, to file: GLTFFile, keys: [Key]) throws(Failure) {
        let isDrawn = driver.settings.isShown && driver.settings.model != DriverSettings.noModel
        let car = try file.addCar(driver.settings, model: isDrawn ? project.models[driver.name] : nil)
        file.animate(car.node, places: keys.map(\.place))
        file.animate(car.node, turns: keys.map(\.turn))
        file.animate(car.node, scales: keys.map(\.scale))
        for (node, radius) in car.wheels {
            file.animate(node, turns: keys.map { Rotation(.radians($0.rolled / radius), about: .unitX) })
        }
    }
}
