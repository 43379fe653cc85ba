import BuiltIn
import Geometry
import LogFormats
import Support

/// What turns one log's altitudes into another's.
struct DatumChange: Hashable, Sendable {
    /// How many times the geoid's height is added: 1 from sea level to the ellipsoid, -1 the other way, or else 0.
    private let geoidShare: Double
    /// Metres, for the differences between the receivers' own models of the geoid and the built-in one.
    private let constant: Double

    /// Nil when nothing changes, or a log does not state its datum. No `target` stands for sea level.
    init?(from source: Log, to target: Log?) {
        guard let from = source.datum, let to = target == nil ? .seaLevel : target?.datum else { return nil }
        // A log that states no height of the geoid is taken to agree with one that does.
        let (sourceBias, targetBias) = (source.geoidBias ?? target?.geoidBias, target?.geoidBias ?? source.geoidBias)
        let (leaves, enters): (Double, Double) = (from == .seaLevel ? 1 : 0, to == .seaLevel ? 1 : 0)
        geoidShare = leaves - enters
        constant = leaves * (sourceBias ?? 0) - enters * (targetBias ?? 0)
        if geoidShare == 0, constant == 0 { return nil }
    }

    /// What to add to an altitude at this place.
    func metres(at place: Coordinate) -> Double { geoidShare * Geoid.height(at: place) + constant }
}

extension Log {
    /// The metres by which the geoid that the log states lies over the built-in one.
    fileprivate var geoidBias: Double? { geoidHeight.map { $0 - Geoid.height(at: fixes[0].coordinate) } }
}

/// Mean sea level, by the EGM96 model.
enum Geoid {
    private static let grid = BuiltIn.geoid
    private static let (rows, columns) = (181, 360)

    /// The metres from the WGS 84 ellipsoid up to sea level.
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
