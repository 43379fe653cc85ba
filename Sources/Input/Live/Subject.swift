import Settings

/// Whose position a fix gives.
package enum Subject: Hashable, Sendable {
    case rider
    case driver(String)

    package var driverName: String? { if case .driver(let name) = self { name } else { nil } }

    /// The scene key for one of this subject's fields, such as `rider.feed`.
    package func key(_ field: String) -> SettingKey {
        driverName.map { .driver($0, field) } ?? SettingKey("rider." + field)
    }
}

extension SceneSettings {
    /// The rider and then the drivers, each with the source of its fixes.
    package var subjects: [(subject: Subject, source: SourceSettings)] {
        [(.rider, rider.source)] + drivers.map { (.driver($0.name), $0.source) }
    }
}
