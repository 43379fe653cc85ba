import Geometry
import Support

/// One reduced frame with those around it, and how the camera moved between them.
package struct Parallax: Equatable, Sendable {
    package struct Neighbour: Equatable, Sendable {
        let picture: GreyImage
        let neighbourFromCamera: Rotation
        /// Where it was taken, in metres along the axes of this frame's camera.
        let position: Vector3
        let isLater: Bool

        package init(picture: GreyImage, neighbourFromCamera: Rotation, position: Vector3, isLater: Bool) {
            (self.picture, self.neighbourFromCamera, self.position, self.isLater) = (
                picture, neighbourFromCamera, position, isLater
            )
        }
    }

    /// Metres. Nothing nearer is looked for.
    private static let nearest = 4.0

    /// In pixels of the reduced frames, which all have one size.
    let lens: Lens
    let neighbours: [Neighbour]

    package init(lens: Lens, neighbours: [Neighbour]) { (self.lens, self.neighbours) = (lens, neighbours) }

    /// Whether the camera has moved too little to show any.
    package var isEmpty: Bool { neighbours.isEmpty }

    /// The nearnesses to try at these pixels: enough that a neighbour moves by a cell or two from one to the next.
    func trials(at pixels: [Vector2], cellSize: Double, most: Int) -> [Double] {
        let rays = pixels.map(lens.ray(through:))
        let sweep = neighbours.flatMap { neighbour in rays.map { $0.cross(neighbour.position).length } }.max() ?? 0
        let count =
            8 * (sweep * lens.focal.x / Self.nearest / cellSize / 12).rounded(.up).integer(in: 2...max(most / 8, 2))
        // Cars are mostly far, so the trials lie closest there.
        return (0..<count).map { trial in
            let share = Double(trial) / Double(count - 1)
            return share * share.squareRoot() / Self.nearest
        }
    }

    /// Where a neighbour shows each pixel at each nearness, in the order that a `CScenery.Neighbour` takes.
    func warps(of pixels: [Vector2], into neighbour: Neighbour, trials: [Double]) -> [Float] {
        var warps = [Float](repeating: -1e5, count: 2 * pixels.count * trials.count)
        let origin = neighbour.neighbourFromCamera * neighbour.position
        for (node, pixel) in pixels.enumerated() {
            let ray = neighbour.neighbourFromCamera * lens.ray(through: pixel)
            for trial in trials.indices {
                guard let seen = lens.project(ray - origin * trials[trial]), abs(seen.x) + abs(seen.y) < 1e5 else {
                    continue
                }
                let index = 2 * node * trials.count + trial
                (warps[index], warps[index + trials.count]) = (Float(seen.x), Float(seen.y))
            }
        }
        return warps
    }
}
