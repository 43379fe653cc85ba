import Geometry
import LogFormats
import Support
import Testing
import Tracks

@Suite struct XMLTests {
    private let points = Drive.points.map {
        "<trkpt lon=\"\($0.lon)\" lat=\"\($0.lat)\"><time>\($0.iso)</time></trkpt>\n"
    }
    private let whens = Drive.rows { "<when>\($0.iso)</when>" }
    private let coords = Drive.rows { "<gx:coord>\($0.lon) \($0.lat) 30</gx:coord>" }

    private func track(_ points: some Sequence<String>) -> String { "<trk><trkseg>\(points.joined())</trkseg></trk>" }

    @Test func gpxTakesTimedTrackPointsOnly() throws {
        let others = """
            <metadata><time>2024-05-19T00:00:00Z</time></metadata>
            <wpt lat="1" lon="1"><time>2024-05-18T09:00:00Z</time></wpt><trk><trkseg/></trk>
            """
        expectDrive(try read("<gpx>\(others)\(track(points[..<5]))\(track(points[4...]))</gpx>"))
        expectDrive(
            try read("<gpx>\(track(["<trkpt lat='1' lon='1'/>"] + points))</gpx>"), warning: "1 reading with no time")
        expectRefusal("waypoints", "recorded track") { try read("<gpx>\(others)</gpx>") }
    }

    @Test(arguments: [
        "<course>328</course><speed>13.1</speed>", "<extensions><speed>13.1</speed><course>328</course></extensions>",
        "<extensions><t:TrackPointExtension><t:speed>47.16</t:speed><t:bearing>328</t:bearing></t:TrackPointExtension></extensions>",
    ])
    func gpxSpeedAndCourse(elements: String) throws {
        let log = try read("<gpx>\(track(points))</gpx>".replacing(["</trkpt>": elements + "</trkpt>"]))
        expectDrive(log)
        #expect(isNear(log.fixes[0].speed, 13.1))
        #expect(isNear(log.fixes[0].course?.degrees, 328))
    }

    @Test func twoVehiclesAreNotMerged() throws {
        let other = points.map { $0.replacing(["51.5": "51.6", "Z": ".5Z"]) }
        expectDrive(try read("<gpx>\(track(points))\(track(other))</gpx>"), warning: "another track")
    }

    @Test func readingGoesOnAfterDamage() throws {
        expectDrive(try read("<gpx>\n<name>Fish & chips</name>\(track(points))</gpx>"), warning: "line 2")
        let placemark = "<Placemark><name>Fish & chips</name><gx:Track>\(whens)\(coords)</gx:Track></Placemark>"
        expectDrive(try read("<kml>\(placemark)</kml>"), warning: "line 1")
    }

    @Test func kmlPairsTimesAndPlacesWithinEachTrack() throws {
        let start =
            "<Placemark><TimeStamp><when>2024-05-18T09:00:00Z</when></TimeStamp><Point><coordinates>1,1</coordinates></Point></Placemark>"
        let empty = "<gx:Track><when>2024-05-18T09:29:00Z</when>\(whens)<gx:coord/>\(coords)</gx:Track>"
        expectDrive(try read("<kml>\(start)<Placemark>\(empty)</Placemark></kml>"))
        let pairs = Drive.points.map { "<when>\($0.iso)</when><coord>\($0.lon) \($0.lat)</coord>" }
        let tracks = [pairs[..<3], pairs[3...]].map { "<Track>\($0.joined())</Track>" }.joined()
        expectDrive(try read("<kml><Placemark><MultiTrack>\(tracks)</MultiTrack></Placemark></kml>"))
    }

    @Test func kmlPlacemarksAndLines() throws {
        let placemarks = Drive.rows {
            "<Placemark><TimeStamp><when>\($0.iso)</when></TimeStamp><Point><coordinates>\($0.lon),\($0.lat),3</coordinates></Point></Placemark>"
        }
        expectDrive(try read("<kml>\(placemarks)</kml>"))
        let line =
            "<kml><Placemark><LineString><coordinates>\(Drive.rows { "\($0.lon),\($0.lat)" })</coordinates></LineString></Placemark></kml>"
        expectRefusal("no times", "interval") { try read(line) }
        expectDrive(try read(line, LogOptions(interval: 1)), from: 0)
    }

    @Test func tcxCoursesAndPointsWithNoPosition() throws {
        let points = Drive.rows {
            "<Trackpoint><Time>2024-05-18T10:30:\($0.ss)+01:00</Time><Position><LatitudeDegrees>\($0.lat)</LatitudeDegrees>"
                + "<LongitudeDegrees>\($0.lon)</LongitudeDegrees></Position></Trackpoint>"
        }
        let rest =
            "<CoursePoint><Time>Sat 9:30</Time><Position><LatitudeDegrees>1</LatitudeDegrees></Position></CoursePoint>"
        let unlocked = "<Trackpoint><Time>2024-05-18T09:29:00Z</Time></Trackpoint>"
        expectDrive(
            try read(
                "<TrainingCenterDatabase><Course><Track>\(unlocked)\(points)</Track>\(rest)</Course></TrainingCenterDatabase>"
            ))
    }
}
