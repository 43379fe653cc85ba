import CScenery
import Geometry
import Support

/// The frames shortly before and after one frame, and how the camera moved between them. Near objects shift more from
/// frame to frame than far objects do, and a plane sweep uses that shift to find their depth.
package struct Parallax: Equatable, Sendable {
    package struct Neighbour: Equatable, Sendable {
        /// The neighbour's downscaled luma, and its lens in pixels of that picture. Each frame has its own lens,
        /// because a stabiliser moves the principal point.
        let picture: GreyImage
        let lens: Lens
        let neighbourFromCamera: Rotation
        /// The neighbour's camera position, in metres along the axes of this frame's camera.
        let position: Vector3
        /// The neighbour's time relative to this frame, in seconds. It is negative for an earlier frame.
        let delay: Double

        package init(picture: GreyImage, lens: Lens, neighbourFromCamera: Rotation, position: Vector3, delay: Double) {
            (self.picture, self.lens, self.neighbourFromCamera) = (picture, lens, neighbourFromCamera)
            (self.position, self.delay) = (position, delay)
        }
    }

    /// A guess at what is visible in a pixel: a point with a given inverse depth and velocity.
    struct Hypothesis {
        /// The inverse of the distance from the camera, in 1/m.
        let inverseDepth: Double
        /// The point's velocity, in metres a second along the camera's axes.
        var velocity = Vector3.zero
    }

    /// A pixel coordinate far outside any picture. It is used to mark a point that is outside the lens's field of view.
    private static let outside = 1e5

    /// This frame's lens, in pixels of the downscaled frames. All the downscaled frames have the same size.
    let lens: Lens
    let neighbours: [Neighbour]

    package init(lens: Lens, neighbours: [Neighbour]) { (self.lens, self.neighbours) = (lens, neighbours) }

    /// Whether there are no neighbouring frames to compare, as when the camera has hardly moved.
    package var isEmpty: Bool { neighbours.isEmpty }

    /// Prepares a plane sweep at these pixels. Returns the inverse depth of each hypothesis, and the warps into each
    /// neighbouring frame. `drawn` describes what is drawn at each pixel. Hypotheses that represent a real car are
    /// returned with an inverse depth of zero, so that the real car never hides the drawn car.
    func sweep(at pixels: [Vector2], drawn: [Hypothesis], cellSize: Double, mostDepths: Int)
        -> (inverseDepths: [Float], warps: [[Float]])
    {
        let rays = pixels.map(lens.ray(through:))
        let still = inverseDepths(along: rays, cellSize: cellSize, mostDepths: mostDepths)
        let moving = realCarHypotheses(along: rays, drawn: drawn, cellSize: cellSize)
        let all = still.map { Array(repeating: Hypothesis(inverseDepth: $0), count: rays.count) } + moving
        return (
            still.map(Float.init) + moving.map { _ in 0 }, neighbours.map { warps(of: rays, into: $0, under: all) }
        )
    }

    /// Returns the inverse depths at which to look for stationary objects. The farther the camera moved between the
    /// frames, the more depths are tried.
    private func inverseDepths(along rays: [Vector3], cellSize: Double, mostDepths: Int) -> [Double] {
        let options = sceneryOptions
        let baseline = neighbours.flatMap { neighbour in rays.map { $0.cross(neighbour.position).length } }.max() ?? 0
        let disparityInCells = baseline * lens.focal.x / options.nearestOccluder / cellSize
        let batch = options.hypothesisBatch
        let batches = (disparityInCells / (options.cellsPerDepth * Double(batch))).rounded(.up)
        let fewestBatches = options.fewestDepths / batch
        let count = batch * batches.integer(in: fewestBatches...max(mostDepths / batch, fewestBatches))
        // Most cars are far away, so the inverse depths lie closest together near zero.
        return (0..<count).map { index in
            let share = Double(index) / Double(count - 1)
            return share * share.squareRoot() / options.nearestOccluder
        }
    }

    /// Returns hypotheses that each pixel is part of the real car, moving at one of several speeds near the velocity in
    /// `drawn`. A real car that crosses the view or approaches has the same image motion as a nearer stationary object.
    /// Without these hypotheses, the real car would hide the car that is drawn over it. The list is empty when the
    /// car's own motion is too small to see.
    private func realCarHypotheses(along rays: [Vector3], drawn: [Hypothesis], cellSize: Double) -> [[Hypothesis]] {
        let options = sceneryOptions
        let radiansASecond = zip(rays, drawn).map { $0.cross($1.velocity).length * $1.inverseDepth }.max() ?? 0
        let delay = neighbours.map { abs($0.delay) }.max() ?? 0
        guard radiansASecond * delay * lens.focal.x > options.leastCarMotion * cellSize else { return [] }
        let middle = Double(options.hypothesisBatch - 1) / 2
        return (0..<options.hypothesisBatch).map { index in
            let share = Double(index) / middle - 1
            return zip(rays, drawn).map { ray, car in
                let error = min(car.velocity.length * options.speedErrorShare, options.largestSpeedError)
                let velocity = car.velocity + ray.cross(.unitY) * (share * error)
                return Hypothesis(inverseDepth: car.inverseDepth, velocity: velocity)
            }
        }
    }

    /// Returns the pixel at which each ray's point appears in a neighbouring frame, under each hypothesis. The values
    /// are in the order that `CScenery.Neighbour.warps` expects.
    private func warps(of rays: [Vector3], into neighbour: Neighbour, under hypotheses: [[Hypothesis]]) -> [Float] {
        var warps = [Float](repeating: Float(-Self.outside), count: 2 * rays.count * hypotheses.count)
        for (node, ray) in rays.enumerated() {
            for number in hypotheses.indices {
                let point = hypotheses[number][node]
                let moved = ray + (point.velocity * neighbour.delay - neighbour.position) * point.inverseDepth
                guard let seen = neighbour.lens.project(neighbour.neighbourFromCamera * moved),
                    abs(seen.x) + abs(seen.y) < Self.outside
                else { continue }
                let index = 2 * node * hypotheses.count + number
                (warps[index], warps[index + hypotheses.count]) = (Float(seen.x), Float(seen.y))
            }
        }
        return warps
    }
}
