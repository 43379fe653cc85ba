/// A key as the user's layout means it.
struct Keystroke: Hashable, ExpressibleByExtendedGraphemeClusterLiteral {
    enum Key: Hashable {
        case character(Character)
        case left, right, home, end, tab, enter, escape
    }

    let key: Key
    let control: Bool
    let shift: Bool

    /// A plain character's case and Shift are dropped: Caps Lock changes nothing, and layouts differ on where `?` is.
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

    /// Such as `Ctrl+S`.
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
