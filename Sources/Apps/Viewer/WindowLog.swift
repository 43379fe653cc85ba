import Foundation
import Planning
import Platform
import Support

/// Lets tests and benchmarks inspect the window. If `CURBSIDE_WINDOW_LOG` names a file, a line of JSON is written to it
/// each time the window is drawn. The format may change.
final class WindowLog {
    private let descriptor: Int32
    private var controls: [String: Rect] = [:]

    init?() {
        guard let path = ProcessInfo.processInfo.environment["CURBSIDE_WINDOW_LOG"] else { return nil }
        descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0o666)
        guard descriptor >= 0 else { return nil }
    }

    deinit { close(descriptor) }

    /// Writes one line to the log. The values in `facts` must already be encoded as JSON. The controls' rectangles, in
    /// pixels, are included only if they have changed since the previous line.
    func write(_ facts: KeyValuePairs<String, String>, of ui: Interface) {
        var fields = [("uptime", TimeSpan.uptime.seconds.fixed(4))] + facts.map { ($0.key, $0.value) }
        if exchange(&controls, with: ui.controls) != ui.controls {
            let places = controls.map { name, area in
                (name, "\([area.x, area.y, area.width, area.height].map { $0 * ui.density })")
            }
            fields.append(("controls", Self.object(places)))
        }
        _ = Files.writeAll(Array((Self.object(fields) + "\n").utf8), to: descriptor)
    }

    private static func object(_ fields: [(String, String)]) -> String {
        "{" + fields.map { "\($0.quoted): \($1)" }.joined(separator: ", ") + "}"
    }
}
