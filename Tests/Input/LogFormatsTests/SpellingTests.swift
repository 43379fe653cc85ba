import LogFormats
import Support
import Testing

/// One table, as people and spreadsheets save it.
@Suite struct SpellingTests {
    static let tables: [String] = [
        Drive.csv.replacing([",": ";"]),
        Drive.csv.replacing([",": "\t"]),
        Drive.csv.replacing([",": " | "]),
        Drive.csv.replacing([",": "  "]),
        Drive.csv.replacing([",": ";", ".": ","]),
        Drive.csv.replacing([",": "\t", ".": ","]),
        Drive.csv.replacing(["\n": ",,\n,,,,\n"]),
        Drive.csv.replacing([",-": ",\u{2212}"]),
        Drive.csv.uppercased(),
        "sep=;\n" + Drive.csv.replacing([",": ";"]),
        "Saturday's drive,,\nWith latitude, longitude, time\n,,\n\n" + Drive.csv + "\n# The end\n",
        "Longitude , Note, LAT,Time\n" + Drive.rows { "\($0.lon), \"a, \"\"b\"\"\", \($0.lat), \($0.iso)" },
        "time,note,lat,lon\n" + Drive.rows { "\($0.iso),\"two\nlines\",\($0.lat),\($0.lon)" },
        "time,lat,lon\n" + Drive.rows { "\($0.iso),\"\($0.lat)\",\"\($0.lon)\"".replacing([".": ","]) },
        "time,position\n" + Drive.rows { "\($0.iso),\"\($0.lat), \($0.lon)\"" },
        "time,lat,lon\n" + Drive.rows { "\($0.iso),\($0.lat)N,\($0.lon.dropFirst())W" },
        "time,lat,N/S,lon,E/W\n" + Drive.rows { "\($0.iso),\($0.lat),N,\($0.lon.dropFirst()),W" },
        "time,lat_e7,lon_e7\n"
            + Drive.rows { "\($0.iso),\(($0.latitude * 1e7).fixed(0)),\(($0.longitude * 1e7).fixed(0))" },
        "time;lat;lon\n"
            + Drive.rows {
                "\($0.iso);51°30'\((($0.latitude - 51.5) * 3600).fixed(4))\"N;0°07'\((-$0.longitude * 3600 - 420).fixed(4))\"W"
            },
        "Zeit;Breitengrad;Längengrad\n" + Drive.rows { "\($0.iso);\($0.lat);\($0.lon)" },
        "year,month,day,hour,minute,seconds,lat,lon\n"
            + Drive.rows { "2024,5,18,9,30,\($0.second),\($0.lat),\($0.lon)" },
    ]

    @Test(arguments: tables.indices) func givesTheSameTrack(table: Int) throws {
        expectDrive(try read(Self.tables[table]))
    }

    /// `SS` stands for the seconds.
    @Test(arguments: [
        "2024-05-18T09:30:SS.000000000Z", "2024-05-18T02:30:SS-07:00", "2024-05-18T03:30:SS-0600",
        "2024-05-18T11:30:SS+02", "2024-05-18 15:00:SS +05:30", "2024-05-18 09:30:SS UTC", "20240518T0930SSZ",
        "202405180930SS", "2024/05/18 9:30:SS", "2024:05:18 09:30:SS", "18.05.2024 09:30:SS,000", "18.5.24 9:30:SS",
        "18/05/2024 09:30:SS", "5/18/2024 9:30:SS AM", "5/18/24 9:30:SS\u{202F}a.m.", "18-May-2024 09:30:SS.000",
        "May 18, 2024 9:30:SS AM", "18. Mai 2024 09:30:SS", "Sat, 18 May 2024 09:30:SS GMT",
        "Sat May 18 11:30:SS MESZ 2024", "Sat May 18 17:30:SS GMT+08:00 2024", "2024年5月18日 下午5:30:SS +08:00",
        "2024-05-18T11:30:SS+02:00[Europe/Berlin]", "17160246SS", "17160246SS.000", "17160246SS000",
        "17160246SS000000", "17160246SS000000000",
    ])
    func datesInAnySpelling(pattern: String) throws {
        expectDrive(try read(table(times: pattern)))
    }

    @Test(arguments: ["2024-05-18;09:30:SS", "18-MAY-24;9:30:SS AM", "240518;0930SS", "18.05.2024;930SS.00"])
    func dateAndTimeInTwoColumns(pattern: String) throws {
        expectDrive(try read(table(times: pattern, header: "date;time")))
    }

    @Test func aSpreadsheetsSerialDays() throws {
        let rows = Drive.rows { "\((45430 + (34200 + Double($0.second)) / 86400).fixed(9)),\($0.lat),\($0.lon)" }
        expectDrive(try read("time,lat,lon\n" + rows))
    }

    @Test func anAmbiguousDateNeedsItsOrder() throws {
        let table = table(times: "05/06/2024 09:30:SS")
        expectRefusal("05/06/2024", "ambiguous", "rider.date_order") { try read(table, LogOptions(role: .rider)) }
        expectDrive(try read(table, LogOptions(columns: ["date_order": "dmy"])), from: Drive.start + 18 * 86400)
        expectDrive(try read(table, LogOptions(columns: ["date_order": "mdy"])), from: Drive.start - 12 * 86400)
    }

    @Test func midnightSettlesAnAmbiguousDate() throws {
        let log = try read("time,lat,lon\n05/06/2024 23:59:59,51.5,1.1\n05/07/2024 00:00:00,51.5001,1.1\n")
        #expect(log.fixes.map(\.time.description) == ["2024-05-06T23:59:59.000Z", "2024-05-07T00:00:00.000Z"])
    }

    @Test func decimalCommasBetweenCommasAreRefused() {
        expectRefusal("ambiguous", "semicolons") { try read(Drive.csv.replacing([".": ","])) }
    }

    @Test func aDateThatDoesNotExistIsNamed() {
        expectRefusal("line 2", "2024-02-30") { try read(table(times: "2024-02-30T09:30:SSZ")) }
    }

    @Test func noZoneMeansUTCUnlessOneIsSet() throws {
        let assumed = try read(table(times: "2024-05-18 09:30:SS"), LogOptions(role: .driver("van")))
        expectDrive(assumed)
        #expect(assumed.assumptions.contains("UTC"))
        #expect(assumed.assumptions.contains("driver.van.timezone"))
        for zone in ["Europe/Berlin", "+02:00", "UTC+2", "CEST"] {
            let log = try read(table(times: "2024-05-18 11:30:SS"), LogOptions(timezone: zone))
            expectDrive(log)
            #expect(log.notes.isEmpty)
            expectDrive(try read(Drive.csv, LogOptions(timezone: zone)))
        }
        expectRefusal("Mars/Olympus", "timezone") { try read(Drive.csv, LogOptions(timezone: "Mars/Olympus")) }
        expectRefusal("XYZT", "timezone") { try read(table(times: "Sat May 18 11:30:SS XYZT 2024")) }
    }

    @Test func theHourThatRepeatsInAutumnRunsOn() throws {
        let rows = ["02:59:58", "02:59:59", "02:00:00", "02:00:01"].map { "2024-10-27 \($0),51.5,1.1\n" }
        let log = try read("time,lat,lon\n" + rows.joined(), LogOptions(timezone: "Europe/Berlin"))
        #expect(log.seconds(after: 1_729_990_800) == [-2, -1, 0, 1])
    }

    @Test func aColumnInUTCOutranksOneInLocalTime() throws {
        let rows = Drive.rows { "2024-05-18 11:30:\($0.ss),2024-05-18 09:30:\($0.ss),\($0.lat),\($0.lon)" }
        expectDrive(try read("Time,UTC Time,Lat,Lon\n" + rows))
    }

    @Test(arguments: [
        ("173458 173459 173500 173501", 63298.0), ("235958 235959 000000 000001", 86398.0),
        ("1058 1059 1060 1061", 1058.0),
    ])
    func bareNumbersAreClocksOnlyWhenTheySkipAtTheMinute(times: String, first: Double) throws {
        let log = try read("time,lat,lon\n" + times.split(separator: " ").map { "\($0),51.5,1.1\n" }.joined())
        #expect(log.seconds(after: first) == [0, 1, 2, 3])
    }

    @Test func unknownColumnsAreListedAndCanBeNamed() throws {
        let table = "wann,nord,ost,tempo\n" + Drive.rows { "\($0.iso),\($0.lat),\($0.lon),36" }
        expectRefusal("\"wann\", \"nord\", \"ost\"", "rider.columns.latitude and rider.columns.longitude") {
            try read(table, LogOptions(role: .rider))
        }
        let columns = ["time": "wann", "latitude": "Nord", "longitude": "3", "speed": "tempo (km/h)"]
        let log = try read(table, LogOptions(columns: columns))
        expectDrive(log)
        #expect(isNear(log.fixes[0].speed, 10))
        expectRefusal("no column \"sud\"", "\"nord\"") { try read(table, LogOptions(columns: ["latitude": "sud"])) }
    }

    @Test func aTableWithNoHeaderIsReadByNumbers() throws {
        let columns = ["time": "1", "latitude": "2", "longitude": "3"]
        expectDrive(try read(Drive.rows { "\($0.iso),\($0.lat),\($0.lon)" }, LogOptions(columns: columns)))
    }

    @Test func coordinatesInAnUnnamedUnitAreExplained() throws {
        let table =
            "time,lat,lon\n"
            + Drive.rows { "\($0.iso),\(($0.latitude * 1e7).fixed(0)),\(($0.longitude * 1e7).fixed(0))" }
        expectRefusal("not in degrees", "\"lat (e7)\"") { try read(table) }
        expectDrive(try read(table, LogOptions(columns: ["latitude": "lat (e7)", "longitude": "lon (e7)"])))
    }

    private func table(times pattern: String, header: String = "time") -> String {
        "\(header);lat;lon\n" + Drive.rows { "\(pattern.replacing(["SS": $0.ss]));\($0.lat);\($0.lon)" }
    }
}
