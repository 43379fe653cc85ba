import Foundation
import Geometry
import Maps
import Support
import TestSupport
import Testing
import World

struct OSMFileTests {
    private let scratch = Scratch()
    private let village = Repository.path("Tests/Fixtures/village.osm")

    private static let addresses: [(latitude: Double, longitude: Double, address: String?)] = [
        (50.0002, 8.0000, "7a Mühlenweg, Unterdorf"),
        (50.0000, 8.0003, "High Street, Unterdorf"),  // beside the corner house, but in the other street
        (49.9999, 7.9971, "12 High Street, Unterdorf"),
        (49.9999, 8.0020, "High Street, Unterdorf"),  // on the footpath, 11 m from the road
        (49.9985, 8.0020, "Church Path, Unterdorf"),
        (50.0004, 8.0250, "High Street, Oberdorf"),  // 44 m from the road, between two nodes 2 km apart
        (50.0005, 8.0250, nil),  // 56 m from it
        (49.9994, 7.9995, nil),  // a river is no street
        (50.1000, 8.0010, "B 9"),
        (50.1000, 8.0060, nil),  // where the extract has a hole
        (50.2000, 8.0010, "=Yard Bcc: nobody@example.org"),
        (-50.0000, -172.0000, nil),
    ]

    private func expectTheVillage(in path: String) throws {
        let map = try OSMFile.read(path)
        for (latitude, longitude, address) in Self.addresses {
            let place = try #require(Coordinate(latitude: latitude, longitude: longitude))
            #expect(map.address(at: place) == address, "at \(latitude), \(longitude)")
        }
    }

    private func pbf() throws -> [UInt8] { try run(["osmium", "cat", village, "-f", "pbf"]).bytes }

    @Test func readsXML() throws { try expectTheVillage(in: village) }

    @Test func readsPBF() throws { try expectTheVillage(in: scratch.write("village.osm.pbf", bytes: pbf())) }

    /// As Overpass writes them.
    @Test func readsWaysBeforeTheirNodes() throws {
        let text = try String(contentsOfFile: village, encoding: .utf8)
        let (nodes, ways) = (try #require(text.range(of: "<node")), try #require(text.range(of: "<way")))
        let end = try #require(text.range(of: "</osm>"))
        let swapped = text[ways.lowerBound..<end.lowerBound] + text[nodes.lowerBound..<ways.lowerBound]
        try expectTheVillage(in: scratch.write("overpass.osm", "<osm>\(swapped)</osm>"))
    }

    /// With no compression there is no checksum, so the damage reaches ReadOSM's decoder.
    @Test func damageToAnUncompressedPBFNeverCrashes() throws {
        let whole = try run(["osmium", "cat", village, "-f", "pbf,pbf_compression=none"]).bytes
        try expectTheVillage(in: scratch.write("whole.osm.pbf", bytes: whole))
        var random = SeededRandom(seed: 3)
        let opened = try (0..<200).count { _ in
            var bytes = whole
            bytes[.random(in: bytes.indices, using: &random)] = .random(in: 0...255, using: &random)
            let path = try scratch.write("damaged.osm.pbf", bytes: bytes)
            return (try? OSMFile.read(path)) != nil
        }
        #expect((20..<190).contains(opened))
    }

    @Test func saysWhatIsWrongWithAFile() throws {
        let xml = Array(try Data(contentsOf: URL(fileURLWithPath: village)))
        let pbf = try pbf()
        let cases: [(name: String, bytes: [UInt8], cause: String)] = [
            ("empty.osm", [], "empty"), ("cut.osm", Array(xml.dropLast(300)), "cut short"),
            ("village.xml", xml, "must end in .osm"), ("xml.osm.pbf", xml, "damaged"),
            ("pbf.osm", pbf, "not OpenStreetMap XML"), ("cut.osm.pbf", Array(pbf.dropLast(40)), "damaged"),
            ("edited.osm", Array("<osm>\n<node><tag k='name'/></node></osm>".utf8), "line 2"),
            ("role.osm", Array("<osm><relation><member type='way' ref='1'/></relation></osm>".utf8), "line 1"),
            ("page.osm", Array("<html>Busy</html>".utf8), "no streets"),
        ]
        for (name, bytes, cause) in cases {
            let path = try scratch.write(name, bytes: bytes)
            let message = #expect(throws: Failure.self, "\(name)") { try OSMFile.read(path) }?.message ?? ""
            #expect(message.hasPrefix(path), "\(message)")
            #expect(message.contains(cause), "\(message)")
        }
    }
}
