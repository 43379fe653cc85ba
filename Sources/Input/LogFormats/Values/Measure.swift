/// A kind of physical quantity, with the conversion factors for the units that logs use for it.
enum Measure {
    case time, position, length, speed, angle, acceleration, rotationRate, none

    static let knot = 1852.0 / 3600
    static let kilometrePerHour = 1 / 3.6
    static let milePerHour = 0.44704
    static let gravity = 9.80665
    static let semicircle = 180 / 2_147_483_648.0

    /// Returns the factor that converts a value in `unit` to seconds, degrees, metres, m/s, m/s² or rad/s. `unit` must
    /// be in the form of `String.simplified`, so `m/s` is written `ms`.
    func factor(of unit: String) -> Double? {
        switch (self, unit) {
        case (.time, "s"), (.time, "sec"), (.time, "secs"), (.time, "second"), (.time, "seconds"): 1
        case (.time, "ms"), (.time, "msec"), (.time, "millis"), (.time, "millisecond"), (.time, "milliseconds"): 1e-3
        case (.time, "us"), (.time, "usec"), (.time, "micros"), (.time, "microseconds"): 1e-6
        case (.time, "ns"), (.time, "nanos"), (.time, "nanoseconds"): 1e-9
        case (.time, "min"), (.time, "minutes"): 60
        case (.position, "e7"), (.position, "dege7"): 1e-7
        case (.position, "e6"): 1e-6
        case (.position, "semicircles"): Self.semicircle
        case (.position, _), (.angle, _): Self.angles[unit]
        case (.length, _): Self.lengths[unit]
        case (.speed, _): Self.speeds[unit]
        case (.acceleration, "g"), (.acceleration, "gs"): Self.gravity
        case (.acceleration, "ms2"), (.acceleration, "mss"), (.acceleration, "ms"), (.acceleration, "mps2"): 1
        case (.rotationRate, "rads"), (.rotationRate, "radsec"): 1
        case (.rotationRate, "degs"), (.rotationRate, "degsec"), (.rotationRate, "dps"), (.rotationRate, "degreess"),
            (.rotationRate, "degreessec"), (.rotationRate, "degreessecond"), (.rotationRate, "degreespersecond"):
            .pi / 180
        default: nil
        }
    }

    private static let angles = table([1: "deg degs degree degrees grad dd", 180 / .pi: "rad radian radians"])
    private static let lengths = table([
        1: "m meter meters metre metres", 0.3048: "ft feet foot", 0.01: "cm", 0.001: "mm", 1000: "km",
    ])
    private static let speeds = table([
        1: "ms mps msec meterssecond metressecond meterspersecond metrespersecond", 0.01: "cms",
        kilometrePerHour: "kmh kph kmph kmhr kilometersperhour", milePerHour: "mph mih milesperhour",
        knot: "kn kt kts knot knots", 0.3048: "fts fps",
    ])

    private static func table(_ spellings: [Double: String]) -> [String: Double] {
        Dictionary(
            uniqueKeysWithValues: spellings.flatMap { factor, names in
                names.split(separator: " ").map { (String($0), factor) }
            })
    }
}
