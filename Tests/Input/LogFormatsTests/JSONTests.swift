import Geometry
import LogFormats
import Support
import Testing
import Tracks

@Suite struct JSONTests {
    /// With single quotes for double ones.
    private func json(_ text: String, _ options: LogOptions = LogOptions()) throws -> Log {
        try read(text.replacing(["'": "\""]), options)
    }

    private func list(_ points: some Sequence<Drive.Point> = Drive.points, _ item: (Drive.Point) -> String) -> String {
        "[" + points.map(item).joined(separator: ",\n") + "]"
    }

    @Test func eventsWithNoTimesAreAnIntervalApart() throws {
        let events = Drive.rows {
            "{'event':'client-new-location','data':{'latitude':'\($0.lat)','longitude':'\($0.lon)','heading':'90.0'}}\n"
                + "{'event':'pusher:ping','data':'{}'}"
        }
        let log = try json("{'event':'pusher_internal:subscription_succeeded','data':{'lat':1,'lon':1}}\n" + events)
        #expect(log.seconds(after: 0) == [0, 2, 4, 6, 8, 10, 12, 14])
        #expect(log.assumptions.contains("2 s apart"))
        #expect(isNear(log.fixes[0].heading?.degrees, 90))
        expectDrive(try json(events, LogOptions(interval: 1)), from: 0)
    }

    @Test func anEventWhoseDataIsDamagedIsWarnedOf() throws {
        let damaged = Array(#"{"event":"client-new-location","data":"{\"latitude\": 51"}"#.utf8)
        expectDrive(try read(Drive.example("drive.jsonl") + damaged + [10]), warning: "line 9")
    }

    @Test func aRecordingServesEachRole() throws {
        let rows = Drive.rows {
            "{'time':'\($0.iso)','role':'rider','latitude':1,'longitude':2}\n"
                + "{'time':'\($0.iso)','role':'driver','driver':'van','latitude':\($0.lat),'longitude':\($0.lon)}"
        }
        let recording = "{'format': 1}\n" + rows
        expectDrive(try json(recording, LogOptions(role: .driver("any name"))))
        #expect(try json(recording, LogOptions(role: .rider)).fixes.allSatisfy { $0.coordinate.latitude == 1 })
        let two = recording + "{'time':1716024600,'role':'driver','driver':'bus','latitude':3,'longitude':4}\n"
        expectDrive(try json(two, LogOptions(role: .driver("van"))))
        expectRefusal("\"taxi\"", "\"van\"", "\"bus\"") { try json(two, LogOptions(role: .driver("taxi"))) }
        expectRefusal("format 2") { try json("{'format': 2}\n" + rows) }
    }

    @Test func otherAppsRecords() throws {
        let unlocked = "{'class':'VERSION'}\n{'class':'TPV','mode':1,'time':'2024-05-18T09:29:00Z','lat':1,'lon':1}\n"
        expectDrive(
            try json(
                unlocked + Drive.rows { "{'class':'TPV','mode':3,'time':'\($0.iso)','lat':\($0.lat),'lon':\($0.lon)}" })
        )
        expectDrive(
            try json(list { "{'timestamp':\($0.unix)000,'coords':{'latitude':\($0.lat),'longitude':\($0.lon)}}" }))
        expectDrive(try json(list { "{'time':'09:30:\($0.ss)','date':'2024-05-18','lat':\($0.lat),'lng':\($0.lon)}" }))
        let locations = list {
            "{'latitudeE7':\(($0.latitude * 1e7).fixed(0)),'longitudeE7':\(($0.longitude * 1e7).fixed(0)),'timestampMs':'\($0.unix)000'}"
        }
        expectDrive(try json("{\n'locations':\(locations)}"))
    }

    @Test func unknownKeysAreListedAndCanBeNamed() throws {
        let rows = Drive.rows { "{'time':'\($0.iso)','n':\($0.lat),'e':\($0.lon)}" }
        expectRefusal("\"n\", \"e\"", "columns.latitude") { try json(rows) }
        expectDrive(try json(rows, LogOptions(columns: ["latitude": "n", "longitude": "e"])))
    }

    @Test func geoJSONLinesWithTimesBeside() throws {
        func feature(_ properties: String, _ geometry: String) -> String {
            "{'type':'Feature','geometry':\(geometry),'properties':\(properties)}"
        }
        let halves = [Drive.points[..<3], Drive.points[3...]]
        let lines = halves.map { list($0) { "[\($0.lon),\($0.lat)]" } }
        let times = halves.map { list($0) { "'\($0.iso)'" } }.joined(separator: ",")
        let multiple = "{'type':'MultiLineString','coordinates':[\(lines.joined(separator: ","))]}"
        expectDrive(try json(feature("{'coordinateProperties':{'times':[\(times)]}}", multiple)))
        let geometries = lines.map { "{'type':'LineString','coordinates':\($0)}" }.joined(separator: ",")
        expectDrive(
            try json(feature("{'coordTimes':[\(times)]}", "{'type':'GeometryCollection','geometries':[\(geometries)]}"))
        )
        expectDrive(try json("{'type':'LineString','coordinates':\(list { "[\($0.lon),\($0.lat),30,\($0.unix)]" })}"))
        expectRefusal("no times") { try json(feature("null", multiple)) }
    }

    @Test func geoJSONPoints() throws {
        let features = list {
            "{'type':'Feature','geometry':{'type':'Point','coordinates':[\($0.lon),\($0.lat)]},'properties':{'time':'\($0.iso)',"
                + "'phenomenons':{'GPS Bearing':{'value':328,'unit':'deg'},'GPS Speed':{'value':36,'unit':'km/h'}}}}"
        }
        let log = try json("{'type':'FeatureCollection','features':\(features)}")
        expectDrive(log)
        #expect(isNear(log.fixes[0].course?.degrees, 328))
        #expect(isNear(log.fixes[0].speed, 10))
    }
}
