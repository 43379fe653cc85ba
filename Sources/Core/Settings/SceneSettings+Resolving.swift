import Geometry
import Support

extension SceneSettings {
    private static let distanceConstants: [SettingKey] = ["scale.reference", "scale.min", "scale.max"]

    /// Applies assignments in order: the last of a key wins, as does the last of two keys that say the same thing.
    package init(_ assignments: [Assignment]) throws(Failure) {
        self.init()
        // A newer file's unknown keys would only hide the real cause.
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

    /// The assignments that no later one replaces or supersedes.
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

    /// A driver that is not there reads as one with the defaults, and is added by writing.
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

    /// The value in force for a key, given or not.
    package subscript(key: SettingKey) -> SettingValue? {
        (try? Setting.named(key))?.value(in: self, driver: key.driverName)
    }

    /// Warnings for keys that are given and have no effect.
    package var unusedKeyNotes: [Note] {
        unusedKeys.filter { given.contains($0.key) }.map { .warning("\($0.key) is ignored, because \($0.reason)") }
    }

    /// The keys that have no effect beside the other settings, whether or not they are given.
    var unusedKeys: [(key: SettingKey, reason: String)] {
        var unused: [(key: SettingKey, reason: String)] = []
        let rule = "scale.rule is \(scale.rule.rawValue.quoted); set it to "
        if scale.rule != .distance { unused += Self.distanceConstants.map { ($0, rule + "\"distance\"") } }
        if scale.rule != .legible { unused += ["scale.pixels", "scale.measure"].map { ($0, rule + "\"legible\"") } }
        if placement.motion != .tween { unused.append(("placement.tween", "placement.motion is not \"tween\"")) }
        if [.pinhole, .equirectangular].contains(camera.lens), camera.profile == nil {
            let lens = camera.lens.rawValue.quoted
            unused.append(("camera.distortion", "camera.lens is \(lens); set it to \"brown\" or \"fisheye\""))
        }
        if !video.sync.isEmpty { unused.append(("video.start", "video.sync sets the clock")) }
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
    /// The seconds of `offset`. It is zero for a driver who starts with the video.
    package var delay: TimeSpan { if case .seconds(let seconds) = offset { .seconds(seconds) } else { .zero } }
}
