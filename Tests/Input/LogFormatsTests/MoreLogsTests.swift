import Geometry
import LogFormats
import Support
import TestSupport
import Testing
import Tracks

/// RTKLIB's solutions, location histories, JSON Lines with prefixes, and drones' heights.
struct MoreLogsTests {
    private static let solution =
        "% program   : RTKPOST\n%  GPST  latitude(deg) longitude(deg)  height(m)   Q  ns   sdn(m)   sde(m)\n"
        + Drive.rows { "2024/05/18 09:30:\(18 + $0.second).000  \($0.lat)  \($0.lon)  30.0  1  9  0.3000  0.4000" }
    private static let history =
        #"{"semanticSegments": [{"timelinePath": [{"point": "51.6°, 0.1°", "time": "2024-05-18T09:30:00Z"}]}], "#
        + #""rawSignals": ["#
        + Drive.rows { #"{"position": {"LatLng": "\#($0.lat)°, \#($0.lon)°", "timestamp": "\#($0.iso)"}},"# }
        + #"{"wifiScan": {}}]}"#
    private static let prefixed = Drive.rows { #"[\#($0.iso)] INFO gps/car {"lat": \#($0.lat), "lon": \#($0.lon)}"# }

    @Test func aSolutionInEachSpelling() throws {
        let log = try read(Self.solution)
        expectDrive(log)
        #expect(isNear(log.fixes[0].accuracy, 0.5))
        let weeks = Drive.rows { "2314 \(552_600 + $0.second).000,\($0.lat),\($0.lon),30.0,1" }
        expectDrive(try read("%  UTC  ,latitude(deg),longitude(deg), height(m),  Q\n" + weeks))
    }

    @Test func aSolutionInDegreesMinutesAndSeconds() throws {
        let header = "%  JST  latitude(d'\") longitude(d'\")  height(m)  Q\n"
        let fix = try read(header + "2024/05/18 18:30:00.000  51 30 36.0  -0 07 12.0  30.0  1\n").fixes[0]
        #expect(fix.time.unixSeconds == Drive.start)
        #expect(isNear(fix.coordinate.latitude, 51.51, within: 1e-9))
        #expect(isNear(fix.coordinate.longitude, -0.12, within: 1e-9))
    }

    @Test func anEarthCentredSolutionIsAsGeographicLibHasIt() throws {
        let point = try run(["CartConvert"], input: "47.2 14.75 2600").output
        let fix = try read("%  UTC  x-ecef(m)  y-ecef(m)  z-ecef(m)  Q\n2024/05/18 09:30:00.0 \(point.dropLast()) 1\n")
            .fixes[0]
        #expect(isNear(fix.coordinate.latitude, 47.2, within: 1e-8))
        #expect(isNear(fix.altitude, 2600))
        expectRefusal("baseline") { try read(Self.solution.replacing("latitude(deg)", with: "e-baseline(m)")) }
    }

    @Test func aHistorysOwnFixesOutrankItsPath() throws { expectDrive(try read(Self.history)) }

    @Test func anIPhonesHistoryCountsMinutes() throws {
        let points = [0, 2].map {
            #"{"point": "geo:51.5\#($0),-0.12", "durationMinutesOffsetFromStartTime": "\#($0)"}"#
        }
        let log = try read(
            #"[{"startTime": "2024-05-18T11:30:00.000+02:00", "timelinePath": [\#(points.joined(separator: ","))]}]"#)
        #expect(log.seconds() == [0, 120])
        #expect(log.fixes[1].coordinate.latitude == 51.52)
    }

    @Test(arguments: [
        "[ISO] ", "2024-05-18 09:30:SS.000000: ", "UNIX.0 cars/7 ", "ISO\t", "2024-05-18 09:30:SS,000 - INFO - ",
    ])
    func aLinesPrefixMayGiveItsTime(prefix: String) throws {
        let rows = Drive.rows {
            prefix.replacing(["ISO": $0.iso, "SS": $0.ss, "UNIX": "\($0.unix)"])
                + #"{"lat": \#($0.lat), "lon": \#($0.lon)}"#
        }
        expectDrive(try read("connected\n" + rows))
    }

    @Test func anObjectsOwnTimeOutranksItsPrefix() throws {
        let rows = Drive.rows { #"\#($0.unix + 5): {"time": "\#($0.iso)", "lat": \#($0.lat), "lon": \#($0.lon)}"# }
        expectDrive(try read(rows))
    }

    @Test(arguments: [#""alt": 1, "altHAE": 77, "altMSL": 30"#, #""alt": 1, "altHAE": 30"#])
    func gpsdsNewerAltitudesOutrankItsOld(keys: String) throws {
        let line = #"{"class": "TPV", "mode": 3, "time": "2024-05-18T09:30:00Z", "lat": 51.5, "lon": 0.1, \#(keys)}"#
        #expect(try read(line + "\n").fixes[0].altitude == 30)
    }

    @Test(arguments: [
        "[latitude: 51.5] [longitude: 7.1] [rel_alt: 50.000 abs_alt: 650.000] [gb_yaw: -1.0 gb_pitch: -20.0 gb_roll: 2.0]",
        "RTK (7.1, 51.5, 19), D 3.5m, H 50.00m, H.S 0.00m/s, F.PRY (2.7°, -7.0°, 110.1°), G.PRY (-20.0°, 2.0°, -1.0°)",
        "GPS(7.1,51.5,16) BAROMETER:50.0 G.PRY(-20,2,-1)",
    ])
    func aDroneHasItsHeightAndItsGimbalsAngles(cue: String) throws {
        let log = try read("1\n00:00:00,000 --> 00:00:01,000\n\(cue)\n")
        let fix = log.fixes[0]
        #expect(try #require(fix.altitude) - #require(log.groundAltitude) == 50)
        #expect([fix.heading, fix.pitch, fix.roll].map { $0?.degrees.rounded() } == [359, -20, 2])
    }

    @Test func aDronesTableHasItsHeight() throws {
        let rows = Drive.rows { "\($0.iso),\($0.lat),\($0.lon),100,1100" }
        let log = try read(
            "datetime(utc),latitude,longitude,height_above_takeoff(feet),altitude_above_seaLevel(feet)\n" + rows)
        #expect(isNear(log.groundAltitude, 304.8))
    }

    /// Damage near the end must spare the fixes before it.
    @Test(arguments: [solution, history, prefixed]) func aMutatedEndSparesWhatCameBefore(text: String) throws {
        var random = SeededRandom(seed: 17)
        let bytes = Array(text.utf8)
        for round in 0..<150 {
            do {
                let log = try read(bytes.dropLast(130) + MutationTests.mutated(Array(bytes.suffix(130)), &random))
                #expect(Set(log.seconds()).isSuperset(of: [0, 1, 2, 3, 4]), "round \(round)")
            } catch {
                // A year that has lost digits makes a date that the user must settle.
                #expect("\(error)".contains("date_order"), "round \(round)")
            }
            MutationTests.exercise(MutationTests.mutated(bytes, &random))
        }
    }
}
