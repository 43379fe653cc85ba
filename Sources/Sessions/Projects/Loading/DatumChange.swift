import BuiltIn
import Geometry
import LogFormats
import Support

/// Converts altitudes from one log's vertical datum to another log's.
struct DatumChange: Hashable, Sendable {
    /// The factor on the geoid's height in the conversion. It is 1 when converting from sea level to the ellipsoid, -1
    /// when converting from the ellipsoid to sea level, and 0 when both logs use the same datum.
    private let geoidShare: Double
    /// A constant correction in metres, for the differences between the receivers' geoid models and the built-in model.
    private let constant: Double

    /// Returns nil if no conversion is needed, or if either log does not state its datum. A nil `target` means sea
    /// level.
    init?(from source: Log, to target: Log?) {
        guard let from = source.datum, let to = target == nil ? .seaLevel : target?.datum else { return nil }
        // If only one log states the geoid's height, assume that the other log uses the same geoid model.
        let (sourceBias, targetBias) = (source.geoidBias ?? target?.geoidBias, target?.geoidBias ?? source.geoidBias)
        let (leaves, enters): (Double, Double) = (from == .seaLevel ? 1 : 0, to == .seaLevel ? 1 : 0)
        geoidShare = leaves - enters
        constant = leaves * (sourceBias ?? 0) - enters * (targetBias ?? 0)
        if geoidShare == 0, constant == 0 { return nil }
    }

    /// Returns the metres to add to an altitude at `place`.
    func metres(at place: Coordinate) -> Double { geoidShare * Geoid.height(at: place) + constant }
}

extension Log {
    /// The height of the geoid that the log states, minus the height of the built-in geoid, in metres.
    fileprivate var geoidBias: Double? { geoidHeight.map { $0 - Geoid.height(at: fixes[0].coordinate) } }
}

/// Mean sea level, by the EGM96 model.
enum Geoid {
    private static let grid = BuiltIn.geoid
    private static let (rows, columns) = (181, 360)

    /// Returns the height of mean sea level above the WGS 84 ellipsoid, in metres.
    static func height(at place: Coordinate) -> Double {
        let (north, east) = (place.latitude + 90, place.longitude + 180)
        let (row, column) = (min(Int(north), rows - 2), Int(east))
        func height(inRow row: Int) -> Double {
            let (west, next) = (grid[row * columns + column % columns], grid[row * columns + (column + 1) % columns])
            return Double(west).mixed(with: Double(next), east - Double(column))
        }
        return height(inRow: row).mixed(with: height(inRow: row + 1), north - Double(row))
    }
}
