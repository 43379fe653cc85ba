import Geometry

/// The path travelled, for drawing on a map. It keeps a bounded number of points, by spacing them further apart as the
/// path grows.
struct ThinnedLine: Sendable {
    private static let limit = 500

    private var points: [(place: Coordinate, followsGap: Bool)] = []
    /// The minimum distance between kept points, in metres.
    private var spacing = 2.0

    /// The last position that was added, even if it was not kept as a point.
    private(set) var last: Coordinate?

    var stretches: [[Coordinate]] {
        var lines: [[Coordinate]] = points.runs { !$1.followsGap }.map { points[$0].map(\.place) }
        if let last, !lines.isEmpty { lines[lines.count - 1].append(last) }
        return lines
    }

    mutating func add(_ place: Coordinate, afterGap: Bool) {
        last = place
        if !afterGap, let kept = points.last, kept.place.distance(to: place) < spacing { return }
        points.append((place, afterGap))
        guard points.count >= Self.limit else { return }
        points = stride(from: 1, to: points.count, by: 2).map {
            (points[$0].place, points[$0].followsGap || points[$0 - 1].followsGap)
        }
        spacing *= 2
    }
}
