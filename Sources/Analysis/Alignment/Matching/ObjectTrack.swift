import Foundation
import Geometry
import Support
import World

/// The boxes of one object so far, with two Kalman filters that predict where its next box will be. One filter assumes
/// that the object stands, and the other that it moves at a steady velocity. Positions are in metres east and north.
struct ObjectTrack {
    /// A box as a measurement of its object's position.
    struct Reading {
        let box: PlacedBox
        let place: Vector2
        let sight: Vector2
        let covariance: Matrix2
        /// The logarithm of the box's width over its height, or nil if a side is cut.
        let logAspect: Double?

        init(_ box: PlacedBox) {
            let (width, isCut) = ((box.rays[0] - box.rays[2]).length * box.distance, box.isCut.contains(true))
            (self.box, place, sight) = (box, box.place, box.direction.xy.normalized)
            let along = ObjectTrack.distanceError * box.distance * (isCut ? 2 : 1)
            let across = ObjectTrack.bearingError * width * (isCut ? 3 : 1)
            covariance =
                .covariance(along: sight * along) + .identity * (across.squared + ObjectTrack.leastError.squared)
            logAspect = isCut ? nil : log(box.detection.box.size.x / box.detection.box.size.y)
        }
    }

    /// The standard deviations of a reading: along the line of sight as a share of the distance, across it as a share
    /// of the object's width, and in any direction in metres.
    private static let distanceError = 0.09
    private static let bearingError = 0.09
    private static let leastError = 0.1
    /// The standard deviation of the change in a box's `logAspect` from one box to the next.
    private static let aspectChange = 0.35
    /// An object that is taller or shorter than usual gets a wrong distance, and so seems to move along the line of
    /// sight by this share of the camera's travel.
    private static let distanceBias = 0.25
    /// The standard deviation of a new vehicle's velocity about the camera's, and of anything else's, in metres a
    /// second.
    private static let firstSpeedError = (vehicle: 8.0, other: 5.0)
    /// The variance that a moving object's velocity gains in each second, in (m/s)².
    private static let accelerationNoise = 4.0
    /// The variance that a standing object's position gains in each second, in square metres, from the camera's drift.
    private static let driftNoise = 0.1
    /// The probability that the object stands is kept within these limits, because it may start or stop at any time.
    private static let standingLimits = 0.05...0.95

    private(set) var boxes: [PlacedBox]
    private var logAspect: Double?
    private var standingShare = 0.6
    private var standing: (place: Vector2, covariance: Matrix2)
    /// `cross` is the covariance of the position with the velocity.
    private var moving: (place: Vector2, velocity: Vector2, covariance: Matrix2, cross: Matrix2, ofVelocity: Matrix2)
    private var predictedFor: DetectedFrame
    private var sight: Vector2

    var last: PlacedBox { boxes[boxes.count - 1] }

    init(_ reading: Reading, cameraVelocity: Vector2) {
        let isVehicle = reading.box.detection.kind == .vehicle
        let speedError = isVehicle ? Self.firstSpeedError.vehicle : Self.firstSpeedError.other
        (boxes, logAspect, predictedFor, sight) = ([reading.box], reading.logAspect, reading.box.frame, reading.sight)
        standing = (reading.place, reading.covariance)
        moving = (
            reading.place, isVehicle ? cameraVelocity : .zero, reading.covariance, .zero, .identity * speedError.squared
        )
    }

    mutating func predict(for frame: DetectedFrame) {
        let seconds = (frame.instant - predictedFor.instant).seconds
        let travel = (frame.eye - predictedFor.eye).length
        // Without a solve, the camera's heading wavers, and that moves every object sideways.
        let waver = frame.camera.method == .picture ? 0 : frame.camera.method.headingError.radians * last.distance / 2
        let drift = Matrix2.identity * ((Self.driftNoise + (travel > 0 ? waver.squared : 0)) * seconds)
        standing.covariance = standing.covariance + drift + .covariance(along: sight * (Self.distanceBias * travel))
        let noise = Matrix2.identity * (Self.accelerationNoise * seconds)
        moving.place += moving.velocity * seconds
        let growth = (moving.cross + moving.cross.transposed) * seconds + moving.ofVelocity * seconds.squared
        moving.covariance = moving.covariance + growth + noise * (seconds.squared / 3) + drift
        moving.cross = moving.cross + moving.ofVelocity * seconds + noise * (seconds / 2)
        moving.ofVelocity = moving.ofVelocity + noise
        predictedFor = frame
    }

    /// The probability density, for each square metre, that the object's next box gives this reading.
    func density(of reading: Reading) -> Double {
        let (stands, moves) = densities(of: reading)
        guard let before = logAspect, let now = reading.logAspect else { return stands + moves }
        return (stands + moves) * exp(-((now - before) / Self.aspectChange).squared / 2)
    }

    private func densities(of reading: Reading) -> (stands: Double, moves: Double) {
        (
            standingShare * (standing.covariance + reading.covariance).density(at: reading.place - standing.place),
            (1 - standingShare) * (moving.covariance + reading.covariance).density(at: reading.place - moving.place)
        )
    }

    /// `isAfterGap` tells whether the object had no box for a while before this one.
    mutating func add(_ reading: Reading, isAfterGap: Bool) {
        let (stands, moves) = densities(of: reading)
        standingShare = (stands / max(stands + moves, .leastNormalMagnitude)).clamped(to: Self.standingLimits)
        let gain = standing.covariance * (standing.covariance + reading.covariance).inverse
        standing.place += gain * (reading.place - standing.place)
        standing.covariance = standing.covariance - gain * standing.covariance
        // If the object is moving, it could next stop only where it is now.
        if standingShare == Self.standingLimits.lowerBound { standing = (reading.place, reading.covariance) }

        let (information, innovation) = ((moving.covariance + reading.covariance).inverse, reading.place - moving.place)
        let (ofPlace, ofVelocity) = (moving.covariance * information, moving.cross.transposed * information)
        moving = (
            moving.place + ofPlace * innovation, moving.velocity + ofVelocity * innovation,
            moving.covariance - ofPlace * moving.covariance, moving.cross - ofPlace * moving.cross,
            moving.ofVelocity - ofVelocity * moving.cross
        )
        var box = reading.box
        box.isMoving = standingShare < 0.5
        box.followsWeakLink = isAfterGap || box.detection.identity != last.detection.identity
        boxes.append(box)
        (logAspect, sight) = (reading.logAspect, reading.sight)
    }
}
