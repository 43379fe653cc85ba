import Foundation
import Support
import TestSupport
import Testing

/// The positions inside dashcams' and 360° cameras' videos, against ExifTool's reading of the same files.
struct EmbeddedTrackTests {
    private let road = Roadside()

    private func expectExifToolsTrack(in name: String, format: String) throws {
        let fields = "$GPSDateTime $GPSLatitude $GPSLongitude"
        let oracle = try run(["exiftool", "-q", "-m", "-n", "-ee", "-p", fields, road.scratch.path(name)]).output
        let rows = oracle.split(separator: "\n").map { $0.split(separator: " ") }.filter { $0.count == 4 }
        let report = try road.call(["inspect", name, "--json"]).output
        let json = try #require(try JSONSerialization.jsonObject(with: Data(report.utf8)) as? [String: Any])
        #expect(json["format"] as? String == format)
        #expect(json["fixes"] as? Int == 6)
        #expect(json["start"] as? String == "2024-05-18T12:00:00.000Z")
        for (key, row) in [("first", rows.first), ("last", rows.last)] {
            let (fix, row) = (try #require(json[key] as? [String: Any]), try #require(row))
            #expect((fix["time"] as? String)?.prefix(19) == row[0].replacing(":", with: "-") + "T" + row[1].prefix(8))
            #expect(abs(try #require(fix["latitude"] as? Double) - #require(Double(row[2]))) < 1e-7)
            #expect(abs(try #require(fix["longitude"] as? Double) - #require(Double(row[3]))) < 1e-7)
        }
    }

    @Test func blackVue() throws {
        let maker = Dashcam.box("cprt", Array("Pittasoft Co., Ltd.;DR900S;1.0;".utf8))
        let box = Dashcam.box("free", maker + Dashcam.box("gps ", (0..<6).flatMap { Dashcam.blackVue($0) } + [0, 0]))
        try road.scratch.write("clip.mp4", bytes: road.scratch.bytes(road.video()) + box)
        try expectExifToolsTrack(in: "clip.mp4", format: "blackvue")
    }

    @Test(arguments: Dashcam.NovatekLayout.allCases) func novatek(layout: Dashcam.NovatekLayout) throws {
        let plain = try road.scratch.bytes(road.video())
        let start = try #require(plain.ranges(of: Array("moov".utf8)).last).lowerBound - 4
        let list = [0x101, 6] + (0..<6).flatMap { [start + 256 * $0, 256] }
        let index = Dashcam.box("gps ", list.flatMap(Dashcam.bigEndian))
        let movie = Dashcam.box("moov", index + plain[(start + 8)...])
        let blocks = (0..<6).flatMap { Dashcam.novatek($0, layout) }
        try road.scratch.write("clip.mp4", bytes: plain[..<start] + blocks + movie)
        try expectExifToolsTrack(in: "clip.mp4", format: "novatek")
    }

    @Test func vantrue() throws {
        try road.video("clip.mov", created: nil, withTrack: "gpmd", packets: (0..<6).flatMap(Dashcam.vantrue))
        try expectExifToolsTrack(in: "clip.mov", format: "dashcam")
    }

    @Test func cubeFacesAndSeparateFisheyesAreRefused() throws {
        let packet = GPMF.list("DEVC", [GPMF.item("PRJT", "F", size: 4, Array("EACO".utf8))]) + [0]
        try road.video("renamed.mov", created: nil, withTrack: "gpmd", packets: (0..<6).flatMap { _ in packet })
        try road.video("strip.360", created: Roadside.iso(0), "-vf", "scale=192:64,setsar=1", "-f", "mp4")
        try road.video("pair.insv", created: Roadside.iso(0), "-f", "mp4")
        try road.car()
        for (name, cause) in [("renamed.mov", "cube faces"), ("strip.360", "cube faces"), ("pair.insv", "Insta360")] {
            let trace = try road.trace(name)
            #expect(trace.errors.contains(cause))
            #expect(trace["distance"].isEmpty)
        }
        let withLens = Roadside.standing + ["camera.lens=equirectangular"]
        #expect(try road.trace("strip.360", set: withLens).errors.contains("cube faces"))
        #expect(try road.trace("pair.insv", set: withLens).clock == [0, 1, 2, 3, 4, 5])
    }

    @Test func camm() throws {
        let packets = (0..<6).flatMap { Dashcam.camm($0, time: Dashcam.noon + Double($0)) }
        try road.video("clip.mov", created: Roadside.iso(0), withTrack: "camm", packets: packets)
        try expectExifToolsTrack(in: "clip.mov", format: "camm")
    }
}
