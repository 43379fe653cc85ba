/// A box whose edges lie along the axes.
package struct Box: Hashable, Sendable {
    package var low: Vector3
    package var high: Vector3

    package init(low: Vector3, high: Vector3) { (self.low, self.high) = (low, high) }

    /// The smallest box that contains the points. Nil if there are no points.
    package init?(around points: some Sequence<Vector3>) {
        var rest = points.makeIterator()
        guard let first = rest.next() else { return nil }
        self.init(low: first, high: first)
        while let point = rest.next() {
            low = Vector3(min(low.x, point.x), min(low.y, point.y), min(low.z, point.z))
            high = Vector3(max(high.x, point.x), max(high.y, point.y), max(high.z, point.z))
        }
    }

    package var centre: Vector3 { (low + high) / 2 }
    package var size: Vector3 { high - low }

    package var corners: [Vector3] {
        (0..<8).map {
            Vector3($0 & 1 == 0 ? low.x : high.x, $0 & 2 == 0 ? low.y : high.y, $0 & 4 == 0 ? low.z : high.z)
        }
    }

    /// The distance to the nearest point of the box, which is zero for a point inside it.
    package func distance(to point: Vector3) -> Double {
        let (under, over) = (low - point, point - high)
        return Vector3(max(under.x, over.x, 0), max(under.y, over.y, 0), max(under.z, over.z, 0)).length
    }
}
