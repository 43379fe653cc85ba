import Geometry
import Settings
import Support

extension Scene {
    private static let markColors = [0xFFC21A, 0x3DDC84, 0xFF5C5C, 0xC792FF, 0x35D6E0, 0xFF8FC8].map { Color(hex: $0) }

    /// The colour of a driver's arrow, trail and pin: its paint if the scene sets one, else a bright colour that is
    /// unlike the others' paints.
    package func markColor(of driver: DriverSettings) -> Color {
        if let paint = driver.color { return paint.liftedFromDark }
        // By index, since a driver is slow to copy and this runs for each one in every frame.
        let paints = drivers.indices.compactMap { drivers[$0].settings.color?.channels }
        let free = Self.markColors.filter { mark in paints.allSatisfy { ($0 - mark.channels).length > 0.45 } }
        let choice = free.isEmpty ? Self.markColors : free
        let earlier = drivers.indices.prefix { drivers[$0].settings.name != driver.name }
        return choice[earlier.count { drivers[$0].settings.color == nil } % choice.count]
    }
}

extension Color {
    fileprivate var channels: Vector3 { Vector3(red, green, blue) }

    /// A black track would not show on the map.
    fileprivate var liftedFromDark: Color {
        let lift = max(0.6 - max(red, green, blue), 0)
        return Color(red: red + lift, green: green + lift, blue: blue + lift)
    }
}
