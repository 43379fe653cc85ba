import Geometry
import Support

extension StreetMap {
    /// How far to search for a street, in metres. A phone's fix can be some tens of metres off its street.
    private static let streetReach = 50.0
    private static let houseReach = 30.0
    /// A place within this many metres of a house is taken to be in the same town as the house.
    private static let neighbourhood = 1000.0
    /// The metres added to a footpath's distance, so that a road wins when the two are about equally near.
    private static let pathHandicap = 20.0

    /// The address of a place, such as `12 Mill Lane, Exampleton`. The number and the town are left out if they are
    /// unknown. Nil if no street is near.
    package func address(at place: Coordinate) -> String? {
        let point = Mercator.point(of: place)
        let metre = 1 / Mercator.metresPerUnit(at: point)
        let road = namedRoads.nearest(to: point, within: Self.streetReach * metre) {
            $0.distance(to: point) + ($0.kind == .path ? Self.pathHandicap * metre : 0)
        }
        // Use only house numbers that belong to the car's street. A house on a corner may belong to the other street.
        let house = houses.nearest(to: point, within: Self.houseReach * metre) {
            $0.street != nil && (road == nil || $0.street == road?.name) ? $0.extent.distance(to: point) : nil
        }
        guard let street = road?.name ?? house?.street else { return nil }
        let line = house.map { "\($0.number) \(street)" } ?? street
        return (house?.town ?? town(at: point, metre: metre)).map { "\(line), \($0)" } ?? line
    }

    private func town(at point: Vector2, metre: Double) -> String? {
        let house = housesWithTowns.nearest(to: point, within: Self.neighbourhood * metre) {
            $0.extent.distance(to: point)
        }
        if let house { return house.town }
        // Each town's distance is divided by its radius, so that a city's outskirts are not named after the next
        // village.
        func share(_ town: Town) -> Double { town.extent.distance(to: point) / (town.reach * metre) }
        let reach = Vector2(Town.longestReach, Town.longestReach) * metre
        let near = towns.items(meeting: MapExtent(low: point - reach, high: point + reach))
        return near.filter { share($0) < 1 }.min { share($0) < share($1) }?.name
    }
}

extension StreetMap.Feature {
    /// The distance from a point to the feature's line, in the Mercator plane's units.
    fileprivate func distance(to point: Vector2) -> Double {
        zip(points, points.dropFirst()).reduce(Double.infinity) { least, segment in
            let (along, toPoint) = (segment.1 - segment.0, Mercator.step(from: segment.0, to: point))
            let share = along == .zero ? 0 : (toPoint.dot(along) / along.dot(along)).clamped(to: 0...1)
            return min(least, (toPoint - along * share).length)
        }
    }
}
