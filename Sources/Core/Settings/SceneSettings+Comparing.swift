import Support

extension SceneSettings {
    /// Keys whose value is measured in the footage or read from its tags, unless the user sets it. Their defaults apply
    /// only if that fails.
    private static let measuredKeys: Set<SettingKey> = [
        "video.rate", "camera.lens", "camera.height", "camera.yaw", "camera.pitch", "camera.roll",
    ]

    /// The value that the scene is drawn with. Nil if the key is unset, is left to be measured in the footage, or has
    /// no effect.
    package func effectiveValue(of key: SettingKey) -> SettingValue? {
        isUsed(key) && (given.contains(key) || !Self.measuredKeys.contains(key)) ? self[key] : nil
    }

    /// One line for each setting that makes this scene look different from the other, with this scene's value. Values
    /// that another key implies are included, such as the `scale.rule` that setting `scale.min` selects.
    package func caption(against other: SceneSettings) -> [String] {
        let everyDriver = (drivers + other.drivers).map(\.name)
        let names = everyDriver.enumerated().filter { everyDriver.firstIndex(of: $1) == $0 }.map(\.element)
        return Setting.all.flatMap { setting in
            (setting.key.driverName == nil ? [setting.key] : names.map(setting.key.forDriver)).compactMap {
                captionLine(for: $0, kind: setting.kind, against: other)
            }
        }
    }

    private func captionLine(for key: SettingKey, kind: SettingKind, against other: SceneSettings) -> String? {
        let (own, theirs) = (effectiveValue(of: key), other.effectiveValue(of: key))
        guard own != theirs, isUsed(key) else { return nil }
        // Leave out a default that the other scene does not use. It follows from a scale rule or a driver that only
        // this scene has.
        guard other.isUsed(key) || given.contains(key) else { return nil }
        guard let own else { return "\(key) unset" }

        func withoutFolders(_ value: SettingValue) -> SettingValue {
            kind.mappingPaths(in: value) { $0.split(separator: "/").last.map(String.init) ?? $0 }
        }
        var shown = withoutFolders(own) == theirs.map(withoutFolders) ? own : withoutFolders(own)
        if case .color = kind, let name = Color.names.keys.sorted().first(where: { Color($0)?.hex == own.text }) {
            shown = .text(name)
        }
        return "\(key) = \(shown.text ?? shown.description)"
    }

    private func isUsed(_ key: SettingKey) -> Bool {
        if let name = key.driverName { return drivers.contains { $0.name == name } }
        return !unusedKeys.contains { $0.key == key }
    }
}
