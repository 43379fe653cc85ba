import Geometry
import Maps
import Models
import Planning
import Platform
import Settings
import Support
import Video

extension ProjectLoader {
    /// Pixels. Servers send 256 or 512.
    private static let largestTile = 1024

    /// `duration` is the video's, or nil when live. No tile is fetched until a map is drawn, and one that then fails is
    /// reported to `monitor`.
    package func map(_ settings: SceneSettings, duration: TimeSpan?, monitor: Monitor) throws -> MapData {
        var map = MapData()
        map.videoDuration = duration
        map.streets = try settings.map.osm.map { path in
            try cache.value("streets", .init(files: [path])) { try OSMFile.read(path, monitor: monitor) }
        }
        map.tiles = try settings.map.tiles.map { template in
            try cache.value("tiles", .init(template)) {
                TileStore(
                    try TileAddress(template),
                    decode: { try? Texture.decode($0, name: "tile", limit: Self.largestTile) }, warn: monitor.note)
            }
        }
        return map
    }
}

extension Scene {
    /// An extract of another place would otherwise show only as an empty map.
    func mapDoubts(over duration: TimeSpan) -> [Note] {
        guard let streets = map.streets, let path = settings.map.osm else { return [] }
        let places = (0...8).flatMap { mapState(at: duration * (Double($0) / 8)).places }
        guard let first = places.first, !places.contains(where: { streets.covers($0, within: 500) }) else { return [] }
        let place = "\(first.latitude.fixed(3)), \(first.longitude.fixed(3))"
        return [.warning("\(path): nothing in it is near the rider or a driver; use an extract around \(place)")]
    }
}
