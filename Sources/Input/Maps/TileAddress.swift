import Foundation
import Support
import World

/// A tile server's URL template, with placeholders for a tile's zoom, x and y.
package struct TileAddress: Hashable, Sendable {
    let template: String

    package init(_ template: String) throws(Failure) {
        let example = "such as https://tile.openstreetmap.org/{z}/{x}/{y}.png"
        guard template.urlScheme == "http" || template.urlScheme == "https" else {
            throw Failure("map.tiles", "give a URL that begins with https:// or http://, \(example)")
        }
        guard template.contains("{z}"), template.contains("{x}"), template.contains("{y}") || template.contains("{-y}")
        else { throw Failure("map.tiles", "the URL needs {z}, {x} and {y} in it, \(example)") }
        self.template = template
        guard !url(of: Tile(zoom: 0, x: 0, y: 0)).contains("{") else {
            throw Failure("map.tiles", "only {z}, {x}, {y}, {-y}, {s} and {r} are filled in; write the rest in full")
        }
    }

    /// Returns the URL of a tile. `{-y}` is the row counted from the south. `{s}` (a mirror's letter) and `{r}` (a
    /// suffix for double size) are also accepted, because they are common in URLs copied from web maps.
    package func url(of tile: Tile) -> String {
        let fromSouth = (1 << tile.zoom) - 1 - tile.y
        let fields = ["z": "\(tile.zoom)", "x": "\(tile.x)", "y": "\(tile.y)", "-y": "\(fromSouth)", "s": "a", "r": ""]
        return fields.reduce(template) { $0.replacingOccurrences(of: "{\($1.key)}", with: $1.value) }
    }

    /// The server's name for use in messages. The path is left out because it may contain an API key.
    var server: String { template.replacingOccurrences(of: "{s}.", with: "").withoutSecrets }

    package var credit: String {
        let host = server.drop { $0 != ":" }.dropFirst(3).lowercased()
        return ("." + host).hasSuffix(".openstreetmap.org") ? StreetMap.credit : "Map: \(host)"
    }
}
