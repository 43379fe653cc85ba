import Geometry
import TestSupport
import Testing

struct SpatialIndexTests {
    private struct Item: Mapped {
        let number: Int
        let extent: MapExtent
    }

    private static func scattered(_ count: Int) -> [Item] {
        var random = SeededRandom(seed: 3)
        func point(_ range: ClosedRange<Double>) -> Vector2 {
            Vector2(.random(in: range, using: &random), .random(in: range, using: &random))
        }
        return (0..<count).map { number in
            let low = point(0.2...0.6)
            return Item(number: number, extent: MapExtent(low: low, high: low + point(0...0.004)))
        }
    }

    @Test(arguments: [0, 1, 8, 9, 65, 700])
    func findsWhatLookingAtEverythingFinds(count: Int) {
        let items = Self.scattered(count)
        let index = SpatialIndex(items)
        let region = MapExtent(low: Vector2(0.3, 0.25), high: Vector2(0.5, 0.4))
        let inside = items.filter { item in
            let (low, high) = (item.extent.low, item.extent.high)
            return high.x >= 0.3 && low.x <= 0.5 && high.y >= 0.25 && low.y <= 0.4
        }
        #expect(index.items(meeting: region).map(\.number).sorted() == inside.map(\.number))
        for point in [Vector2(0.4, 0.4), Vector2(0.21, 0.59), Vector2(0.65, 0.1)] {
            func distance(_ item: Item) -> Double { (item.extent.centre - point).length }
            let nearest = items.min { distance($0) < distance($1) }
            #expect(index.nearest(to: point, within: 1, by: distance)?.number == nearest?.number)
        }
    }

    @Test func looksAtFewItems() {
        var looks = 0
        let point = Vector2(0.4, 0.4)
        _ = SpatialIndex(Self.scattered(3000)).nearest(to: point, within: 1) {
            looks += 1
            return ($0.extent.centre - point).length
        }
        #expect((1...30).contains(looks))
    }

    @Test func reachesOverTheDateLine() {
        let index = SpatialIndex([Item(number: 1, extent: MapExtent(Vector2(0.9999, 0.5)))])
        let point = Vector2(0.0001, 0.5)
        #expect(index.nearest(to: point, within: 0.0003) { $0.extent.distance(to: point) } != nil)
        #expect(index.items(meeting: MapExtent(low: Vector2(-0.001, 0.4), high: Vector2(0.001, 0.6))).count == 1)
    }
}
