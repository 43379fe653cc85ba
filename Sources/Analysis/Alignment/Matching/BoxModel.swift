import Geometry
import Support
import Tracks
import World

/// One side of a box, as a linear equation in the unknowns of a driver. The equation is in pixels:
/// `byMove` · (move east, move north, tilt) + `bySize` · (length, width, height) = `target`.
struct SideEquation {
    let byMove: Vector3
    let bySize: Vector3
    var target: Double
    /// The variance of the side's usual error, and of its error when the detector has misjudged it, in square pixels.
    let variance: Double
    let outlierVariance: Double
}

/// Predicts the box that a detector draws around a car, and linearises that prediction.
struct BoxModel {
    /// Points on the outline of a typical car, as shares of its length (forward), width (right) and height (up): the
    /// tyres, the corners of the bumpers and the wings, and the roof. A plain cuboid would overstate the box.
    private static let outline: [Vector3] = [
        Vector3(0.34, 0.48, 0), Vector3(-0.34, 0.48, 0), Vector3(0.5, 0.38, 0.3), Vector3(-0.5, 0.42, 0.3),
        Vector3(0.4, 0.5, 0.4), Vector3(-0.43, 0.5, 0.4), Vector3(0.1, 0.36, 1), Vector3(-0.33, 0.36, 1),
    ].flatMap { [$0, Vector3($0.x, -$0.y, $0.z)] }
    /// The standard deviation of a side: a share of the picture's longer side, plus a share of the box's size.
    private static let sideError = (ofPicture: 0.0015, ofBox: 0.025)
    /// The standard deviation of a misjudged side, as a share of the box's size.
    private static let outlierError = 0.3
    /// The standard deviation of a car's heading, when its log gives one and when it does not.
    private static let headingError = (logged: Angle.degrees(10.0), unknown: Angle.degrees(40))
    /// While one box is fitted alone, the car is assumed to be within about this many metres of the first guess. This
    /// keeps the fit determined when several sides are cut.
    private static let guessError = 5.0
    /// The number of Gauss-Newton steps in that fit.
    private static let steps = 2
    /// The step for the numerical derivatives, in metres.
    private static let nudge = 0.02

    let track: any CameraTrack
    let road: any RoadSurface
    /// Returns the driver's logged state at a time.
    let logged: (Instant) -> VehicleState?

    /// A box, as a measurement of one driver.
    struct Fit {
        let time: Instant
        /// The driver's logged position, in metres east and north of the camera.
        let offset: Vector2
        /// The move, in metres, that fits this box alone.
        let move: Vector2
        var sides: [SideEquation]
    }

    /// Fits a car of a given length, width and height to a box. `guess` is a first guess at the move. Returns nil if
    /// the driver has no fix, or if no side of the box can be used.
    func fit(_ box: PlacedBox, size: Vector3, guess: Vector2? = nil) -> Fit? {
        let scan = track.shutter?.scan(of: box.detection.box.centre, in: track.size)
        let camera = scan.map { track.camera(at: box.frame.instant, scan: $0) } ?? box.frame.camera
        let time = track.instant(box.frame.instant, scan: scan ?? 0)
        guard var pose = logged(time), let eye = camera.position?.coordinate else { return nil }
        let offset = eye.offset(to: pose.coordinate)
        let first = guess ?? box.direction.xy * (box.distance + (size.x + size.y) / 4) - offset
        pose.coordinate = pose.coordinate.moved(by: first)
        guard let ground = road.ground(under: pose, from: camera, at: time) else { return nil }

        let tiltError = camera.method.tiltError.deviation.radians
        let prior = Vector3(1 / Self.guessError.squared, 1 / Self.guessError.squared, 1 / tiltError.squared)
        var (unknowns, sides) = (Vector3(first, 0), [SideEquation]())
        for step in 0...Self.steps {
            let place = Ground(point: ground.point + ground.step(unknowns.xy - first), normal: ground.normal)
            sides = equations(of: box, at: place, unknowns: unknowns, heading: pose.heading, size: size, camera: camera)
            guard step < Self.steps else { break }
            var (information, pull) = (Matrix3(diagonal: prior), Vector3(first * prior.x, 0))
            for side in sides {
                information = information + Matrix3(column: side.byMove, row: side.byMove / side.variance)
                pull += side.byMove * ((side.target - side.bySize.dot(size)) / side.variance)
            }
            guard let covariance = information.inverse else { return nil }
            // A long step towards the camera could carry the car past it.
            let change = pull * covariance - unknowns
            unknowns += change * min(1, place.point.length / 3 / max(change.xy.length, 1e-9))
        }
        return sides.isEmpty ? nil : Fit(time: time, offset: offset, move: unknowns.xy, sides: sides)
    }

    /// Returns how likely a car is to be inside the picture, from 0 to 1, if its log puts it at `offset` metres east
    /// and north of the camera. Some places around that one are tested.
    func viewShare(of offset: Vector2, in camera: Camera, at time: Instant) -> Double {
        guard let pose = logged(time), let ground = road.ground(under: pose, from: camera, at: time) else { return 0 }
        let picture = PixelBox(camera.size)
        let count = 8
        let inside = (0..<count).count { index in
            let place =
                offset + Angle.degrees(360 * Double(index) / Double(count)).direction * PositionError.ofTwoPhones
            return camera.pixel(of: Vector3(place, ground.point.z + 1)).map { picture.contains($0) } == true
        }
        return Double(inside) / Double(count)
    }

    /// Returns an equation for each side that is not cut, linearised about a car that stands at `ground`.
    private func equations(
        of box: PlacedBox, at ground: Ground, unknowns: Vector3, heading: Angle?, size: Vector3, camera: Camera
    ) -> [SideEquation] {
        // A car with no heading is most likely parked along the road that the camera faces.
        let forward = ground.step((heading ?? camera.attitude.heading).direction).normalized
        let axes = Matrix3(forward, forward.cross(ground.normal), ground.normal)
        let (range, seen) = (ground.point.xy.length, box.detection.box)
        let centre = ground.point + .unitZ * (unknowns.z * range)
        let points = Self.outline.compactMap { share -> (share: Vector3, arm: Vector3, pixel: Vector2)? in
            let arm = Vector3(share.x * size.x, share.y * size.y, share.z * size.z) * axes
            return camera.pixel(of: centre + arm).map { (share, arm, $0 + Vector2(0.5, 0.5)) }
        }
        let outwards = [Vector2(-1, 0), Vector2(0, -1), Vector2(1, 0), Vector2(0, 1)]
        let (middles, cuts) = (seen.sides, outwards.indices.filter { box.isCut[$0] })
        return outwards.indices.compactMap { side in
            guard !box.isCut[side] else { return nil }
            // The part of the car that is cut off cannot have set this side.
            let across = cuts.filter { ($0 + side) % 2 == 1 }
            let visible = points.filter { point in
                across.allSatisfy {
                    (point.pixel - middles[$0]).dot(outwards[$0]) < abs(seen.size.dot(outwards[$0])) / 2
                }
            }
            let outward = outwards[side]
            guard let point = visible.max(by: { $0.pixel.dot(outward) < $1.pixel.dot(outward) }) else { return nil }
            let slopes = [Vector3.unitX, .unitY, .unitZ].compactMap { axis in
                camera.pixel(of: centre + point.arm + axis * Self.nudge).map {
                    ($0 + Vector2(0.5, 0.5) - point.pixel).dot(outward) / Self.nudge
                }
            }
            guard slopes.count == 3 else { return nil }
            let gradient = Vector3(slopes[0], slopes[1], slopes[2])
            func slope(along step: Vector2) -> Double {
                gradient.dot(ground.step(step) + .unitZ * (unknowns.z * step.dot(ground.point.xy.normalized)))
            }
            let byMove = Vector3(slope(along: Vector2(1, 0)), slope(along: Vector2(0, 1)), gradient.z * range)
            let bySize = Vector3(
                gradient.dot(axes.x) * point.share.x, gradient.dot(axes.y) * point.share.y,
                gradient.dot(axes.z) * point.share.z)
            let extent = abs(seen.size.dot(outward))
            let turn = heading == nil ? Self.headingError.unknown : Self.headingError.logged
            let longerSide = Double(max(camera.size.width, camera.size.height))
            let error = Self.sideError.ofPicture * longerSide + Self.sideError.ofBox * extent
            let variance =
                (across.isEmpty ? error : 2 * error).squared
                + (gradient.dot(ground.normal.cross(point.arm)) * turn.radians).squared
            return SideEquation(
                byMove: byMove, bySize: bySize,
                target: (middles[side] - point.pixel).dot(outward) + byMove.dot(unknowns) + bySize.dot(size),
                variance: variance, outlierVariance: 4 * variance + (Self.outlierError * extent).squared)
        }
    }
}
