import Geometry
import Support

extension SceneSettings {
    private static let distanceConstants: [SettingKey] = ["scale.reference", "scale.min", "scale.max"]

    /// Applies assignments in order. If a key is set twice, the last value wins. If two keys are alternatives, such as
    /// `camera.fov` and `camera.fx`, the key that is set last wins.
    package init(_ assignments: [Assignment]) throws(Failure) {
        self.init()
        // Check the format first. Otherwise a file from a newer release would fail on an unknown key, which hides the
        // real cause.
        if let newer = assignments.last(where: { $0.key == "format" }),
            let number = newer.value.number ?? newer.value.text.flatMap(Double.init),
            number > Double(Self.currentFormat)
        {
            throw Failure(
                (newer.origin.map { $0 + ": " } ?? "")
                    + "format \(newer.value) is newer than this release's, \(Self.currentFormat); upgrade Curbside")
        }
        for name in assignments.compactMap(\.key.driverName) { self[driver: name] = DriverSettings(name: name) }
        for assignment in Self.inForce(assignments) {
            do {
                let setting = try Setting.named(assignment.key)
                if setting.isUnset(by: assignment.value) { continue }
                try setting.apply(assignment, to: &self)
            } catch {
                throw assignment.origin.map { Failure($0, error.message) } ?? error
            }
            given.insert(assignment.key)
        }
        if !given.contains("scale.rule"), !given.isDisjoint(with: Self.distanceConstants) { scale.rule = .distance }
        try checkTogether()
    }

    /// The assignments that still apply. An assignment is dropped if a later one sets the same key or an alternative
    /// key.
    package static func inForce(_ assignments: [Assignment]) -> [Assignment] {
        var ended: Set<SettingKey> = []
        var kept: [Assignment] = []
        for assignment in assignments.reversed() where ended.insert(assignment.key).inserted {
            kept.append(assignment)
            guard let setting = try? Setting.named(assignment.key), !setting.isUnset(by: assignment.value) else {
                continue
            }
            ended.formUnion(setting.supersedes)
        }
        return kept.reversed()
    }

    /// The settings of the named driver. Reading an unknown name gives the defaults, and writing to it adds the driver.
    package subscript(driver name: String) -> DriverSettings {
        get { drivers.first { $0.name == name } ?? DriverSettings(name: name) }
        set {
            if let index = drivers.firstIndex(where: { $0.name == name }) {
                drivers[index] = newValue
            } else {
                drivers.append(newValue)
            }
        }
    }

    /// The key's current value, whether the user set it or it is the default.
    package subscript(key: SettingKey) -> SettingValue? {
        (try? Setting.named(key))?.value(in: self, driver: key.driverName)
    }

    /// A warning for each key that the user set but that has no effect.
    package var unusedKeyNotes: [Note] {
        unusedKeys.filter { given.contains($0.key) }.map { .warning("\($0.key) is ignored, because \($0.reason)") }
    }

    /// The keys that the other settings make irrelevant, whether or not the user set them.
    var unusedKeys: [(key: SettingKey, reason: String)] {
        var unused: [(key: SettingKey, reason: String)] = []
        let rule = "scale.rule is \(scale.rule.rawValue.quoted); set it to "
        if scale.rule != .distance { unused += Self.distanceConstants.map { ($0, rule + "\"distance\"") } }
        if scale.rule != .legible { unused += ["scale.pixels", "scale.measure"].map { ($0, rule + "\"legible\"") } }
        if placement.motion != .tween { unused.append(("placement.tween", "placement.motion is not \"tween\"")) }
        if ![.live, .tween].contains(placement.motion) {
            unused.append(("placement.latency", "placement.motion is not \"live\" or \"tween\""))
        }
        if [.pinhole, .equirectangular].contains(camera.lens), camera.profile == nil {
            let lens = camera.lens.rawValue.quoted
            unused.append(("camera.distortion", "camera.lens is \(lens); set it to \"brown\" or \"fisheye\""))
        }
        if !video.sync.isEmpty { unused.append(("video.start", "video.sync sets the clock")) }
        for driver in drivers where driver.lap == nil {
            unused.append((.driver(driver.name, "lead"), "\(SettingKey.driver(driver.name, "lap")) is not set"))
        }
        return unused
    }

    private func checkTogether() throws(Failure) {
        if scale.min > scale.max {
            throw Failure(
                "scale.min (\(scale.min.trimmed())) is over scale.max (\(scale.max.trimmed())); "
                    + "lower the one or raise the other")
        }
        if camera.lens == .fisheye, camera.distortion.count > 4 {
            throw Failure("camera.distortion has 5 numbers, and a fisheye lens takes 4: k1 to k4")
        }
        if [.pinhole, .brown].contains(camera.lens), let fov = camera.fov, fov > .degrees(179) {
            throw Failure("camera.fov must be at most 179°, unless camera.lens is \"fisheye\"")
        }
        if lapLine == nil, lapFinish != nil {
            throw Failure("laps.finish needs laps.line, a point on the start line")
        }
    }
}

extension DriverSettings {
    /// `offset` as a time span. It is zero if `offset` is `.start`.
    package var delay: TimeSpan { if case .seconds(let seconds) = offset { .seconds(seconds) } else { .zero } }
}
