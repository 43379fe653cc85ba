import CScenery
import Geometry
import Support
import World

/// The evidence for obstacles that may hide what is drawn in one frame. To save time, masks are made only for the
/// rectangles in which something is drawn.
package struct Occluders: Equatable, Sendable {
    /// A vertical wall, in metres from the camera. It hides only things at least `clearance` metres behind it.
    package struct Wall: Equatable, Sendable {
        let from: Vector2
        let to: Vector2
        let top: Double
        let clearance: Double

        package init(from: Vector2, to: Vector2, top: Double, clearance: Double) {
            (self.from, self.to, self.top, self.clearance) = (from, to, top, clearance)
        }
    }

    private let camera: Camera
    private let drawn: DrawnDepth
    /// The frame's luma, both downscaled and at the camera's full size. A mask's edges are aligned with the edges in
    /// these pictures.
    package var pictures: LumaPair?
    package var parallax: Parallax?
    package var depth: DepthMap?
    package var walls: [Wall] = []
    /// The vehicles and people that a detector found, with their boxes in the camera's pixels.
    package var objects: [Detections.Appearance] = []

    package init(camera: Camera, drawn: DrawnDepth) { (self.camera, self.drawn) = (camera, drawn) }

    package var isEmpty: Bool { walls.isEmpty && objects.isEmpty && depth == nil && parallax?.isEmpty != false }

    /// A mask for a rectangle of the picture, from 0 for visible to 255 for hidden. Returns nil when no pixel is
    /// hidden. The rectangle is divided into about `cellBudget` cells, and the time taken is proportional to that
    /// number.
    package func mask(columns: Range<Int>, rows: Range<Int>, cellBudget: Int) -> GreyImage? {
        let reduced = camera.resized(to: pictures?.reduced.size ?? camera.size)
        let lattice = lattice(columns: columns, rows: rows, in: reduced.size, cellBudget: cellBudget)
        let (step, spacing) = (Double(lattice.step), Int(sceneryOptions.nodeSpacing))
        let first = Vector2(Double(lattice.left), Double(lattice.top)) + Vector2(step - 1, step - 1) / 2
        let pixels = (0...(Int(lattice.rows) - 1) / spacing + 1).flatMap { row in
            (0...(Int(lattice.columns) - 1) / spacing + 1).map {
                first + Vector2(Double($0), Double(row)) * (step * Double(spacing))
            }
        }
        // The angle between nodes is used as the tolerance, so that a small car between two nodes is not missed.
        let nodeAngle = step * Double(spacing) / reduced.lens.focal.x
        let rays = pixels.map(reduced.ray(through:))
        let nodes = rays.map {
            Node(
                east: Float($0.x), north: Float($0.y), up: Float($0.z),
                inverse_depth: Float(1 / drawn.distance(along: $0, tolerance: nodeAngle)))
        }
        let sweep = parallax.map { parallax in
            let cars = zip(rays, nodes).map {
                Parallax.Hypothesis(
                    inverseDepth: Double($1.inverse_depth), velocity: camera.cameraFromWorld * drawn.velocity(along: $0)
                )
            }
            let isDraft = cellBudget < sceneryOptions.draftCells
            let mostDepths = isDraft ? sceneryOptions.mostDraftDepths : sceneryOptions.mostDepths
            return parallax.sweep(at: pixels, drawn: cars, cellSize: step, mostDepths: mostDepths)
        }
        let walls = walls.map {
            UprightWall(
                from_east: Float($0.from.x), from_north: Float($0.from.y), to_east: Float($0.to.x),
                to_north: Float($0.to.y), top: Float($0.top), clearance: Float($0.clearance))
        }

        let objects = objects.map { DetectedObject($0, seenBy: camera, reducedSize: reduced.size) }

        // The C call needs pointers to many arrays at once, so each is copied to memory that is freed on return.
        var borrowed: [UnsafeMutableRawPointer] = []
        defer { for pointer in borrowed { pointer.deallocate() } }
        func lend<Element: BitwiseCopyable>(_ elements: [Element]) -> UnsafePointer<Element> {
            let copy = UnsafeMutablePointer<Element>.allocate(capacity: max(elements.count, 1))
            copy.initialize(from: elements, count: elements.count)
            borrowed.append(copy)
            return UnsafePointer(copy)
        }
        func lend(_ image: GreyImage?) -> Grey {
            Grey(image?.size ?? reduced.size, bytes: image.map { lend($0.bytes) })
        }
        let neighbours = zip(parallax?.neighbours ?? [], sweep?.warps ?? []).map {
            Neighbour(picture: lend($0.picture), warps: lend($1), is_later: $0.delay > 0)
        }
        let evidence = DepthEvidence(
            lattice: lattice, nodes: lend(nodes), picture: lend(pictures?.reduced), neighbours: lend(neighbours),
            neighbour_count: neighbours.count,
            hypotheses: lend(sweep?.inverseDepths ?? []), hypothesis_count: sweep?.inverseDepths.count ?? 0,
            depth: lend(depth?.image),
            inverse_depth_of_value: lend(depth?.inverseDepths ?? []),
            walls: lend(walls), wall_count: walls.count, objects: lend(objects), object_count: objects.count)
        var bytes = [UInt8](repeating: 0, count: columns.count * rows.count)
        let full: GreyImage? = pictures?.full.size == camera.size ? pictures?.full : nil
        let isHidden = (full?.bytes ?? []).withUnsafeBufferPointer { luma in
            find_hidden(
                evidence, Grey(camera.size, bytes: luma.isEmpty ? nil : luma.baseAddress), Int32(columns.lowerBound),
                Int32(rows.lowerBound), Int32(columns.count), Int32(rows.count), &bytes)
        }
        return isHidden ? GreyImage(size: PixelSize(width: columns.count, height: rows.count), bytes: bytes) : nil
    }

    /// Returns the grid of cells that covers a rectangle. The cells are aligned to the picture rather than to the
    /// rectangle, so that they stay in place as the rectangle moves.
    private func lattice(columns: Range<Int>, rows: Range<Int>, in size: PixelSize, cellBudget: Int) -> Lattice {
        let scale = Vector2(
            Double(size.width) / Double(camera.size.width), Double(size.height) / Double(camera.size.height))
        let area = Double(columns.count) * scale.x * Double(rows.count) * scale.y
        let step = (area / Double(cellBudget)).squareRoot().rounded(.up).integer(in: 1...sceneryOptions.largestCell)
        func cells(_ pixels: Range<Int>, scale: Double, side: Int) -> Range<Int> {
            let margin = sceneryOptions.marginCells
            let low = max(Int(Double(pixels.lowerBound) * scale) / step - margin, 0)
            let high = min(Int(Double(pixels.upperBound) * scale) / step + margin, (side + step - 1) / step)
            // Interpolation needs at least two cells.
            return low..<max(high, low + 2)
        }
        let (across, down) = (
            cells(columns, scale: scale.x, side: size.width), cells(rows, scale: scale.y, side: size.height)
        )
        return Lattice(
            left: Int32(across.lowerBound * step), top: Int32(down.lowerBound * step), step: Int32(step),
            columns: Int32(across.count), rows: Int32(down.count))
    }
}

extension DetectedObject {
    fileprivate init(_ object: Detections.Appearance, seenBy camera: Camera, reducedSize: PixelSize) {
        let (box, scale) = (object.box, Double(reducedSize.width) / Double(camera.size.width))
        // The camera may be upside down or on its side, so the object's top is on whichever side looks highest.
        let top = box.sides.max { camera.ray(through: $0).z < camera.ray(through: $1).z } ?? box.low
        let up = (top - box.centre).normalized
        self.init(
            centre_x: Float(box.centre.x * scale), centre_y: Float(box.centre.y * scale),
            half_width: Float(max(abs(box.size.cross(up)) * scale / 2, 0.5)),
            half_height: Float(max(abs(box.size.dot(up)) * scale / 2, 0.5)), up_x: Float(up.x), up_y: Float(up.y),
            inverse_depth: Float(1 / (object.point.length + object.halfDepth)), is_vehicle: object.kind == .vehicle,
            is_moving: object.isMoving)
    }
}

/// One frame's luma at two sizes.
package struct LumaPair: Equatable, Sendable {
    let reduced: GreyImage
    let full: GreyImage

    package init(reduced: GreyImage, full: GreyImage) { (self.reduced, self.full) = (reduced, full) }
}
