import Support

/// Something that covers a part of the Mercator plane.
package protocol Mapped: Sendable {
    var extent: MapExtent { get }
}

/// An index that finds items by location in logarithmic time. It is an R-tree, built once from the items sorted along a
/// Z-order curve.
package struct SpatialIndex<Item: Mapped>: Sendable {
    private static var branching: Int { 8 }

    package let items: [Item]
    /// The tree's bounding rectangles. Level 0 has one for each item. Each higher level has one for each group of
    /// `branching` rectangles in the level below.
    private let levels: [[MapExtent]]

    package init(_ unordered: [Item]) {
        let keys = unordered.map { Self.zOrder(of: $0.extent.centre) }
        items = unordered.indices.sorted { keys[$0] < keys[$1] }.map { unordered[$0] }
        var levels = [items.map(\.extent)]
        while let below = levels.last, below.count > Self.branching {
            levels.append(
                stride(from: 0, to: below.count, by: Self.branching).map { first in
                    below[first...].prefix(Self.branching).reduce(below[first]) { $0.joined(with: $1) }
                })
        }
        self.levels = levels
    }

    /// The items whose extents overlap `region`. The region may cross the date line.
    package func items(meeting region: MapExtent) -> [Item] {
        var found: [Item] = []
        func search(level: Int, parent: Int) {
            for node in nodes(level: level, parent: parent) where levels[level][node].meets(region) {
                if level == 0 { found.append(items[node]) } else { search(level: level - 1, parent: node) }
            }
        }
        search(level: levels.count - 1, parent: 0)
        return found
    }

    /// The nearest item within `reach`, as measured by `distance`. That closure returns nil to skip an item. Otherwise
    /// it must return at least the distance to the item's extent. All distances are in the Mercator plane's units.
    package func nearest(to point: Vector2, within reach: Double, by distance: (Item) -> Double?) -> Item? {
        var (best, bound): (Item?, Double) = (nil, reach)
        func search(level: Int, parent: Int) {
            let gaps = nodes(level: level, parent: parent).map { ($0, levels[level][$0].distance(to: point)) }
            for (node, gap) in gaps.sorted(by: { $0.1 < $1.1 }) where gap < bound {
                if level > 0 {
                    search(level: level - 1, parent: node)
                } else if let exact = distance(items[node]), exact < bound {
                    (best, bound) = (items[node], exact)
                }
            }
        }
        search(level: levels.count - 1, parent: 0)
        return best
    }

    private func nodes(level: Int, parent: Int) -> Range<Int> {
        parent * Self.branching..<min((parent + 1) * Self.branching, levels[level].count)
    }

    private static func zOrder(of point: Vector2) -> UInt64 {
        func spread(_ value: Double) -> UInt64 {
            var bits = UInt64((value * 0x1p32).integer(in: 0...0xFFFF_FFFF))
            bits = (bits | bits << 16) & 0x0000_FFFF_0000_FFFF
            bits = (bits | bits << 8) & 0x00FF_00FF_00FF_00FF
            bits = (bits | bits << 4) & 0x0F0F_0F0F_0F0F_0F0F
            bits = (bits | bits << 2) & 0x3333_3333_3333_3333
            return (bits | bits << 1) & 0x5555_5555_5555_5555
        }
        return spread(point.x) | spread(point.y) << 1
    }
}
