import Geometry
import Support
import Tracks
import World

// A rolling shutter exposes each scan line at a different time, but the renderer uses one camera for the whole frame.
// To compensate, each object is moved so that this single camera draws it where the rolling shutter would have recorded
// it.
extension Scene {
    /// The number of iterations that are used to find a point's scan line. Iteration is needed because the scan line
    /// and the point's pixel depend on each other. Each round shrinks the error about tenfold.
    private static let scanRounds = 2
    /// A car is sheared only if its scan lines extend at least this far from its ground point, as a fraction of the
    /// picture.
    private static let leastScanStep = 0.02

    /// Returns the ground under a driver, corrected for the rolling shutter, and the scan line on which it appears.
    /// `pose` returns the driver's pose at a given instant. The result is nil if the driver has no fix.
    func filmedGround(in camera: Camera, at instant: Instant, pose: (Instant) -> VehicleState?) -> (
        ground: Ground, scan: Double
    )? {
        guard var ground = pose(instant).flatMap({ road.footing(of: $0, from: camera, at: instant) }) else {
            return nil
        }
        var scan = 0.0
        guard let shutter = cameraTrack.shutter else { return (ground, scan) }
        for _ in 0..<Self.scanRounds {
            guard let next = camera.pixel(of: ground.point).map({ shutter.scan(of: $0, in: camera.size) }),
                let moved = self.ground(onScan: next, in: camera, at: instant, pose: pose)
            else { break }
            (ground, scan) = (moved, next)
        }
        return (ground, scan)
    }

    /// Shears a car about its point on the ground, so that each scan line shows the car where it was when that line was
    /// exposed. `scan` is the scan line of the ground point.
    func shear(
        _ car: inout PlacedCar, scan: Double, in camera: Camera, at instant: Instant, pose: (Instant) -> VehicleState?
    ) {
        guard let shutter = cameraTrack.shutter else { return }
        func scanOf(_ point: Vector3) -> Double? {
            camera.pixel(of: point).map { shutter.scan(of: $0, in: camera.size) }
        }
        // The shear is exact at two places: the car's ground point, and the corner of its bounding box whose scan line
        // is farthest from the ground point's.
        let corners = car.shape.bounds.corners.compactMap { scanOf(car.worldFromModel * $0).map { $0 - scan } }
        guard let step = corners.max(by: { abs($0) < abs($1) }), abs(step) > Self.leastScanStep,
            let other = ground(onScan: scan + step, in: camera, at: instant, pose: pose)
        else { return }
        let centre = car.worldFromModel * car.shape.bounds.centre
        let reach = car.shape.height * car.scale / 4
        let gradient = [Vector3.unitX, .unitY, .unitZ].compactMap { axis in
            scanOf(centre + axis * reach).flatMap { above in
                scanOf(centre - axis * reach).map { (above - $0) / (2 * reach) }
            }
        }
        guard gradient.count == 3 else { return }
        let byScan = (other.point - car.ground) / step
        let shear = Transform(
            x: .unitX + byScan * gradient[0], y: .unitY + byScan * gradient[1], z: .unitZ + byScan * gradient[2])
        car.worldFromModel = .translate(car.ground) * shear * .translate(-car.ground) * car.worldFromModel
    }

    /// Returns the ground under a driver at the time when the scan line `scan` was exposed. The result is rotated so
    /// that `camera` sees it in the same direction as that scan line did.
    private func ground(onScan scan: Double, in camera: Camera, at instant: Instant, pose: (Instant) -> VehicleState?)
        -> Ground?
    {
        let (line, time) = (cameraTrack.camera(at: instant, scan: scan), cameraTrack.instant(instant, scan: scan))
        guard let ground = pose(time).flatMap({ road.footing(of: $0, from: line, at: time) }) else { return nil }
        let frameFromLine = camera.cameraFromWorld.inverse * line.cameraFromWorld
        return Ground(point: frameFromLine * ground.point, normal: frameFromLine * ground.normal)
    }
}
