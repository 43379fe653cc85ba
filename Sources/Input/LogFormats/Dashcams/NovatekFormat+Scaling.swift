import Geometry
import Platform
import Support

// Dashcam makers encode positions differently within the same layout, and the blocks do not say which encoding they
// use.
extension NovatekFormat {
    /// How the latitude and the longitude are encoded.
    enum Scaling {
        /// The form `dddmm.mmmm`, or plain degrees if the latitude is at most 90 and the longitude is at most 180.
        case plain
        /// Degrees that are multiplied by a constant and then offset, as Rexing's V1-4K writes them.
        case rexing

        /// Returns the unsigned latitude and longitude in degrees, or nil if the numbers are in the form `dddmm.mmmm`.
        func degrees(_ north: Double, _ east: Double) -> (latitude: Double, longitude: Double)? {
            guard self == .plain else {
                let (latitude, longitude) = ((north - 187.982162849635) / 3, (east - 2199.19873715495) / 2)
                return latitude >= 0 && longitude >= 0 ? (latitude, longitude) : (.nan, .nan)
            }
            // Numbers this small are plain degrees. Read as `dddmm.mmmm`, they would be in the open sea off Africa.
            return abs(north) <= 90 && abs(east) <= 180 ? (abs(north), abs(east)) : nil
        }
    }

    /// The marker that precedes the encrypted positions of Kingslim, XGODY, iiway, ABASK and some Rexing dashcams.
    static let scrambledMark: StaticString = "LIGOGPSINFO"
    /// The firmware version that Rexing's V1-4K writes in the file's header.
    private static let rexingFirmware = "3.01.054"

    /// Returns each packet's reading, or nil for a packet without one. Throws if the positions are scrambled.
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
        // If a Rexing's positions are decoded without its scaling, they move at a twentieth of the recorded speed. So
        // the scaling must be right if the scaled positions even roughly match the recorded speed.
        if track.header.starts(with: rexingFirmware.utf8) || travelRatio(of: rexing).map((0.5...2).contains) == true {
            return rexing
        }
        let plain = readings(.plain)
        // The range is wide enough to allow for a speed in the wrong unit, which is off by a factor of at most 3.6.
        guard travelRatio(of: plain).map((0.125...8).contains) ?? true else {
            throw Failure(
                "the dashcam's positions are scrambled, since they do not move at the speed that it states; \(advice)")
        }
        return plain
    }

    /// Returns the median ratio of the distance between consecutive fixes to the distance that their recorded speed
    /// implies. Returns nil if the camera hardly moves.
    private static func travelRatio(of readings: [Reading?]) -> Double? {
        // The lowest speed that is compared, in metres a second. Positions are rounded by up to 2 m, which would hide
        // any slower movement.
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
