import Geometry
import Support

/// A type that a field of `SceneSettings` can have.
package protocol SettingConvertible: Sendable {
    init?(_ value: SettingValue)
    /// This value as it is written in a scene file. Nil if the setting is unset.
    var settingValue: SettingValue? { get }
}

extension SettingConvertible {
    fileprivate init?(ifAny read: Self?) {
        guard let read else { return nil }
        self = read
    }
}

/// A setting whose value is one of a fixed list of words.
package protocol SettingChoice: SettingConvertible, CaseIterable, Hashable, RawRepresentable where RawValue == String {}

extension SettingChoice {
    package init?(_ value: SettingValue) { self.init(rawValue: value.text ?? "") }
    package var settingValue: SettingValue? { .text(rawValue) }
}

extension Optional: SettingConvertible where Wrapped: SettingConvertible {
    package init?(_ value: SettingValue) {
        guard let wrapped = Wrapped(value) else { return nil }
        self = .some(wrapped)
    }

    package var settingValue: SettingValue? { flatMap(\.settingValue) }
}

/// A single value is accepted as a list with one element.
extension Array: SettingConvertible where Element: SettingConvertible {
    package init?(_ value: SettingValue) { self = (value.list ?? [value]).compactMap(Element.init) }
    package var settingValue: SettingValue? { isEmpty ? nil : .list(compactMap(\.settingValue)) }
}

extension Bool: SettingConvertible {
    package init?(_ value: SettingValue) { self.init(ifAny: value.flag) }
    package var settingValue: SettingValue? { .flag(self) }
}

extension Double: SettingConvertible {
    package init?(_ value: SettingValue) { self.init(ifAny: value.number) }
    package var settingValue: SettingValue? { .number(self) }
}

extension String: SettingConvertible {
    package init?(_ value: SettingValue) { self.init(ifAny: value.text) }
    package var settingValue: SettingValue? { .text(self) }
}

extension Angle: SettingConvertible {
    package init?(_ value: SettingValue) { self.init(ifAny: value.number.map(Angle.degrees)) }

    /// The degrees are rounded, so that converting to radians and back gives the number that the user typed.
    package var settingValue: SettingValue? { .number((degrees * 1e9).rounded() / 1e9) }
}

extension Color: SettingConvertible {
    package init?(_ value: SettingValue) { self.init(value.text ?? "") }
    package var settingValue: SettingValue? { .text(hex) }
}

extension Vector2: SettingConvertible {
    package init?(_ value: SettingValue) {
        guard let pair = value.numbers, pair.count == 2 else { return nil }
        self.init(pair[0], pair[1])
    }

    package var settingValue: SettingValue? { [x, y].settingValue }
}

extension Coordinate: SettingConvertible {
    package init?(_ value: SettingValue) {
        guard let pair = Vector2(value) else { return nil }
        self.init(latitude: pair.x, longitude: pair.y)
    }

    package var settingValue: SettingValue? { [latitude, longitude].settingValue }
}

extension VideoSettings.Start: SettingConvertible {
    static let word = "first-fix"

    package init?(_ value: SettingValue) {
        self = if case .instant(let instant) = value { .at(instant) } else { .firstFix }
    }

    package var settingValue: SettingValue? {
        if case .at(let instant) = self { .instant(instant) } else { .text(Self.word) }
    }
}

extension VideoSettings.SyncPoint: SettingConvertible {
    package init?(_ value: SettingValue) {
        guard let pair = value.list, pair.count == 2, let videoTime = pair[0].number else { return nil }
        switch pair[1] {
        case .instant(let instant): self.init(videoTime: videoTime, logTime: .at(instant))
        case .number(let seconds): self.init(videoTime: videoTime, logTime: .seconds(seconds))
        default: return nil
        }
    }

    package var settingValue: SettingValue? {
        switch logTime {
        case .at(let instant): .list([.number(videoTime), .instant(instant)])
        case .seconds(let seconds): .list([.number(videoTime), .number(seconds)])
        }
    }
}

extension DriverSettings.Offset: SettingConvertible {
    static let word = "start"

    package init?(_ value: SettingValue) { self = value.number.map(Self.seconds) ?? .start }

    package var settingValue: SettingValue? {
        if case .seconds(let seconds) = self { .number(seconds) } else { .text(Self.word) }
    }
}

extension DriverSettings.Lap: SettingConvertible {
    static let word = "best"

    package init?(_ value: SettingValue) {
        let numbered: Self? = value.number.flatMap { Int(exactly: $0) }.map(Self.number)
        self.init(ifAny: value.number == nil ? Self.best : numbered)
    }

    package var settingValue: SettingValue? {
        if case .number(let lap) = self { .number(Double(lap)) } else { .text(Self.word) }
    }
}
