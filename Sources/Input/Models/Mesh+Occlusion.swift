import CAssimp
import Geometry
import Support

/// A grid of square cells on the road under a model, in the model's axes. Columns run forward, and rows run right.
package struct RoadCells: Equatable, Sendable {
    package let corner: Vector3
    /// The side of a cell, in metres.
    package let cell: Double
    package let size: PixelSize

    /// Covers the rectangle from `low` to `high` with whole blocks of `block` cells a side. The cells lie at whole
    /// multiples of their side, so that they stay in place when the rectangle changes.
    package init(from low: Vector2, to high: Vector2, road: Double, cell: Double, block: Int = 1) {
        let step = cell * Double(block)
        let first = Vector2((low.x / step).rounded(.down), (low.y / step).rounded(.down))
        // Mesa's software renderer compiles every shader again when a texture's side becomes a power of two, which
        // takes half a second. So no side is one.
        let counts = [high.x / step - first.x, high.y / step - first.y].map { blocks -> Int in
            let count = blocks.rounded(.up).integer(in: 3...1000)
            return count.nonzeroBitCount == 1 ? count + 1 : count
        }
        (corner, self.cell) = (Vector3(first * step, road), cell)
        size = PixelSize(width: counts[0] * block, height: counts[1] * block)
    }

    fileprivate var grid: RoadGrid {
        RoadGrid(
            x: Float(corner.x), y: Float(corner.y), z: Float(corner.z), cell: Float(cell), columns: Int32(size.width),
            rows: Int32(size.height))
    }

    fileprivate var blank: [UInt8] { [UInt8](repeating: 0, count: size.width * size.height) }
}

/// The share of the sky's light that a model keeps from the road around it, from 0 to 255 for each cell.
package struct SkyShadow: Sendable {
    /// The number of cells along the model's longest side. A tyre is some three cells wide.
    fileprivate static let cellsAlong = 64.0

    package let cells: RoadCells
    package let blocked: [UInt8]
}

extension Mesh {
    /// Sets each vertex's openness, and returns the shadow on the road out to the model's own height on every side.
    mutating func bakeOcclusion(in bounds: Box) -> SkyShadow {
        let margin = Vector2(bounds.size.z, bounds.size.z)
        let cells = RoadCells(
            from: bounds.low.xy - margin, to: bounds.high.xy + margin, road: bounds.high.z,
            cell: bounds.size.largest / SkyShadow.cellsAlong)
        var (openness, blocked) = ([UInt8](repeating: 0, count: 2 * vertices.count), cells.blank)
        withView { meshOcclusion($0, cells.grid, &openness, &blocked) }
        for index in vertices.indices {
            (vertices[index].openFront, vertices[index].openBack) = (openness[2 * index], openness[2 * index + 1])
        }
        for part in parts {
            if let wheel = part.style.wheel { evenOutOpenness(of: part, around: wheel) }
        }
        return SkyShadow(cells: cells, blocked: blocked)
    }

    /// Gives the vertices on each ring of a wheel their mean openness. Otherwise the shade of the wheel's arch would go
    /// round with the wheel.
    private mutating func evenOutOpenness(of part: Part, around wheel: Wheel) {
        let step = wheel.radius / 12
        let rings = Dictionary(grouping: Set(indices[part.indices]).map(Int.init)) { index -> SIMD3<Double> in
            let offset = (vertices[index].position - wheel.hub) / step
            return SIMD3(Vector2(offset.x, offset.z).length, offset.y, Double(2 * vertices[index].normalY))
                .rounded(.toNearestOrEven)
        }
        for ring in rings.values {
            let front = ring.reduce(0) { $0 + Int(vertices[$1].openFront) } / ring.count
            let back = ring.reduce(0) { $0 + Int(vertices[$1].openBack) } / ring.count
            for index in ring { (vertices[index].openFront, vertices[index].openBack) = (UInt8(front), UInt8(back)) }
        }
    }

    /// For each cell, returns the height at which the sun's ray to it first meets an opaque part, and any part. Heights
    /// run from 1 at the road to 255 at `top` metres, and 0 means that the ray meets nothing. `slope` is how far the
    /// ray moves for each metre that it falls.
    package func heights(over cells: RoadCells, slope: Vector2, top: Double) -> (opaque: [UInt8], whole: [UInt8]) {
        var (opaque, whole) = (cells.blank, cells.blank)
        withView { meshHeights($0, cells.grid, Float(slope.x), Float(slope.y), Float(top), &opaque, &whole) }
        return (opaque, whole)
    }
}
