import Support

/// One square of an XYZ map. At each zoom the world is 2^zoom tiles across; y counts from the north.
package struct Tile: Hashable, Sendable, CustomStringConvertible {
    package let zoom: Int
    package let x: Int
    package let y: Int

    package init(zoom: Int, x: Int, y: Int) { (self.zoom, self.x, self.y) = (zoom, x, y) }

    package var description: String { "\(zoom)/\(x)/\(y)" }
}

/// Supplies the images of map tiles. Its methods may be called from any thread.
package protocol TileSource: Sendable {
    /// Returns at once with the tiles that are already loaded, and starts loading the others in the background.
    func images(of tiles: [Tile]) -> [Tile: RGBAImage]
    /// Waits until each of the tiles has loaded or failed.
    func fetch(_ tiles: [Tile])
    /// Changes whenever a tile arrives, so that a window knows to draw again.
    var revision: Int { get }
    /// The credit to show on the map if the scene does not set one.
    var credit: String { get }
}
