import Support

extension SceneSettings {
    /// Keys whose value is measured in the footage or read from the video's tags, unless the user sets the key. A key's
    /// default applies only if no value can be measured or read.
    private static let measuredKeys: Set<SettingKey> = [
        "video.rate", "camera.lens", "camera.height", "camera.yaw", "camera.pitch", "camera.roll",
    ]

    /// The value that the scene is drawn with. Nil if the key is unset, is left to be measured in the footage, or has
    /// no effect.
    package func effectiveValue(of key: SettingKey) -> SettingValue? {
        isUsed(key) && (given.contains(key) || !Self.measuredKeys.contains(key)) ? self[key] : nil
    }

    /// A caption with one line for each setting that makes this scene look different from `other`. Each line has this
    /// scene's value. Implied values are included too: for example, setting `scale.min` implies a `scale.rule`.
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
        // Skip the key if it is at its default here and is unused in the other scene. Such a difference is only a side
        // effect of a scale rule or a driver that the other scene lacks.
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
