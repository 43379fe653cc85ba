import Geometry
import Support
import Tracks
import World

// A rolling shutter exposes each scan line at a different time, but the renderer uses one camera for the whole frame.
// So each object is first moved to where that single camera sees it on the pixels that the rolling shutter would give.
extension Scene {
    /// The scan line depends on the pixel, and the pixel on the scan line. Each round shrinks the error about tenfold.
    private static let scanRounds = 2
    /// The least difference in scan, as a share of the picture, over which a car's shear is measured.
    private static let leastScanStep = 0.02

    /// The ground under a driver as a frame shows it, with the scan line that it lies on. `pose` gives the driver at the
    /// instant of a scan line. Nil when there is no fix.
    func filmedGround(in camera: Camera, at instant: Instant, pose: (Instant) -> VehicleState?) -> (
        ground: Ground, scan: Double
    )? {
        guard var ground = pose(instant).flatMap({ road.ground(under: $0, from: camera, at: instant) }) else {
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

    /// Shears a car about its point on the ground, so that every scan line shows it where it was at that line's time.
    /// `scan` is the scan line of that ground point.
    func shear(
        _ car: inout PlacedCar, scan: Double, in camera: Camera, at instant: Instant, pose: (Instant) -> VehicleState?
    ) {
        guard let shutter = cameraTrack.shutter else { return }
        func scanOf(_ point: Vector3) -> Double? {
            camera.pixel(of: point).map { shutter.scan(of: $0, in: camera.size) }
        }
        // The shear is exact at the foot, and at the corner of the car's box that is farthest from it along the scan.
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

    /// The ground under a driver when one scan line was read, in the axes of the frame's own camera.
    private func ground(onScan scan: Double, in camera: Camera, at instant: Instant, pose: (Instant) -> VehicleState?)
        -> Ground?
    {
        let (line, time) = (cameraTrack.camera(at: instant, scan: scan), cameraTrack.instant(instant, scan: scan))
        guard let ground = pose(time).flatMap({ road.ground(under: $0, from: line, at: time) }) else { return nil }
        let frameFromLine = camera.cameraFromWorld.inverse * line.cameraFromWorld
        return Ground(point: frameFromLine * ground.point, normal: frameFromLine * ground.normal)
    }
}
