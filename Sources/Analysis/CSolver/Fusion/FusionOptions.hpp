// The fusion's tuning numbers. Lengths are in metres, times in seconds and angles in radians.
//
// "Deviation" means standard deviation. A drift is the deviation after one second, and grows with the square root of
// time. For a sensor's reading, the deviation is that of the average over one second.
#pragma once

#include "../Shared/Algebra.hpp"

struct FusionOptions {
    // MARK: Links

    /// The duration of a link, which is short enough to be treated as rigid. The extra 0.05 s lets it end on a frame.
    double linkDuration = 0.55;
    /// Below this speed, in metres a second, the logged motion may be only GPS drift.
    double leastSpeed = 1;
    /// A camera with no parallax is believed to stand below this logged speed, which a drifting receiver can reach.
    double standingSpeed = 2;
    /// The travel measured in the picture is not used when the deviation of its direction exceeds this.
    double worstDirectionDeviation = 10 * degree;
    /// At this deviation of the direction of travel, the picture and the log have equal weight in a link's shape.
    double shapeDeviation = 1.5 * degree;
    /// In a gap up to this long, interpolating the rate of turn is more accurate than following the logged course.
    double longestCoast = 1.5;
    /// The solved links within this time of a gap give the rate of turn at its edge.
    double coastReach = 3;

    // MARK: The mounting

    /// The shortest drive from which the mounting is estimated. A stationary receiver can drift this far.
    double leastMountingDistance = 8;
    /// A camera counts as rigidly mounted if its direction of travel stays within this angle of the median direction
    /// for half of the distance.
    double mountedSpread = 15 * degree;
    /// The tilt is not estimated if the mean of the unit directions of travel is shorter than this, because the camera
    /// then has no usual direction.
    double leastDirectionAgreement = 0.5;
    /// The search for the roll tries this many angles, which is one for each tenth of a degree.
    int rollTrials = 3600;
    /// A camera counts as upside down when its up direction is more than this angle from the stated one.
    double overturnedAngle = 120 * degree;
    /// In a bend, a camera ahead of the rear axle also moves sideways. At this curvature, in radians for each metre, a
    /// link counts half as much towards the mounting's yaw.
    double bendCurvature = 0.01;
    /// The cost of a roll relative to an equal pitch. People level a camera's roll more carefully than its pitch.
    double rollStiffness = 5;
    /// The picture's turns are compared with the log's over this many links.
    size_t turnWindow = 4;
    /// The picture's axis of rotation is taken as the vertical only if the log turns by at least `leastTurning`, and
    /// the turns in the picture and the log correlate by at least `leastTurnCorrelation`.
    double leastTurning = 20 * degree, leastTurnCorrelation = 0.7;
    /// The measured vertical replaces the stated one when they differ by more than this angle. The fit corrects smaller
    /// differences.
    double askewAngle = 15 * degree;
    /// A point counts as above or below the camera if it is within `verticalCone` of the vertical. On a ground vehicle
    /// it must also be within `groundReach` of the path.
    double verticalCone = 55 * degree, groundReach = 3;
    /// Evidence that the camera is not upside down, as log odds. `uprightOdds` comes from the stated mounting, and
    /// `turnOdds` from turns that agree perfectly with the log's.
    double uprightOdds = 2.3, turnOdds = 2.3;
    /// This is added to the counts of points above and below the camera, so that a few points cannot decide which way
    /// is up.
    double pointPseudoCount = 10;
    /// A vehicle's logged tilt is used as the camera's tilt, unless the direction of travel shows that they differ by
    /// more than this angle.
    double vehicleTiltAgreement = 5 * degree;
    /// The log's sideways acceleration is measured over this time before and after a frame.
    double accelerationReach = 0.75;
    /// A vehicle counts as leaning if the picture rolls by at least `leastLeanShare` of the lean that would balance it
    /// in a bend, and by at least `leastRolling` in a typical link. The share is capped at `greatestLeanShare`.
    double leastLeanShare = 0.3, greatestLeanShare = 1.2, leastRolling = 1.5 * degree;

    // MARK: Checks

    /// A picture with no parallax while the rider covers this distance is frozen, or filled by a vehicle alongside.
    double frozenDistance = 10;
    /// The number of links over which the turns in the picture and in the logs must agree.
    size_t comparisonWindow = 8;
    /// The two turns may differ by the sum of three terms: `turnAllowance`; `turnAllowanceShare` of the turn, for a
    /// wrong lens or clock; and the course error caused by a sideways error of `sidewaysAllowance` metres a second.
    double turnAllowance = 12 * degree, turnAllowanceShare = 0.5, sidewaysAllowance = 2.5;
    /// Above this speed the picture's path must be one that a vehicle can drive.
    double vehicleSpeed = 3;
    /// From one link to the next, the path may bend by `kinkAllowance`, plus the angle that `greatestAcceleration`
    /// allows. The acceleration is in metres a second squared, and exceeds a racing car's.
    double kinkAllowance = 12 * degree, greatestAcceleration = 50;
    /// On a mounted camera, a link whose direction has a deviation above `unsureDirection` must point within
    /// `unsureStray` of the usual direction. Otherwise a turn has probably been mistaken for sideways travel.
    double unsureDirection = 1.5 * degree, unsureStray = 8 * degree;
    /// On a ground vehicle, the picture is used only if the direction's deviation is below `trustedDirection` for
    /// `trustedTime` in total, or for half of the driving time.
    double trustedDirection = 2.5 * degree, trustedTime = 2;
    /// A stretch between gaps is rejected if it travels steadily at more than `strayDirection` from the camera's usual
    /// direction. The usual direction comes from the stated mounting if that fits `statedShare` of the distance.
    double strayDirection = 25 * degree, statedShare = 0.15;
    /// A stretch fits the stated mounting if it travels within this angle of the direction that the mounting implies.
    double statedAgreement = 12.5 * degree;
    /// This share of a stretch's links at each extreme is ignored in judging whether its direction is steady.
    double steadyTrim = 0.1;
    /// A solved stretch between two gaps that is shorter than `longestCoast` must match the logs' turn to within
    /// `islandAllowance`. The drift of its own turns must be below `islandDeviation`.
    double islandAllowance = 6 * degree, islandDeviation = 0.35 * degree;

    // MARK: The first guess

    /// The time constants over which the vertical, north and the scale are averaged.
    double upTime = 20, northTime = 15, scaleTime = 4;
    /// The weight with which those averages carry across a gap. It is small because the chain's axes and unit may jump
    /// there.
    double gapCarry = 0.02;
    /// Weights for estimating north, where a metre of travel seen in the picture has weight 1. `compassWeight` is for a
    /// second of measured heading, and `courseWeight` for a metre of logged travel that the picture does not show.
    double compassWeight = 0.3, courseWeight = 0.1;

    // MARK: The picture's errors

    /// The drift of the picture's rotation while the camera travels and while it stands still. It is added to the
    /// variance that the odometry reports.
    double travellingTurnDrift = 0.02 * degree, standingTurnDrift = 0.003 * degree;
    /// A further drift that grows with the square root of the degrees turned, because no lens model is exact.
    double turningDrift = 0.03 * degree;
    /// The deviations of a link's travel along and across its direction, as shares of its length. `travelFloor`, in
    /// metres, is added to both.
    double lengthwiseError = 0.01, sidewaysError = 0.002, travelFloor = 0.003;
    /// `scaleDrift` is the drift of the logarithm of the unit of length. The other two are the deviations of that
    /// logarithm's change over one link, at a stop and in a gap.
    double scaleDrift = 0.01, stopScaleError = 0.1, gapScaleError = 3;
    /// The deviation of the scale's logarithm from its first guess. This weak prior only keeps the problem well posed.
    double scalePrior = 10;
    /// How far a camera that shows no travel may move in one link.
    double standingError = 0.01;

    // MARK: The logs' errors

    /// The drift of the logs' turns in a gap: with a gyroscope, and without.
    double gyroscopeDrift = 0.3 * degree, courseDrift = 1.5 * degree;
    /// The drift of the logged travel in a gap, with and without GPS fixes.
    double loggedTravelDrift = 0.3, unloggedTravelDrift = 30;
    /// A receiver's altitude is this many times worse than its position.
    double altitudeFactor = 3;
    /// The deviations of pitch and roll from level when no sensor measures them. People keep the horizon level much
    /// more reliably than they aim at it.
    double unmeasuredPitch = 15 * degree, unmeasuredRoll = 3 * degree;
    /// This share of a two-wheeler's lean is added to the deviation of the roll.
    double leanError = 0.5;
    /// The deviations of a pitch and a roll that a sensor measures. Braking and speeding up disturb the pitch.
    double measuredPitch = 2 * degree, measuredRoll = 1 * degree;
    /// The deviations of the logged tilt, compass heading and course in a gap. They are small, because nothing else
    /// gives the attitude there.
    double gapTilt = 1 * degree, gapCompass = 0.5 * degree, gapCourse = 1 * degree;
    /// The deviations of a compass heading outside gaps. The larger applies while a mounted camera travels, because its
    /// direction of travel then gives north much more accurately.
    double compassWhileTravelling = 10 * degree, compass = 3 * degree;
    /// The deviation of the heading from the course, for a camera that is not rigidly mounted.
    double looseCourse = 5 * degree;
    /// `fixedHeading` is the deviation of a stated heading, which applies to the first frame. `unknownHeading` is so
    /// large that it has almost no effect.
    double fixedHeading = 0.01 * degree, unknownHeading = 1000 * degree;
    /// The prior deviations of the mounting's tilt and yaw from the logged attitude, and of a compass's delay.
    double mountingTilt = 3 * degree, mountingYaw = 10 * degree, compassLag = 0.5;
    /// Without fixes, `anchorError` is the deviation of the first frame from its logged position. `datumError` is the
    /// deviation of the offset between the fixes' altitudes and the solve's heights.
    double anchorError = 1, datumError = 100;

    // MARK: The road's slope

    /// A road is level on average. Its slope has a deviation of `roadSlope`, and lasts for about `roadSlopeLength`.
    double roadSlope = 3 * degree, roadSlopeLength = 200;
    /// With `levels_to_road`, these are the deviations of the remaining slope and of the change in the true slope, both
    /// over a distance of `flatLength`.
    double flatSlope = 0.4 * degree, slopeChange = 0.3 * degree, flatLength = 10;
    /// In the prior on the slope, a shorter link is treated as having this length.
    double shortestLink = 0.1;

    // MARK: The camera's height

    /// Heights that differ by less than the share `surfaceThickness` belong to one surface. To count as the road, a
    /// surface needs `fewestSurfacePoints` points and `leastSurfaceShare` of the total weight.
    double surfaceThickness = 0.1, leastSurfaceShare = 0.3;
    size_t fewestSurfacePoints = 4;
    /// The points of this many links on either side are used to distinguish the road from objects on it.
    size_t heightNeighbours = 3;
    /// Points are used up to this distance to either side of the path, in multiples of the camera's height.
    double roadReach = 1.5;
    /// The path's direction is measured over this share of a point's distance on either side.
    double tangentReach = 0.2;
    /// The relative deviation of a point's height is `roadRoughness`, plus `camber` for each camera height of distance
    /// to the side.
    double roadRoughness = 0.015, camber = 0.04;
    /// The smallest relative deviation of the height in one link. It allows for the vehicle's bouncing.
    double bounce = 0.02;
    /// The errors of neighbouring links are correlated, so the deviation of their mean height is multiplied by this.
    double heightCorrelation = 2;

    // MARK: The lens

    /// A stated focal length has the relative deviation `tightFocal`. It is treated as wrong only if a fit with the
    /// deviation `looseFocal` changes it by more than `wrongFocal`, and lowers the negative log evidence by
    /// `insistence`.
    double tightFocal = 0.007, looseFocal = 0.3, wrongFocal = 0.06, insistence = 12;
    /// The focal length is corrected and the fit repeated until the relative correction is below `focalConvergence`,
    /// for at most `focalRounds` rounds.
    double focalConvergence = 0.01;
    int focalRounds = 4;

    // MARK: Choosing the noise

    /// The factors between the values that are tried for the receiver's wander and jitter, and for the picture's noise.
    double wanderStep = 2, jitterStep = 3, pictureNoiseStep = 3;
    /// The factor between the values that are tried for `Noise::attitude`, and the smallest value, which matches an
    /// inertial navigation system.
    double attitudeStep = 3, leastAttitudeNoise = 0.02;
    /// The limits of the search for the wander, the jitter and the picture's noise.
    double leastWander = 0.02, greatestWander = 20, leastJitter = 0.005, greatestJitter = 15, greatestPictureNoise = 30;
    /// The prior deviation of the logarithms of the wander and the jitter. The prior is centred on a phone's values.
    double receiverPrior = 1.5;
    /// The penalty on the negative log evidence for each step up in the picture's noise. A poor log is much more likely
    /// than a poor picture.
    double pictureNoisePenalty = 8;
    /// A receiver that wanders by at least this much is also allowed sudden jumps. With a better receiver, a brief
    /// disagreement is more likely to be the picture's error.
    double jumpingWander = 1;
    /// The noise is chosen from at most this many links, to limit the time that a long drive takes.
    size_t noiseWindow = 240;

    // MARK: Iterations

    /// The iteration limits for a normal fit, a long drive and a trial of the noise. A long drive gets fewer, because
    /// its first guess is good and it must be solved again while the user drags a slider.
    int iterations = 25, iterationsWhenLong = 8, trialIterations = 4;
    size_t longDriveLinks = 400;
};
