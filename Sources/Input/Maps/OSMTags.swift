import Geometry
import Support
import World

/// What the tags of one OpenStreetMap node or way mean to us.
struct OSMTags {
    let values: [String: String]

    /// Nil for a way that is not drawn.
    var kind: StreetMap.Kind? {
        if let highway = values["highway"] { return Self.roads[String(highway.prefix { $0 != "_" })] }
        if let building = values["building"], building != "no" { return .building }
        if values["tunnel"] == "yes" || values["tunnel"] == "culvert" { return nil }
        return Self.others.first { values[$0.key].map($0.values.contains) == true }?.kind
    }

    /// A road with no name goes by its number.
    var name: String? { text("name") ?? text("ref") }

    /// The metres to the top of a building's walls. A roof on posts has none.
    var wallHeight: Double? {
        guard let building = values["building"] else { return nil }
        if ["roof", "carport"].contains(building) { return 0 }
        let stated =
            values["height"].flatMap { Double($0.replacing(" m", with: "")) }
            ?? values["building:levels"].flatMap(Double.init).map { 3 * $0 }
        return stated.flatMap { (0...1000).contains($0) ? $0 : nil }
    }

    var houseNumber: String? { text("addr:housenumber") }

    func house(covering extent: MapExtent) -> StreetMap.House? {
        houseNumber.map {
            .init(
                number: $0, street: text("addr:street") ?? text("addr:place"), town: text("addr:city"), extent: extent)
        }
    }

    /// Metres, for a node that is the centre of a town.
    var townReach: Double? { values["place"].flatMap { Self.townReaches[$0] } }

    /// On one line, as it goes into a picture or a table.
    private func text(_ key: String) -> String? {
        let words = values[key]?.split(whereSeparator: \.isWhitespace) ?? []
        return words.isEmpty ? nil : words.joined(separator: " ").printable
    }

    /// By the first word of the value, so that `primary_link` goes with `primary`.
    private static let roads: [String: StreetMap.Kind] = [
        "motorway": .motorway, "trunk": .motorway, "primary": .mainRoad, "secondary": .mainRoad, "raceway": .mainRoad,
        "tertiary": .street, "residential": .street, "unclassified": .street, "living": .street, "road": .street,
        "service": .lane, "track": .lane, "busway": .lane, "pedestrian": .lane,
        "footway": .path, "cycleway": .path, "path": .path, "bridleway": .path, "steps": .path,
    ]

    private static let others: [(key: String, values: Set<String>, kind: StreetMap.Kind)] = [
        ("railway", ["rail", "light_rail", "subway", "narrow_gauge"], .railway),
        ("waterway", ["river", "canal", "stream"], .river),
        ("natural", ["water"], .water),
        ("landuse", ["reservoir", "basin"], .water),
        ("natural", ["wood", "scrub", "grassland"], .green),
        ("landuse", ["grass", "forest", "meadow", "cemetery", "recreation_ground", "allotments"], .green),
        ("leisure", ["park", "garden", "pitch", "golf_course", "playground"], .green),
    ]

    private static let townReaches = [
        "city": StreetMap.Town.longestReach, "town": 4000, "village": 1500, "hamlet": 500,
    ]
}
