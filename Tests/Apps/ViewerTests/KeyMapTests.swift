import Testing

@testable import Viewer

struct KeyMapTests {
    @Test func thePromisedKeysGiveTheirCommands() {
        let promised: [(Keystroke, PlayerCommand)] = [
            (" ", .togglePlay), (Keystroke(.left), .step(frames: -1)), (Keystroke(.right), .step(frames: 1)),
            (Keystroke(.left, shift: true), .skip(seconds: -5)), (Keystroke(.right, shift: true), .skip(seconds: 5)),
            (Keystroke(.home), .goToStart), (Keystroke(.end), .goToEnd), ("[", .nudgeOffset(frames: -1)),
            ("]", .nudgeOffset(frames: 1)), ("i", .markIn()), ("o", .markOut()), ("s", .saveFrame),
            (.control("s"), .save), (.control("z"), .undo), (Keystroke(.tab), .togglePanels),
            ("f", .toggleFullScreen), ("q", .quit), ("?", .toggleHelp),
        ]
        for (key, command) in promised { #expect(KeyMap.command(for: key) == command, "\(key.name)") }
    }

    @Test func noKeyHasTwoMeanings() {
        let keys = KeyMap.groups.flatMap(\.rows).flatMap(\.bindings).map(\.key)
        #expect(Set(keys).count == keys.count)
    }

    @Test func capsLockAndTheLayoutsShiftChangeNothing() {
        #expect(KeyMap.command(for: "Q") == .quit)
        #expect(KeyMap.command(for: Keystroke(.character("?"), shift: true)) == .toggleHelp)
        #expect(KeyMap.command(for: .control("z", shift: true)) == .redo)
    }
}
