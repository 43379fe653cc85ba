import Settings
import Support

extension HUDSettings.Units {
    /// Formats a distance, such as `42 m`, `12.3 km`, `138 ft` or `1.25 mi`.
    package func distance(_ metres: Double) -> String {
        switch self {
        case .metric: return metres < 9999.5 ? "\(metres.fixed(0)) m" : "\((metres / 1000).fixed(1)) km"
        case .imperial:
            let feet = lengthFigure(metres)
            return feet < 5279.5 ? "\(feet.fixed(0)) ft" : "\((feet / 5280).fixed(feet < 52800 ? 2 : 1)) mi"
        }
    }

    package var lengthUnit: String { self == .metric ? "m" : "ft" }

    /// Converts a distance to `lengthUnit`.
    package func lengthFigure(_ metres: Double) -> Double { self == .metric ? metres : metres / 0.3048 }

    package var speedUnit: String { self == .metric ? "km/h" : "mph" }

    /// Converts a speed to `speedUnit`.
    package func speedFigure(_ metresPerSecond: Double) -> Double {
        self == .metric ? metresPerSecond * 3.6 : metresPerSecond / 0.44704
    }

    /// Formats a speed, such as `50 km/h` or `31 mph`.
    package func speed(_ metresPerSecond: Double) -> String { "\(speedFigure(metresPerSecond).fixed(0)) \(speedUnit)" }
}
