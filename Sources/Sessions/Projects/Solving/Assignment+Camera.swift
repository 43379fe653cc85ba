import Alignment
import Geometry
import Settings
import Support
import World

// Converts the results of the camera solve into assignments for a scene file.
extension Project {
    /// Returns assignments for the camera keys that were measured from the picture. `stated` is the scene's current
    /// camera settings. The focal length is written with the same keys that `stated` uses.
    func findings(for stated: CameraSettings) -> [Assignment] {
        guard let solve else { return [] }
        var found = solve.track.foundMounting.map { Assignment.mounting($0, withRoll: true) } ?? []
        if let metres = solve.report.height?.metres, !settings.given.contains("camera.height") {
            found.append(Assignment("camera.height", rounding: metres))
        }
        // `camera.readout` describes a top-to-bottom readout, so it is not written for a portrait video, whose sensor
        // is read from side to side.
        if solve.report.readout != nil, let shutter = solve.track.shutter, scene.size.width >= scene.size.height {
            found.append(Assignment("camera.readout", rounding: shutter.readout))
        }
        guard solve.report.focalDeviation != nil else { return found }
        for (key, part) in [("camera.cx", \Vector2.x), ("camera.cy", \.y)]
        where solve.lens.centre[keyPath: part] != sources.lens.centre[keyPath: part] {
            found.append(Assignment(SettingKey(key), rounding: solve.lens.centre[keyPath: part]))
        }
        found += Assignment.focalLength(of: solve.lens, size: scene.size, like: stated)
        guard sources.soughtLens != .focalLength else { return found }
        func model(_ name: String, _ terms: Double...) -> [Assignment] {
            [
                Assignment("camera.lens", .text(name)),
                Assignment("camera.distortion", .list(terms.map { .number(($0 * 1e5).rounded() / 1e5) })),
            ]
        }
        return switch solve.lens.model {
        case .pinhole, .equirectangular: found
        case .brown(let k1, let k2, _, _, _): found + model("brown", k1, k2)
        case .fisheye(let k1, let k2, let k3, let k4): found + model("fisheye", k1, k2, k3, k4)
        }
    }
}

extension Assignment {
    fileprivate init(_ key: SettingKey, rounding number: Double) {
        self.init(key, .number((number * 1000).rounded() / 1000))
    }

    static func mounting(_ mounting: Attitude, withRoll: Bool) -> [Assignment] {
        Attitude.mountingKeys.prefix(withRoll ? 3 : 2).map {
            Assignment($0.key, rounding: mounting[keyPath: $0.angle].signed.degrees)
        }
    }

    /// Returns the focal length as `camera.fx` or `camera.fy` if the scene uses those keys, and otherwise as
    /// `camera.fov`.
    static func focalLength(of lens: Lens, size: PixelSize, like stated: CameraSettings) -> [Assignment] {
        guard stated.fx != nil || stated.fy != nil else {
            let middle = Vector2(Double(size.width - 1), Double(size.height - 1)) / 2
            let span = Lens(focal: lens.focal, centre: middle, model: lens.model).fieldOfView(width: size.width)
            return [Assignment("camera.fov", rounding: max(span.degrees, 1))]
        }
        return [("camera.fx", stated.fx, lens.focal.x), ("camera.fy", stated.fy, lens.focal.y)].filter { $0.1 != nil }
            .map { Assignment(SettingKey($0.0), rounding: $0.2.clamped(to: 1...1e6)) }
    }
}
