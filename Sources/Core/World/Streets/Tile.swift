import Support

/// One square of an XYZ map. At each zoom the world is 2^zoom tiles across; y counts from the north.
package struct Tile: Hashable, Sendable, CustomStringConvertible {
    package let zoom: Int
    package let x: Int
    package let y: Int

    package init(zoom: Int, x: Int, y: Int) { (self.zoom, self.x, self.y) = (zoom, x, y) }

    package var description: String { "\(zoom)/\(x)/\(y)" }
}

/// Gives the pictures of tiles, from any thread.
package protocol TileSource: Sendable {
    /// Those of the tiles that are at hand. It returns at once, and gets the rest in the background.
    func images(of tiles: [Tile]) -> [Tile: RGBAImage]
    /// Waits until each of the tiles is at hand, or has failed to come.
    func fetch(_ tiles: [Tile])
    /// Changes whenever a tile arrives, so that a window knows to draw again.
    var revision: Int { get }
    /// Whom to credit when the scene does not say.
    var credit: String { get }
}
