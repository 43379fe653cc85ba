import Geometry

/// The streets, buildings and addresses of a map extract, indexed by place. Points lie in the Mercator plane.
package struct StreetMap: Sendable {
    /// The kinds of feature, in the order in which they are drawn.
    package enum Kind: CaseIterable, Sendable {
        case green, water, river, building, railway, path, lane, street, mainRoad, motorway

        package var isArea: Bool { self == .green || self == .water || self == .building }
        package var carriesCars: Bool { [.lane, .street, .mainRoad, .motorway].contains(self) }
    }

    package struct Feature: Mapped {
        package let kind: Kind
        package let name: String?
        package let points: [Vector2]
        package let extent: MapExtent
        /// The height of a building's walls, in metres. Nil if the map does not give it.
        package let height: Double?

        /// Returns nil if there are fewer than two points.
        package init?(_ kind: Kind, name: String?, points: [Vector2], height: Double? = nil) {
            self.height = height
            guard points.count >= 2, let extent = MapExtent(around: points) else { return nil }
            (self.kind, self.name, self.points, self.extent) = (kind, name, points, extent)
        }
    }

    /// A building or a door with an address.
    package struct House: Mapped {
        package let number: String
        package let street: String?
        package let town: String?
        package let extent: MapExtent

        package init(number: String, street: String?, town: String?, extent: MapExtent) {
            (self.number, self.street, self.town, self.extent) = (number, street, town, extent)
        }
    }

    package struct Town: Mapped {
        package static let longestReach = 10_000.0

        package let name: String
        /// The town's radius in metres. An address within it may be given the town's name.
        package let reach: Double
        package let extent: MapExtent

        package init(name: String, reach: Double, centre: Vector2) {
            (self.name, self.reach, extent) = (name, reach, MapExtent(centre))
        }
    }

    /// The credit that OpenStreetMap's licence requires on a map made from its data.
    package static let credit = "© OpenStreetMap contributors"

    let features: [Kind: SpatialIndex<Feature>]
    let houses: SpatialIndex<House>
    let housesWithTowns: SpatialIndex<House>
    let towns: SpatialIndex<Town>
    let namedRoads: SpatialIndex<Feature>

    package init(features: [Feature], houses: [House], towns: [Town]) {
        self.features = Dictionary(grouping: features, by: \.kind).mapValues(SpatialIndex.init)
        self.houses = SpatialIndex(houses)
        self.towns = SpatialIndex(towns)
        housesWithTowns = SpatialIndex(houses.filter { $0.town != nil })
        namedRoads = SpatialIndex(features.filter { $0.name != nil && ($0.kind.carriesCars || $0.kind == .path) })
    }

    package func features(_ kind: Kind, meeting region: MapExtent) -> [Feature] {
        features[kind]?.items(meeting: region) ?? []
    }

    /// Whether the map has any feature within a given distance of a place.
    package func covers(_ place: Coordinate, within metres: Double) -> Bool {
        let point = Mercator.point(of: place)
        let reach = metres / Mercator.metresPerUnit(at: point)
        return features.values.contains {
            $0.nearest(to: point, within: reach) { $0.extent.distance(to: point) } != nil
        }
    }
}
