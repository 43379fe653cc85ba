import CGraphics
import Geometry
import Models
import Planning
import Support

/// The light on the road under one car. The car's shadow is drawn from it, and so is the car's shading of itself.
struct ShadowMap {
    /// The blurred copy has this many cells along the car.
    private static let blurredCellsAlong = 12

    let cells: RoadCells
    /// See `fillShadowMap`.
    let image: RGBAImage
    let blurred: RGBAImage

    /// `mesh` is the one that is drawn, and `pixels` is the car's length in the picture.
    init(of car: DrawnCar, shadow: Shadow, mesh: Mesh, sky: SkyShadow, pixels: Double) {
        // A cell is a few pixels wide, until a car is so near that finer cells would take too long.
        let block = pixels < 200 ? 4 : pixels < 900 ? 8 : 16
        let (box, area) = (car.bounds, Rect(around: shadow.outline) ?? Rect(x: 0, y: 0, width: 0, height: 0))
        let cells = RoadCells(
            from: Vector2(area.x, area.y), to: Vector2(area.right, area.bottom), road: box.high.z,
            cell: box.size.largestSide / Double(Self.blurredCellsAlong * block), block: block)
        let size = cells.size
        let none = [UInt8](repeating: 0, count: size.width * size.height)
        let heights = shadow.slope.map { mesh.heights(over: cells, slope: $0, top: car.height) } ?? (none, none)

        let sun = car.surroundings.sunMap
        let centre = (box.centre.xy - cells.corner.xy) / cells.cell - Vector2(0.5, 0.5)
        var image = RGBAImage(size: size)
        cells.place(sky.blocked, size: sky.cells.size) {
            ($0 - sky.cells.corner).xy / sky.cells.cell
        } work: { skyMap in
            cells.place(sun.cells, size: PixelSize(width: sun.count, height: sun.count)) {
                (((car.worldFromModel * $0).xy - sun.centre) / sun.side + Vector2(0.5, 0.5)) * Double(sun.count)
            } work: { sunMap in
                let sources = ShadowSources(
                    width: Int32(size.width), height: Int32(size.height), penumbra: Float(shadow.penumbra / cells.cell),
                    centreX: Float(centre.x), centreY: Float(centre.y), halfLength: Float(box.size.x / 2 / cells.cell),
                    halfWidth: Float(box.size.y / 2 / cells.cell), skyReach: Float(shadow.skyReach / cells.cell),
                    sun: sunMap, sky: skyMap)
                fillShadowMap(sources, heights.0, heights.1, &image.bytes)
            }
        }
        var blurred = RGBAImage(size: PixelSize(width: size.width / block, height: size.height / block))
        shrinkPixels(
            image.bytes, &blurred.bytes, Int32(blurred.size.width), Int32(blurred.size.height), Int32(block),
            Int32(block))
        (self.cells, self.image, self.blurred) = (cells, image, blurred)
    }
}

extension DrawnCar {
    /// The model's height in metres. It is never zero, even for a flat model.
    var height: Double { max(bounds.size.z, 1e-3) }
}

extension Vector3 {
    fileprivate var largestSide: Double { max(x, y, z) }
}

extension RoadCells {
    /// Lends another map to `work`, placed over these cells. `at` converts a point of the model to that map's cells,
    /// counted from its corner.
    fileprivate func place(_ values: [UInt8], size: PixelSize, at: (Vector3) -> Vector2, work: (PlacedMap) -> Void) {
        let first = corner + Vector3(cell / 2, cell / 2, 0)
        let (origin, byColumn, byRow) = (at(first), at(first + .unitX * cell), at(first + .unitY * cell))
        values.withUnsafeBufferPointer {
            work(
                PlacedMap(
                    cells: $0.baseAddress, width: Int32(size.width), height: Int32(size.height),
                    x: Float(origin.x - 0.5), y: Float(origin.y - 0.5), xByColumn: Float(byColumn.x - origin.x),
                    yByColumn: Float(byColumn.y - origin.y), xByRow: Float(byRow.x - origin.x),
                    yByRow: Float(byRow.y - origin.y)))
        }
    }
}
