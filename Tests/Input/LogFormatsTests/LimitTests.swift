import Foundation
import LogFormats
import Support
import TestSupport
import Testing

@Suite struct LimitTests {
    private let scratch = Scratch()
    private let points = Drive.rows { "<trkpt lat=\"\($0.lat)\" lon=\"\($0.lon)\"><time>\($0.iso)</time></trkpt>" }

    @Test func deepNesting() {
        expectRefusal("100 levels") { try read("<gpx>" + String(repeating: "<a>", count: 5000)) }
        expectRefusal("100 levels") { try read("{\"features\":" + String(repeating: "[", count: 5000)) }
        expectRefusal("100 levels") { try read("{\"lat\":1}\n" + String(repeating: "{\"a\":", count: 5000)) }
    }

    @Test func anEndlessLineOrTag() {
        let filler = [UInt8](repeating: 65, count: 9 << 20)
        expectRefusal("line 10", "1 MB") { try read(Array(Drive.csv.utf8) + filler) }
        expectRefusal("8 MB") { try read(Array("<gpx><trk name=\"".utf8) + filler) }
    }

    @Test func aFileOverTheLimitIsNotRead() throws {
        let path = try scratch.write("huge.csv", Drive.csv)
        #expect(truncate(path, 2 << 30) == 0)
        expectRefusal("huge.csv", "1024 MB") { try Log.read(path) }
    }

    @Test func soIsOneThatUnzipsToMore() throws {
        let comment = "#" + String(repeating: "-", count: (1 << 18) - 2) + "\n"
        let member = try run(["gzip", "-c"], input: String(repeating: comment, count: 32)).bytes
        let start = try run(["gzip", "-c", Repository.path("Logs/examples/drive.nmea")]).bytes
        expectRefusal("1024 MB, unzipped") { try read(start + repeatElement(member, count: 129).joined()) }
    }

    @Test func anArchiveThatStatesMoreIsRefusedAtOnce() throws {
        var archive = try Drive.example("drive.kmz")
        let directory = try #require(archive.firstRange(of: [0x50, 0x4B, 1, 2])).lowerBound
        // The size stands in the entry's own header, and again in the directory.
        (archive[25], archive[directory + 27]) = (0x7F, 0x7F)
        expectRefusal("doc.kml", "1024 MB") { try read(archive) }
    }

    @Test func outsideEntitiesAreNotExpanded() throws {
        let outside = try scratch.write(
            "more.xml", "<trkpt lat=\"1\" lon=\"1\"><time>2024-05-18T09:31:00Z</time></trkpt>")
        let type = "<!DOCTYPE gpx [<!ENTITY more SYSTEM \"file://\(outside)\">]>"
        expectDrive(try read(type + "<gpx><trk><trkseg>\(points)&more;</trkseg></trk></gpx>"))
    }

    @Test func innerEntitiesAreBounded() {
        let entities = (1...9).map { "<!ENTITY e\($0) \"\(String(repeating: "&e\($0 - 1);", count: 10))\">" }.joined()
        let leaf = String(repeating: "x", count: 1000)
        expectRefusal("entities") {
            try read("<!DOCTYPE gpx [<!ENTITY e0 \"\(leaf)\">\(entities)]><gpx><name>&e9;</name></gpx>")
        }
    }
}
