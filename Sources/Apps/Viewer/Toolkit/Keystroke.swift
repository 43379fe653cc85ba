/// A key, as interpreted by the user's keyboard layout.
struct Keystroke: Hashable, ExpressibleByExtendedGraphemeClusterLiteral {
    enum Key: Hashable {
        case character(Character)
        case left, right, home, end, tab, enter, escape
    }

    let key: Key
    let control: Bool
    let shift: Bool

    /// Case and Shift are ignored for a plain character. So Caps Lock has no effect, and `?` works whether or not the
    /// layout needs Shift for it.
    init(_ key: Key, control: Bool = false, shift: Bool = false) {
        self.control = control
        guard case .character(let character) = key else {
            (self.key, self.shift) = (key, shift)
            return
        }
        self.key = .character(character.lowercased().first ?? character)
        self.shift = shift && control
    }

    init(extendedGraphemeClusterLiteral character: Character) { self.init(.character(character)) }

    static func control(_ letter: Character, shift: Bool = false) -> Keystroke {
        Keystroke(.character(letter), control: true, shift: shift)
    }

    /// The keystroke's display name, such as `Ctrl+S`.
    var name: String {
        let own =
            switch key {
            case .character(" "): "Space"
            case .character(let character): control ? character.uppercased() : String(character)
            case .left: "Left"
            case .right: "Right"
            case .home: "Home"
            case .end: "End"
            case .tab: "Tab"
            case .enter: "Enter"
            case .escape: "Esc"
            }
        return (control ? "Ctrl+" : "") + (shift ? "Shift+" : "") + own
    }
}
