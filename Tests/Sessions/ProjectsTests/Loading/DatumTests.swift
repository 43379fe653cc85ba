import Foundation
import Geometry
import Planning
import Projects
import Support
import TestSupport
import Testing
import World

/// A rider and a driver stand at one place, 500 m over the sea, and each logs that in its own way. The driver must then
/// be level with the camera.
struct DatumTests {
    enum Logger: CaseIterable {
        case gga, gns, gpx, rtklib, rtklibGeodetic, sensorLogger, sensorLoggerOnIOS, namedColumn, gpsd, kml

        /// One fix at noon. `geoid` is the metres from the ellipsoid up to the sea.
        func text(latitude: Double, longitude: Double, geoid: Double) -> String {
            let (time, high) = ("2024-05-18T12:00:00Z", 500 + geoid)
            func packed(_ degrees: Double, _ letters: String) -> String {
                let (whole, part) = modf(abs(degrees))
                return "\((whole * 100 + part * 60).fixed(5)),\(degrees < 0 ? letters.suffix(1) : letters.prefix(1))"
            }
            let place = "120000.00,\(packed(latitude, "NS")),\(packed(longitude, "EW"))"
            let date = "$GNZDA,120000.00,18,05,2024,,\n"
            func solution(_ kind: String, _ height: Double) -> String {
                "% (lat/lon/height=WGS84/\(kind),Q=1:fix)\n%  UTC latitude(deg) longitude(deg) height(m) Q ns\n"
                    + "2024/05/18 12:00:00.000 \(latitude) \(longitude) \(height) 1 14\n"
            }
            func table(_ names: String, _ values: String) -> String {
                "time,latitude,longitude,\(names)\n\(time),\(latitude),\(longitude),\(values)\n"
            }
            return switch self {
            case .gga: date + "$GNGGA,\(place),4,14,0.6,500.0,M,\(geoid),M,,\n"
            case .gns: date + "$GNGNS,\(place),AA,14,0.6,500.0,\(geoid),,\n"
            case .gpx:
                "<gpx><trk><trkseg><trkpt lat=\"\(latitude)\" lon=\"\(longitude)\"><ele>500</ele><time>\(time)</time>"
                    + "<geoidheight>\(geoid)</geoidheight></trkpt></trkseg></trk></gpx>"
            case .rtklib: solution("ellipsoidal", high)
            case .rtklibGeodetic: solution("geodetic", 500)
            case .sensorLogger: table("seconds_elapsed,altitude", "0,\(high)")
            case .sensorLoggerOnIOS: table("seconds_elapsed,altitude,altitudeAboveMeanSeaLevel", "0,\(high),500")
            case .namedColumn: table("Altitude (MSL)", "500")
            case .gpsd:
                "{\"class\":\"TPV\",\"mode\":3,\"time\":\"\(time)\",\"lat\":\(latitude),\"lon\":\(longitude),"
                    + "\"altHAE\":\(high),\"altMSL\":500}\n"
            case .kml:
                "<kml><Placemark><Track><altitudeMode>absolute</altitudeMode><when>\(time)</when>"
                    + "<coord>\(longitude) \(latitude) 500</coord></Track></Placemark></kml>"
            }
        }
    }

    private let clip = Clip()

    init() throws { try clip.film(created: 0) }

    /// How many metres the driver stands over the camera.
    private func rise(rider: String, driver: String) throws -> Double {
        let project = try clip.load(
            "rider.log=" + clip.scratch.write("rider.log", rider),
            "driver.car.log=" + clip.scratch.write("car.log", driver), "camera.heading=0", "placement.ground=logged")
        return try #require(project.scene.placement(at: .zero).drivers[0].car).ground.z
    }

    /// The stated geoid is far from the true one, 48.7 m, so only the file's own word gives the right answer.
    @Test(arguments: [Logger.gga, .gns, .gpx, .sensorLoggerOnIOS, .gpsd], [Logger.rtklib, .sensorLogger, .kml])
    func aLogThatStatesTheGeoidSettlesItForBoth(stating: Logger, other: Logger) throws {
        let texts = [stating, other].map { $0.text(latitude: 50, longitude: 7, geoid: -20) }
        #expect(abs(try rise(rider: texts[0], driver: texts[1])) < 0.01)
        #expect(abs(try rise(rider: texts[1], driver: texts[0])) < 0.01)
    }

    /// The geoid's heights are those of the full EGM96 grid. The built-in one is coarser.
    @Test(arguments: [(50, 7, 48.7), (38.63, -90.22, -31.8), (-23.62, 133.87, 16.9), (46.87, 102.45, -43.5)])
    func otherwiseTheBuiltInGeoidDoes(latitude: Double, longitude: Double, geoid: Double) throws {
        for overSea in [Logger.rtklibGeodetic, .namedColumn, .kml] {
            let texts = [overSea, .rtklib].map { $0.text(latitude: latitude, longitude: longitude, geoid: geoid) }
            #expect(abs(try rise(rider: texts[0], driver: texts[1])) < 1.2)
        }
    }

    @Test func receiversWithDifferentGeoidsMeetOnTheEllipsoid() throws {
        let texts = [47.0, 44].map { Logger.gga.text(latitude: 50, longitude: 7, geoid: $0) }
        #expect(abs(try rise(rider: texts[0], driver: texts[1]) + 3) < 0.01)
    }

    @Test func aLogThatStatesNoDatumIsTakenAsItIs() throws {
        let plain = "time,latitude,longitude,altitude\n2024-05-18T12:00:00Z,50,7,540\n"
        let solution = Logger.rtklib.text(latitude: 50, longitude: 7, geoid: 47)
        #expect(abs(try rise(rider: plain, driver: solution) - 7) < 0.01)
    }
}
