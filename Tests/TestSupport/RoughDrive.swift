import Foundation
import Support

/// Two logs with all that a filter has to deal with. Both vehicles weave north from 50° N, 8° E, starting at noon UTC on
/// 1 May 2024, and the driver is overtaken after 15 s.
package enum RoughDrive {
    package static let start = 1_714_564_800.0

    /// A phone that writes its compass four times a second, and repeats each second's position. The compass reads 0 at
    /// first. Only the rows up to `end` seconds are given.
    package static func rider(until end: Double = 60) -> String {
        var random = SeededRandom(seed: 1)
        let places = (0...65).map { place(north: 12 * Double($0 - 5), &random) }
        let rows = stride(from: -5.0, through: end, by: 0.25).map { time in
            let heading = time < -2 ? 0 : (365 + 10 * sin(time)).truncatingRemainder(dividingBy: 360)
            return "\(start + time),\(places[Int(time + 5)]),\(612 + 0.3 * time),\(heading.fixed(1))\n"
        }
        return "time,latitude,longitude,altitude,heading\n" + rows.joined()
    }

    /// One fix a second. There is an inaccurate fix at 4 s, a wild one at 7 s, no speed or course from 10 s to 13 s, a
    /// gap from 17 s to 22 s, and a lasting jump at 25 s.
    package static func driver(until end: Double = 60) -> String {
        var random = SeededRandom(seed: 2)
        let rows = stride(from: -2.0, through: end, by: 1).filter { !(17.5...21.5).contains($0) }.map { time in
            let north = 45 + 9 * time
            let course = (atan(0.25 * cos(north / 40)) * 180 / .pi + 360).truncatingRemainder(dividingBy: 360)
            let velocity = (10...13).contains(time) ? "," : "9.1,\(course.fixed(1))"
            let position = place(north: north + (time == 7 ? 900 : 0) + (time >= 25 ? 300 : 0), &random)
            return "\(start + time),\(position),\(613 + 0.4 * time),\(velocity),\(time == 4 ? 300 : 4)\n"
        }
        return "time,latitude,longitude,altitude,speed,course,accuracy\n" + rows.joined()
    }

    private static func place(north: Double, _ random: inout SeededRandom) -> String {
        let (east, north) = (10 * sin(north / 40) + random.normal(0.4), north + random.normal(0.4))
        return "\((50 + north / 111_229).fixed(8)),\((8 + east / 71_696).fixed(8))"
    }
}
