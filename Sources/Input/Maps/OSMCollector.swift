import Geometry
import Support
import World

/// Gathers an extract's nodes and ways, which may come in any order, into a `StreetMap`.
final class OSMCollector {
    private struct Way {
        let nodes: [Int64]
        let kind: StreetMap.Kind?
        let height: Double?
        let name: String?
        /// The address, if the way has one. Its extent is a placeholder until the positions of the nodes are known.
        let house: StreetMap.House?
    }

    private var nodes: [(id: Int64, point: Vector2)] = []
    private var ways: [Way] = []
    private var houses: [StreetMap.House] = []
    private var towns: [StreetMap.Town] = []

    func add(node id: Int64, at place: Coordinate?, tags: OSMTags) {
        guard let point = place.map(Mercator.point) else { return }
        nodes.append((id, point))
        guard !tags.values.isEmpty else { return }
        if let house = tags.house(covering: MapExtent(point)) { houses.append(house) }
        if let reach = tags.townReach, let name = tags.name {
            towns.append(StreetMap.Town(name: name, reach: reach, centre: point))
        }
    }

    func add(way nodes: [Int64], tags: OSMTags) {
        let way = Way(
            nodes: nodes, kind: tags.kind, height: tags.wallHeight, name: tags.name,
            house: tags.house(covering: MapExtent(.zero)))
        if way.kind != nil || way.house != nil { ways.append(way) }
    }

    /// Builds the map. Returns nil if the extract has no features to draw and no addresses.
    func streetMap() -> StreetMap? {
        nodes.sort { $0.id < $1.id }
        var features: [StreetMap.Feature] = []
        for way in ways {
            let points = way.nodes.map(point)
            if let house = way.house, let extent = MapExtent(around: points.compactMap { $0 }) {
                houses.append(.init(number: house.number, street: house.street, town: house.town, extent: extent))
            }
            guard let kind = way.kind else { continue }
            // A way may refer to nodes that are missing because they lie outside the extract. A line is split at those
            // nodes, so that it is not drawn straight across the gap.
            let runs = kind.isArea ? [points[...]] : points.split(separator: nil)
            features += runs.compactMap {
                StreetMap.Feature(kind, name: way.name, points: $0.compactMap { $0 }, height: way.height)
            }
        }
        (nodes, ways) = ([], [])
        return features.isEmpty && houses.isEmpty ? nil : StreetMap(features: features, houses: houses, towns: towns)
    }

    private func point(of id: Int64) -> Vector2? {
        let index = nodes.partitionPoint { $0.id >= id }
        return index < nodes.count && nodes[index].id == id ? nodes[index].point : nil
    }
}
