import Foundation
import LogFormats
import Settings
import Support
import TestSupport
import Testing

@Suite struct ExampleTests {
    static let formats = [
        "drive.csv": "csv", "spreadsheet.csv": "csv", "drive.gpx": "gpx", "drive.gpx.gz": "gpx", "drive.nmea": "nmea",
        "drive.jsonl": "jsonl", "drive.geojson": "geojson", "drive.kml": "kml", "drive.kmz": "kmz", "drive.tcx": "tcx",
        "drive.fit": "fit", "drive.srt": "srt", "drive.vbo": "vbo", "drive.gpmd": "gpmf",
    ]
    static let names = formats.keys.sorted()
    static let texts = names.filter { name in !["gz", "kmz", "fit", "gpmd"].contains(where: name.hasSuffix) }

    private let scratch = Scratch()

    private func start(of name: String) -> Double { name == "drive.srt" ? 0 : Drive.start }

    @Test(arguments: names) func formatIsToldByContent(name: String) throws {
        let log = try Log.read(scratch.write("misnamed.txt", bytes: Drive.example(name)))
        #expect(log.format == Self.formats[name])
        expectDrive(log, from: start(of: name))
        if name != "drive.jsonl" { #expect(isNear(log.fixes[7].altitude, 37)) }
    }

    @Test(arguments: ["drive.csv", "spreadsheet.csv", "drive.nmea", "drive.fit", "drive.vbo", "drive.gpmd"])
    func speedIsInMetresASecond(name: String) throws {
        #expect(try isNear(read(Drive.example(name)).fixes[3].speed, 13.1))
    }

    @Test(arguments: names) func anyFormatMayBeGzipped(name: String) throws {
        let packed = try run(["gzip", "-c", Repository.path("Logs/examples/" + name)]).bytes
        expectDrive(try read(packed), from: start(of: name))
    }

    @Test(arguments: texts) func encodingsAndLineEndsDoNotMatter(name: String) throws {
        let text = String(decoding: try Drive.example(name), as: UTF8.self).replacing(["\r\n": "\n"])
        let spellings = [
            ("\u{FEFF}" + text).encoded(.utf8), ("\u{FEFF}" + text).encoded(.utf16LittleEndian),
            ("\u{FEFF}" + text).encoded(.utf16BigEndian), text.encoded(.utf16LittleEndian), text.encoded(.isoLatin1),
            text.replacing(["\n": "\r\n"]).encoded(.utf8), text.replacing(["\n": "\r"]).encoded(.utf8),
            text.replacing(["\n": "\n\n"]).encoded(.utf8), ("\n\n" + text).encoded(.utf8),
            text.trimmingCharacters(in: .newlines).encoded(.utf8),
        ]
        for bytes in spellings { expectDrive(try read(bytes), from: start(of: name)) }
    }

    @Test func aPhoneAppsArchiveGivesItsPositions() throws {
        try scratch.write("Accelerometer.csv", "time,z,y,x\n1,0,0,0\n")
        try scratch.write("Location.csv", Drive.csv)
        let files = ["Accelerometer.csv", "Location.csv"].map(scratch.path)
        try run(["python3", "-m", "zipfile", "-c", scratch.path("export.zip")] + files)
        expectDrive(try Log.read(scratch.path("export.zip")))
        let laps = try ["a.csv", "b.csv"].map { try scratch.write($0, Drive.csv) }
        try run(["python3", "-m", "zipfile", "-c", scratch.path("laps.zip")] + laps)
        #expect(try Log.read(scratch.path("laps.zip")).assumptions.contains("2 such files, and a.csv is read"))
    }

    /// Python's zipfile writes it, with `method` as its way of packing.
    private func zipped(_ name: String, method: String) throws -> [UInt8] {
        let script = """
            import sys, zipfile
            with zipfile.ZipFile(sys.argv[1], "w", zipfile.\(method)) as out: out.writestr(sys.argv[2], sys.stdin.read())
            """
        try run(["python3", "-c", script, scratch.path("a.zip"), name], input: Drive.csv)
        return try scratch.bytes("a.zip")
    }

    @Test(arguments: ["ZIP_STORED", "ZIP_DEFLATED", "ZIP_BZIP2"]) func anArchivesNamesNeedNotBeASCII(method: String)
        throws
    {
        let log = try read(zipped("Fahrten/München 東京.csv", method: method))
        expectDrive(log)
        #expect(log.summary.contains("Read from: Fahrten/München 東京.csv"))
    }

    @Test func aWrongChecksumIsWarnedOf() throws {
        var gzip = try Drive.example("drive.gpx.gz")
        gzip[gzip.count - 8] ^= 1
        expectDrive(try read(gzip), warning: "damaged")
        var zip = try zipped("a.csv", method: "ZIP_STORED")
        zip[try #require(zip.firstRange(of: Array("lat".utf8))).lowerBound] = UInt8(ascii: "L")
        expectDrive(try read(zip), warning: "damaged")
    }

    @Test func sceneKeysNameEveryField() {
        #expect(Set(LogOptions.columnKeys) == Set(Setting.columnFields + ["date_order"]))
    }
}
