import Geometry
import Platform
import Support

// Makers put different numbers into the same layout, and no block says which it holds.
extension NovatekFormat {
    /// How the two numbers of a position are meant.
    enum Scaling {
        /// `dddmm.mmmm`, or plain degrees where both numbers are small enough for that.
        case plain
        /// Degrees that are multiplied and shifted, as by Rexing's V1-4K.
        case rexing

        /// The latitude and longitude in degrees, without their signs. Nil where they are `dddmm.mmmm`.
        func degrees(_ north: Double, _ east: Double) -> (latitude: Double, longitude: Double)? {
            guard self == .plain else {
                let (latitude, longitude) = ((north - 187.982162849635) / 3, (east - 2199.19873715495) / 2)
                return latitude >= 0 && longitude >= 0 ? (latitude, longitude) : (.nan, .nan)
            }
            // As degrees and minutes, these would lie in the open sea off Africa.
            return abs(north) <= 90 && abs(east) <= 180 ? (abs(north), abs(east)) : nil
        }
    }

    /// The word before the enciphered positions of Kingslim, XGODY, iiway, ABASK and some Rexing dashcams.
    static let scrambledMark: StaticString = "LIGOGPSINFO"
    /// The version that Rexing's V1-4K states in the file's header.
    private static let rexingFirmware = "3.01.054"

    /// Each packet's reading, or nil where it has none. Positions that cannot be the true ones are refused.
    static func readings(in track: DataTrack) throws -> [Reading?] {
        func readings(_ scaling: Scaling) -> [Reading?] {
            track.packets.map { $0.bytes.withBytes { reading(in: $0, scaling: scaling) } }
        }
        let advice = "export a GPX with its maker's player, and give that as rider.log"
        if track.packets.contains(where: { $0.bytes.withBytes { $0.contains(scrambledMark) } }) {
            throw Failure(
                "the dashcam's positions are scrambled, in the LigoGPS form of Kingslim and others; \(advice)")
        }
        let rexing = readings(.rexing)
        // Read plainly, a Rexing's positions move at a twentieth of its speed, so a loose match tells the two apart.
        if track.header.starts(with: rexingFirmware.utf8) || travelRatio(of: rexing).map((0.5...2).contains) == true {
            return rexing
        }
        let plain = readings(.plain)
        // A speed in the wrong unit is out by 3.6 times at most.
        guard travelRatio(of: plain).map((0.125...8).contains) ?? true else {
            throw Failure(
                "the dashcam's positions are scrambled, since they do not move at the speed that it states; \(advice)")
        }
        return plain
    }

    /// The usual ratio of the distance between fixes to the distance that their speed gives. Nil for a camera that
    /// hardly moves.
    private static func travelRatio(of readings: [Reading?]) -> Double? {
        // Metres a second. At a lower speed a position's rounding, up to 2 m, hides the travel.
        let leastSpeed = 3.0
        let fixes = readings.compactMap { reading in reading?.time.flatMap { reading?.fix(at: $0) } }
        let ratios = zip(fixes, fixes.dropFirst()).compactMap { from, to -> Double? in
            let (seconds, metres) = ((to.time - from.time).seconds, from.coordinate.distance(to: to.coordinate))
            guard let speed = to.speed, speed > leastSpeed, seconds > 0, seconds <= 5, metres > 0 else { return nil }
            return metres / (speed * seconds)
        }
        return ratios.count >= 2 ? ratios.median : nil
    }
}
