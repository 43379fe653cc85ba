import Geometry
import Support

/// What a scene's map has beyond its tracks. Without any of it, the map shows the tracks alone.
package struct MapData: Sendable {
    /// Lines in the Mercator plane, one for each stretch between gaps.
    typealias Track = [[Vector2]]

    package static let openStreetMapCredit = "© OpenStreetMap contributors"

    package var streets: StreetMap?
    package var tiles: (any TileSource)?
    /// An export waits, so that its frames do not depend on the network's speed. A window must not.
    package var waitsForTiles = true
    /// The map fits what is driven in this much of the video. Nil, when live, fits the whole tracks.
    package var videoDuration: TimeSpan?
    /// Kept by `Scene.settleMap`.
    var tracks: [Track]?
    var driven: MapExtent?

    package init() {}

    /// Nil when there is no source to credit.
    var credit: String? {
        let (ofTiles, ofStreets) = (tiles?.credit, streets.map { _ in Self.openStreetMapCredit })
        guard let ofTiles, let ofStreets, ofTiles != ofStreets else { return ofTiles ?? ofStreets }
        return "\(ofTiles), \(ofStreets)"
    }
}
