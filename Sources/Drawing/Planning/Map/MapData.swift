import Geometry
import Support
import World

/// What a scene's map has beyond its tracks. Without any of it, the map shows the tracks alone.
package struct MapData: Sendable {
    /// Lines in the Mercator plane, one for each stretch between gaps.
    typealias Track = [[Vector2]]

    package var streets: StreetMap?
    package var tiles: (any TileSource)?
    /// The map is fitted to what is driven in this length of video. It is nil in a live scene, where the map fits the
    /// whole tracks.
    package var videoDuration: TimeSpan?
    /// Kept by `Scene.withSettledMap`.
    var tracks: [Track]?
    var driven: MapExtent?

    package init() {}

    /// Nil when there is no source to credit.
    var credit: String? {
        let (ofTiles, ofStreets) = (tiles?.credit, streets.map { _ in StreetMap.credit })
        guard let ofTiles, let ofStreets, ofTiles != ofStreets else { return ofTiles ?? ofStreets }
        return "\(ofTiles), \(ofStreets)"
    }
}
