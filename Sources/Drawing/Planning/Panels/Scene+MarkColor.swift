import Geometry
import Settings
import Support

extension Scene {
    private static let brightColors = [0xFFC21A, 0x3DDC84, 0xFF5C5C, 0xC792FF, 0x35D6E0, 0xFF8FC8].map {
        Color(hex: $0)
    }

    /// The colour of each driver's arrow, trail and pin, in the order of the scene's drivers. A driver with a paint
    /// colour uses that colour. Every other driver gets a bright colour that is unlike any of the paint colours.
    package var markColors: [Color] {
        let paints = drivers.map(\.settings.color)
        let taken = paints.compactMap { $0?.channels }
        let free = Self.brightColors.filter { mark in taken.allSatisfy { ($0 - mark.channels).length > 0.45 } }
        let choice = free.isEmpty ? Self.brightColors : free
        var used = 0
        return paints.map { paint in
            if let paint { return paint.liftedFromDark }
            used += 1
            return choice[(used - 1) % choice.count]
        }
    }
}

extension Color {
    fileprivate var channels: Vector3 { Vector3(red, green, blue) }

    /// The colour, lightened if it is dark, because a black track would not show on the map.
    fileprivate var liftedFromDark: Color {
        let lift = max(0.6 - max(red, green, blue), 0)
        return Color(red: red + lift, green: green + lift, blue: blue + lift)
    }
}
