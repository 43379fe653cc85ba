import Geometry
import Support

/// A strip of ground along one part of a route. It is used to measure how closely another part follows the same road.
struct Corridor {
    /// A point of the compared part of the route that lies inside the corridor and runs in the same direction.
    struct Match {
        /// The metres from the start of the compared part to this point.
        let driven: Double
        /// Metres from the start of the corridor.
        let progress: Double
        /// Metres from the corridor's centre line.
        let miss: Double
    }

    private typealias Sample = (distance: Double, place: Vector2, direction: Vector2)

    /// The corridor's half-width in metres, which allows for a track's width and a phone's usual error.
    static let reach = 12.0
    /// The distance between samples in metres, both along the corridor and along the part that is compared with it.
    static let spacing = 6.0
    /// The weight that favours the sample at the expected distance along the corridor, when several samples are in
    /// reach. A sample's cost is its distance from the point, plus this weight times its error along the corridor.
    private static let continuity = 0.2

    /// The corridor's length, in metres.
    let length: Double
    private let route: Route
    /// The samples, grouped in a grid of squares whose side is `reach`.
    private let cells: [SIMD2<Int>: [Sample]]

    /// The corridor between two readings of the odometer. If `end` is less than `start`, it runs backwards along the
    /// route.
    init(_ route: Route, from start: Double, to end: Double) {
        (self.route, length) = (route, abs(end - start))
        cells = Dictionary(grouping: Self.samples(of: route, from: start, to: end)) { Self.cell(of: $0.place) }
    }

    /// Samples the route between the odometer readings `start` and `end`, and returns the samples that lie inside the
    /// corridor, in order.
    func matches(from start: Double, to end: Double) -> [Match] {
        var found: [Match] = []
        for (driven, place, direction) in Self.samples(of: route, from: start, to: end) {
            let expected = driven + (found.last.map { $0.progress - $0.driven } ?? 0)
            var best: (match: Match, cost: Double)?
            let home = Self.cell(of: place)
            for neighbour in 0..<9 {
                for own in cells[SIMD2(home.x + neighbour % 3 - 1, home.y + neighbour / 3 - 1)] ?? [] {
                    let (step, surprise) = (place - own.place, abs(own.distance - expected))
                    // A lap ends where it starts. Limiting the difference from the expected distance stops a point near
                    // the start from matching the end, and the reverse.
                    guard step.length < Self.reach, own.direction.dot(direction) > 0.5, surprise < length / 2 else {
                        continue
                    }
                    let cost = step.length + Self.continuity * surprise
                    guard cost < best?.cost ?? .infinity else { continue }
                    let progress = own.distance + step.dot(own.direction)
                    best = (Match(driven: driven, progress: progress, miss: abs(step.cross(own.direction))), cost)
                }
            }
            if let best { found.append(best.match) }
        }
        return found
    }

    private static func samples(of route: Route, from start: Double, to end: Double) -> [Sample] {
        let sign: Double = end < start ? -1 : 1
        let places = stride(from: 0, to: abs(end - start), by: spacing).map {
            route.point(atOdometer: start + sign * $0).place
        }
        return places.indices.map { index in
            let chord = places[min(index + 1, places.count - 1)] - places[max(index - 1, 0)]
            return (Double(index) * spacing, places[index], chord.normalized)
        }
    }

    private static func cell(of place: Vector2) -> SIMD2<Int> {
        let limits = -1 << 40...1 << 40
        return SIMD2(
            (place.x / reach).rounded(.down).integer(in: limits), (place.y / reach).rounded(.down).integer(in: limits))
    }
}
