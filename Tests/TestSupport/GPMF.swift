/// Writes GoPro's telemetry format.
package enum GPMF {
    package static func item(_ key: String, _ type: Unicode.Scalar, size: Int, _ payload: [UInt8]) -> [UInt8] {
        let count = payload.count / size
        let header = [UInt8(ascii: type), UInt8(size), UInt8(count >> 8), UInt8(count & 0xFF)]
        return Array(key.utf8) + header + payload + [UInt8](repeating: 0, count: -payload.count & 3)
    }

    package static func list(_ key: String, _ items: [[UInt8]]) -> [UInt8] {
        item(key, "\0", size: 1, items.flatMap(\.self))
    }

    package static func text(_ key: String, _ text: String) -> [UInt8] { item(key, "c", size: 1, Array(text.utf8)) }

    /// Signed numbers of 32 bits, `width` to a sample.
    package static func longs(_ key: String, _ values: [Int], width: Int = 1) -> [UInt8] {
        item(
            key, "l", size: 4 * width,
            values.flatMap { value in [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) } })
    }

    package static func floats(_ key: String, _ values: [Double]) -> [UInt8] {
        let bytes = values.flatMap { withUnsafeBytes(of: Float($0).bitPattern.bigEndian, Array.init) }
        return item(key, "f", size: bytes.count, bytes)
    }

    /// A stream of latitudes and longitudes. `time` is `yymmddhhmmss.sss`.
    package static func gps5(_ places: [(Double, Double)], time: String, lock: Int = 3) -> [UInt8] {
        let samples = places.flatMap { [Int(($0 * 1e7).rounded()), Int(($1 * 1e7).rounded()), 30000, -1000, 0] }
        return list(
            "STRM",
            [
                longs("GPSF", [lock]), item("GPSU", "U", size: 16, Array(time.utf8)),
                longs("SCAL", [10_000_000, 10_000_000, 1000, 1000, 100]), longs("GPS5", samples, width: 5),
            ])
    }
}
