import Geometry
import Maps
import Models
import Planning
import Platform
import Settings
import Support
import Video
import World

extension ProjectLoader {
    /// Loads the map data. `duration` is the video's duration, or nil in a live session. Tiles are not fetched until a
    /// map is drawn, and a tile that fails to load is then reported to `monitor`.
    package func map(_ settings: SceneSettings, duration: TimeSpan?, monitor: Monitor) throws -> MapData {
        var map = MapData()
        map.videoDuration = duration
        map.streets = try settings.map.osm.map {
            try cache.result(of: StreetReading(file: FileVersion($0), monitor: Unkeyed(value: monitor))).value
        }
        map.tiles = try settings.map.tiles.map {
            try cache.result(of: TileServer(template: $0, monitor: Unkeyed(value: monitor))).value
        }
        return map
    }
}

private struct StreetReading: LoadingStep {
    let file: FileVersion
    let monitor: Unkeyed<Monitor>

    func make() throws -> StreetMap { try OSMFile.read(file.path, monitor: monitor.value) }
}

private struct TileServer: LoadingStep {
    let template: String
    let monitor: Unkeyed<Monitor>

    func make() throws -> TileStore {
        // Servers send tiles of 256 or 512 pixels.
        TileStore(
            try TileAddress(template), decode: { try? Texture.decode($0, name: "tile", limit: 1024) },
            warn: monitor.value.note)
    }
}

extension Scene {
    /// Warns if the OpenStreetMap extract covers a different area. Without a warning, the user would only see an empty
    /// map.
    func mapWarnings(over duration: TimeSpan) -> [Note] {
        guard let streets = map.streets, let path = settings.map.osm else { return [] }
        let places = (0...8).flatMap { mapState(at: duration * (Double($0) / 8)).places }
        guard let first = places.first, !places.contains(where: { streets.covers($0, within: 500) }) else { return [] }
        let place = "\(first.latitude.fixed(3)), \(first.longitude.fixed(3))"
        return [.warning("\(path): nothing in it is near the rider or a driver; use an extract around \(place)")]
    }
}
