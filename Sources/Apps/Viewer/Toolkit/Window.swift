import CWindow
import Foundation
import Planning
import Platform
import Renderer
import Support

/// The program's only window. It is redrawn only when something has changed. Use it only on the thread that created it.
package final class Window {
    enum Event: Equatable {
        case key(Keystroke)
        case drop(String)
        case close
    }

    /// Whether the environment names a display. Opening a window there may still fail.
    package static var hasDisplay: Bool {
        ["DISPLAY", "WAYLAND_DISPLAY"].contains { ProcessInfo.processInfo.environment[$0]?.isEmpty == false }
    }

    static func requireDisplay(advice: String) throws(Failure) {
        guard hasDisplay else { throw Failure("there is no display to open a window on; " + advice) }
    }

    private static func title(for name: String) -> String { name.printable + " - curbside" }

    /// Makes `wait(seconds:)` return early. Any thread may call this function.
    package static func wake() { cw_wake() }

    let ui = Interface()

    /// The name that appears at the start of the window's title.
    var name: String {
        didSet { if name != oldValue { cw_set_title(Self.title(for: name)) } }
    }

    /// `advice` tells the user what to do if the window cannot be opened.
    init(name: String, advice: String) throws(Failure) {
        try Self.requireDisplay(advice: advice)
        if let cause = cw_open(Self.title(for: name), 1280, 720) {
            throw Failure("the window cannot be opened (\(String(cString: cause))); " + advice)
        }
        self.name = name
        cw_set_palette(Theme.palette)
        cw_set_font_finder { character, isBold in
            let file = Unicode.Scalar(character).flatMap { Fonts.file(covering: $0, isBold: isBold) }
            if let file { cw_add_font(file.path, Int32(file.index & 0xFFFF), isBold) }
        }
    }

    deinit { cw_close() }

    /// Whether input or a timer has changed what the window should show.
    var isStale: Bool { cw_is_stale() || ui.redrawTime.map { $0 <= .uptime } == true }

    /// Waits until input arrives, `wake` is called, a redraw is due or `seconds` have passed.
    func wait(seconds: Double) {
        cw_wait(min(seconds, ui.redrawTime.map { ($0 - .uptime).seconds } ?? seconds))
    }

    /// Draws one frame, and returns the events that no control handled.
    func draw(_ content: (Rect) -> Void) -> [Event] {
        cw_begin_frame(Theme.panel.native)
        ui.frame { content(ui.bounds) }
        cw_end_frame()
        var events: [Event] = []
        var event = CWEvent()
        while cw_next_event(&event) { events.append(Event(event)) }
        return events
    }

    func toggleFullScreen() { cw_toggle_full_screen() }
}

extension Window.Event {
    fileprivate init(_ event: CWEvent) {
        func key(_ key: Keystroke.Key) -> Self { .key(Keystroke(key, control: event.control, shift: event.shift)) }
        switch event.kind {
        case .character: self = key(.character(Character(Unicode.Scalar(event.character) ?? "\0")))
        case .left: self = key(.left)
        case .right: self = key(.right)
        case .home: self = key(.home)
        case .end: self = key(.end)
        case .tab: self = key(.tab)
        case .enter: self = key(.enter)
        case .escape: self = key(.escape)
        case .drop: self = .drop(String(systemName: event.path))
        case .close: self = .close
        }
    }
}
