import Geometry
import Support

/// One reduced frame with those around it, and how the camera moved between them.
package struct Parallax: Equatable, Sendable {
    package struct Neighbour: Equatable, Sendable {
        let picture: GreyImage
        let neighbourFromCamera: Rotation
        /// Where it was taken, in metres along the axes of this frame's camera.
        let position: Vector3
        /// The seconds by which it was taken after this frame.
        let delay: Double

        package init(picture: GreyImage, neighbourFromCamera: Rotation, position: Vector3, delay: Double) {
            (self.picture, self.neighbourFromCamera, self.position, self.delay) = (
                picture, neighbourFromCamera, position, delay
            )
        }
    }

    /// What a pixel may show: something so near, at so many metres a second along the camera's axes.
    struct Trial {
        let nearness: Double
        var velocity = Vector3.zero
    }

    /// Metres. Nothing nearer is looked for.
    private static let nearest = 4.0

    /// In pixels of the reduced frames, which all have one size.
    let lens: Lens
    let neighbours: [Neighbour]

    package init(lens: Lens, neighbours: [Neighbour]) { (self.lens, self.neighbours) = (lens, neighbours) }

    /// Whether the camera has moved too little to show any.
    package var isEmpty: Bool { neighbours.isEmpty }

    /// What to try at these pixels, where `drawn` lies: each trial's nearness, and each neighbour's warps. A real car's
    /// trials have a nearness of zero, so that it hides nothing.
    func sweep(at pixels: [Vector2], drawn: [Trial], cellSize: Double, most: Int)
        -> (nearnesses: [Float], warps: [[Float]])
    {
        let rays = pixels.map(lens.ray(through:))
        let still = stillTrials(along: rays, cellSize: cellSize, most: most)
        let moving = realCarTrials(along: rays, drawn: drawn, cellSize: cellSize)
        let trials = still.map { Array(repeating: Trial(nearness: $0), count: rays.count) } + moving
        return (
            still.map(Float.init) + moving.map { _ in 0 }, neighbours.map { warps(of: rays, into: $0, trials: trials) }
        )
    }

    /// The nearnesses of still things: enough that a neighbour moves by a cell or two from one to the next.
    private func stillTrials(along rays: [Vector3], cellSize: Double, most: Int) -> [Double] {
        let sweep = neighbours.flatMap { neighbour in rays.map { $0.cross(neighbour.position).length } }.max() ?? 0
        let count =
            8 * (sweep * lens.focal.x / Self.nearest / cellSize / 12).rounded(.up).integer(in: 2...max(most / 8, 2))
        // Cars are mostly far, so the trials lie closest there.
        return (0..<count).map { trial in
            let share = Double(trial) / Double(count - 1)
            return share * share.squareRoot() / Self.nearest
        }
    }

    /// A real car that crosses the view or comes on moves in the picture as something nearer would, and would hide its
    /// own model. So each pixel is also tried as a part of the car that is `drawn` there. There are no such trials where
    /// the car's own motion is too small to see.
    private func realCarTrials(along rays: [Vector3], drawn: [Trial], cellSize: Double) -> [[Trial]] {
        let radiansASecond = zip(rays, drawn).map { $0.cross($1.velocity).length * $1.nearness }.max() ?? 0
        let delay = neighbours.map { abs($0.delay) }.max() ?? 0
        guard radiansASecond * delay * lens.focal.x > 2 * cellSize else { return [] }
        return (0..<8).map { trial in
            let share = Double(trial) / 3.5 - 1
            return zip(rays, drawn).map { ray, car in
                // Metres a second across the view by which a log may be wrong, or a car's ends differ as it turns.
                let doubt = min(car.velocity.length / 4, 1)
                return Trial(nearness: car.nearness, velocity: car.velocity + ray.cross(.unitY) * (share * doubt))
            }
        }
    }

    /// Where a neighbour shows each pixel in each trial, in the order that a `CScenery.Neighbour` takes.
    private func warps(of rays: [Vector3], into neighbour: Neighbour, trials: [[Trial]]) -> [Float] {
        var warps = [Float](repeating: -1e5, count: 2 * rays.count * trials.count)
        for (node, ray) in rays.enumerated() {
            for trial in trials.indices {
                let thing = trials[trial][node]
                let moved = ray + (thing.velocity * neighbour.delay - neighbour.position) * thing.nearness
                guard let seen = lens.project(neighbour.neighbourFromCamera * moved), abs(seen.x) + abs(seen.y) < 1e5
                else { continue }
                let index = 2 * node * trials.count + trial
                (warps[index], warps[index + trials.count]) = (Float(seen.x), Float(seen.y))
            }
        }
        return warps
    }
}
