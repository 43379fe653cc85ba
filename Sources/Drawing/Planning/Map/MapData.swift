import Geometry
import Support
import World

/// The optional data for a scene's map, such as streets and tiles. Without this data, the map shows only the tracks.
package struct MapData: Sendable {
    /// Lines in the Mercator plane, one for each stretch between gaps.
    typealias Track = [[Vector2]]

    package var streets: StreetMap?
    package var tiles: (any TileSource)?
    /// The video's duration. The map is zoomed to fit the parts of the tracks that are driven during the video. In a
    /// live scene the duration is nil, and the map is zoomed to fit the whole tracks.
    package var videoDuration: TimeSpan?
    /// The tracks and the extent that is driven during the video. `Scene.withSettledMap` caches them here.
    var tracks: [Track]?
    var driven: MapExtent?

    package init() {}

    /// The attribution text for the tiles and the streets, or nil if there is no source to credit.
    var credit: String? {
        let (ofTiles, ofStreets) = (tiles?.credit, streets.map { _ in StreetMap.credit })
        guard let ofTiles, let ofStreets, ofTiles != ofStreets else { return ofTiles ?? ofStreets }
        return "\(ofTiles), \(ofStreets)"
    }
}
