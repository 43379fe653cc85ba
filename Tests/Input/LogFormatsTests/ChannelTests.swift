import Geometry
import LogFormats
import Support
import Testing
import Tracks

@Suite struct ChannelTests {
    private func read(_ text: String) throws -> Log {
        var options = LogOptions()
        options.keepsChannels = true
        return try Log.read(bytes: Array(text.utf8), name: "log", options: options)
    }

    private func value(_ name: String, in log: Log, after seconds: Double) throws -> Double? {
        try #require(log.channels.matching(name).first).value(at: log.fixes[0].time + .seconds(seconds))
    }

    private func spans(_ log: Log) -> [[Double]] {
        log.timerMarks.spans.map {
            [$0.range.lowerBound, $0.range.upperBound].map { ($0 - log.fixes[0].time).seconds }
        }
    }

    @Test func aQuoteInAQuotedNameIsSingle() throws {
        let header = #"time,latitude,longitude,"Front 17"" tyre""# + "\n"
        let log = try read(header + "0,50.0001,7.0,31\n" + header + "1,50.0002,7.0,33\n")
        #expect(log.channels.map(\.name) == [#"Front 17" tyre"#])
        #expect(try value(#"Front 17" tyre"#, in: log, after: 1) == 33)
    }

    @Test(arguments: [(",", "."), (";", ",")]) func aTablesChannelsFollowTheirRows(separator: String, mark: String)
        throws
    {
        let text = """
            Time|Latitude|Longitude|Engine RPM|Gear|Oil (bar)|Note
            s|deg|deg|rpm|-||
            2|50.0002|7.0|6000.5|3||c
            0|50.0000|7.0|4000.5|2|1.5|a
            1|0|0|9999.0|9|9.0|no lock
            1|50.0001|7.0|5000.5|2||b
            3|50.0003|7.0|7000.5|3|4.5 bar|d

            """
        let log = try read(text.replacing(".", with: mark).replacing("|", with: separator))
        #expect(log.channels.map(\.title) == ["Engine RPM (rpm)", "Gear", "Oil (bar)"])
        #expect(try value("rpm", in: log, after: 1.25) == 5250.5)
        #expect(try value("gear", in: log, after: 1.9) == 2)
        #expect(try value("Oil", in: log, after: 1) == 2.5)
        #expect(try value("rpm", in: log, after: 60) == nil)
    }

    @Test func aLapColumnKeepsTheTimeOfARowThatRepeatsOne() throws {
        let rows = [(0, 0), (2, 0), (2.25, 1), (4, 1), (5.5, 1), (5.5, 2), (6, 2), (8, 2), (900, 2), (902, 2)]
        let log = try read("time,lat,lon,LAPINDEX\n" + rows.map { "\($0),\(50 + $0 / 1e4),7.0,\($1)\n" }.joined())
        #expect(spans(log) == [[0, 2.25], [2.25, 5.5], [5.5, 8], [900, 902]])
        #expect(log.timerMarks.spans.map(\.isEndMarked) == [true, true, false, false])
    }

    @Test(arguments: ["2.5,6.25,9", "\"2.5, 6.25, 9\""]) func beaconsCountFromTheStart(markers: String) throws {
        let rows = (0...9).map { "\($0),50.000\($0),7.0\n" }.joined()
        let log = try read("Format,AiM CSV File\nBeacon Markers,\(markers)\n\nTime,GPS Latitude,GPS Longitude\n" + rows)
        #expect(spans(log) == [[0, 2.5], [2.5, 6.25], [6.25, 9]])
    }

    @Test(arguments: ["-420.0 +3000.0 -420.0 +2999.9", "+3000.0 -420.0 +2999.9 -420.0"])
    func aVBOHasItsLineEitherWayRound(points: String) throws {
        let log = try read(
            """
            [header]
            time
            latitude
            longitude
            velocity kmh
            oil temperature
            [channel units]
            degC
            [laptiming]
            Start \(points) ¬ Start / Finish
            [column names]
            time lat long velocity oil temperature
            [data]
            120000.00 +3000.00 -420.00 50.0 91.5
            120001.00 +3000.01 -420.00 50.0 92.5

            """)
        #expect(log.timerMarks.start?.first == Coordinate(latitude: 50, longitude: 7))
        #expect(log.channels.map(\.title) == ["velocity (km/h)", "oil temperature (degC)"])
        #expect(try value("oil", in: log, after: 0.5) == 92)
    }

    @Test func aGPXsExtensionsAreChannels() throws {
        let points = [(0, 120), (2, 130)].map {
            "<trkpt lat='50.000\($0)' lon='7'><time>2024-05-01T12:00:0\($0)Z</time><extensions><hr>\($1)</hr></extensions></trkpt>"
        }
        #expect(try value("heart rate", in: read("<gpx><trk>\(points.joined())</trk></gpx>"), after: 2) == 130)
    }
}
