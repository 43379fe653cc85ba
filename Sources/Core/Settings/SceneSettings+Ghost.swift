import Support

extension SceneSettings {
    /// The seconds of a new ghost's path that are drawn on the road. It is enough to reach through the next corner.
    private static let ghostPath = 4.0

    /// The label of a ghost that is one of the rider's own laps.
    package static func ghostLabel(for lap: DriverSettings.Lap) -> String {
        if case .number(let number) = lap { "Lap \(number)" } else { "Best lap" }
    }

    /// The assignments that make a driver the ghost of one of its laps, with a ghost's usual look.
    package static func ghostKeys(of name: String, lap: DriverSettings.Lap) -> [Assignment] {
        (lap.settingValue.map { [Assignment(.driver(name, "lap"), $0)] } ?? []) + [
            Assignment(.driver(name, "model"), .text("coupe")), Assignment(.driver(name, "opacity"), .number(0.6)),
            Assignment(.driver(name, "ahead"), .number(ghostPath)),
        ]
    }

    /// The assignments that add a driver whose log is the rider's, which is at `path`. The keys among `given` that say
    /// how to read the rider's log are copied to that driver.
    package static func keys(of name: String, sharingRidersLog path: String, given: [Assignment]) -> [Assignment] {
        let reading = given.filter { own in
            own.key.parts[0] == "rider" && SettingKey.logReading.contains { own.key.parts.starts(with: $0.parts) }
        }
        return [Assignment(.driver(name, "log"), .text(path))]
            + reading.map { Assignment(SettingKey(parts: ["driver", name] + $0.key.parts.dropFirst()), $0.value) }
    }
}

extension SettingKey {
    /// The settings that control how the rider's or a driver's log is read. An entry may name a whole table of keys.
    package static let logReading: [SettingKey] = ["timezone", "date_order", "interval", "columns"].flatMap {
        [SettingKey(parts: ["rider", $0]), .driver(anyName, $0)]
    }
}
