import Geometry
import Support
import World

/// Interprets the tags of one OpenStreetMap node or way.
struct OSMTags {
    let values: [String: String]

    /// The kind of map feature, or nil for a way that is not drawn.
    var kind: StreetMap.Kind? {
        if let highway = values["highway"] { return Self.roads[String(highway.prefix { $0 != "_" })] }
        if let building = values["building"], building != "no" { return .building }
        if values["tunnel"] == "yes" || values["tunnel"] == "culvert" { return nil }
        return Self.others.first { values[$0.key].map($0.values.contains) == true }?.kind
    }

    /// The feature's name, or its reference number if it has no name.
    var name: String? { text("name") ?? text("ref") }

    /// The height of a building's walls, in metres. It is 0 for a roof on posts, such as a carport.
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

    /// The assumed radius of the town in metres, or nil if this node is not a town's centre.
    var townReach: Double? { values["place"].flatMap { Self.townReaches[$0] } }

    /// Returns a tag's value as a single line of printable text, for use in a picture or a table.
    private func text(_ key: String) -> String? {
        let words = values[key]?.split(whereSeparator: \.isWhitespace) ?? []
        return words.isEmpty ? nil : words.joined(separator: " ").printable
    }

    /// The kind of road for each value of the `highway` tag. Only the value's first word is looked up, so
    /// `primary_link` is treated as `primary`.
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
