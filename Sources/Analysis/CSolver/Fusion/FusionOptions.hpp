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
    /// A camera with no parallax is treated as stationary if its logged speed is below this, in metres a second. GPS
    /// drift alone can produce such a speed.
    double standingSpeed = 2;
    /// The travel measured in the picture is not used when the deviation of its direction exceeds this.
    double worstDirectionDeviation = 10 * degree;
    /// At this deviation of the direction of travel, the picture and the log have equal weight in a link's shape.
    double shapeDeviation = 1.5 * degree;
    /// In a gap up to this long, interpolating the rate of turn is more accurate than following the logged course.
    double longestCoast = 1.5;
    /// The rate of turn at the edge of a gap is taken only from a solved link within this many seconds.
    double coastReach = 3;

    // MARK: The mounting

    /// The shortest drive from which the mounting is estimated. A stationary receiver can drift this far.
    double leastMountingDistance = 8;
    /// A camera counts as rigidly mounted if its direction of travel stays within this angle of the median direction
    /// for half of the distance.
    double mountedSpread = 15 * degree;
    /// The mounting's tilt is estimated only if the camera has a usual direction of travel. The test is that the median
    /// of the unit direction vectors is at least this long.
    double leastDirectionAgreement = 0.5;
    /// The search for the roll tries this many angles, which is one for each tenth of a degree.
    int rollTrials = 3600;
    /// A camera counts as upside down when its up direction is more than this angle from the stated one.
    double overturnedAngle = 120 * degree;
    /// Bends get less weight in the estimate of the mounting's yaw, because a camera ahead of the rear axle moves
    /// partly sideways in them. A link's weight is halved at this curvature, in radians per metre.
    double bendCurvature = 0.01;
    /// In the search for the up direction, a difference from the stated roll is weighted by this factor relative to a
    /// difference from the stated pitch. People level a camera's roll more carefully than its pitch.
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
    /// The weights of two kinds of evidence that the camera is the right way up, as log odds. `uprightOdds` is for
    /// agreement with the stated mounting. `turnOdds` is for turns in the picture that agree perfectly with the log's.
    double uprightOdds = 2.3, turnOdds = 2.3;
    /// This is added to the counts of points above and below the camera, so that a few points cannot decide which way
    /// is up.
    double pointPseudoCount = 10;
    /// A vehicle's logged tilt is used as the camera's tilt, unless the direction of travel shows that they differ by
    /// more than this angle.
    double vehicleTiltAgreement = 5 * degree;
    /// The log's sideways acceleration is measured over this time before and after a frame.
    double accelerationReach = 0.75;
    /// A vehicle is treated as leaning, like a motorbike, if two conditions are met. The picture must roll by at least
    /// `leastLeanShare` of the lean that would balance the vehicle in a bend. It must also roll by at least
    /// `leastRolling` in a typical link. `greatestLeanShare` is the upper limit on `Mounting::leanShare`.
    double leastLeanShare = 0.3, greatestLeanShare = 1.2, leastRolling = 1.5 * degree;

    // MARK: Checks

    /// If the rider travels this far with no parallax in the picture, the picture is rejected. It is probably frozen,
    /// or filled by a vehicle alongside.
    double frozenDistance = 10;
    /// The number of links over which the turns in the picture and in the logs must agree.
    size_t comparisonWindow = 8;
    /// The turns in the picture and in the logs may differ by the sum of three terms. The first is `turnAllowance`. The
    /// second is `turnAllowanceShare` of the turn, which allows for a wrong lens or clock. The third is the error in
    /// the logged course that a sideways velocity error of `sidewaysAllowance` metres a second would cause.
    double turnAllowance = 12 * degree, turnAllowanceShare = 0.5, sidewaysAllowance = 2.5;
    /// Above this speed, in metres a second, the rider is assumed to be on a vehicle, and the path is checked for that.
    double vehicleSpeed = 3;
    /// From one link to the next, the path may bend by `kinkAllowance`, plus the angle that `greatestAcceleration`
    /// allows. The acceleration is in metres a second squared, and exceeds a racing car's.
    double kinkAllowance = 12 * degree, greatestAcceleration = 50;
    /// On a mounted camera, a link whose direction has a deviation above `unsureDirection` must point within
    /// `unsureStray` of the usual direction. Otherwise a turn has probably been mistaken for sideways travel.
    double unsureDirection = 1.5 * degree, unsureStray = 8 * degree;
    /// On a ground vehicle, the whole picture is rejected unless the direction of travel is precise for long enough.
    /// Precise means a deviation below `trustedDirection`. Long enough means `trustedTime` in total, or half of the
    /// driving time if that is shorter.
    double trustedDirection = 2.5 * degree, trustedTime = 2;
    /// A stretch between gaps is rejected if it travels steadily at more than `strayDirection` from the camera's usual
    /// direction. The usual direction comes from the stated mounting, provided that the stated mounting fits more than
    /// `statedShare` of the distance driven.
    double strayDirection = 25 * degree, statedShare = 0.15;
    /// A stretch fits the stated mounting if it travels within this angle of the direction that the mounting implies.
    double statedAgreement = 12.5 * degree;
    /// To judge whether a stretch's direction is steady, its links are sorted by angle, and this share is ignored at
    /// each end.
    double steadyTrim = 0.1;
    /// These limits apply to a solved stretch that lies between two gaps and is shorter than `longestCoast`. Its turn
    /// must match the logged turn to within `islandAllowance`, and the drift of its turn must be below
    /// `islandDeviation`.
    double islandAllowance = 6 * degree, islandDeviation = 0.35 * degree;

    // MARK: The first guess

    /// The time constants of the moving averages that estimate the up direction, north and the scale.
    double upTime = 20, northTime = 15, scaleTime = 4;
    /// In the first guess's moving averages, the weight is multiplied by this for each unsolved link that is crossed.
    /// It is small because the chain's axes and unit of length may jump in a gap.
    double gapCarry = 0.02;
    /// Weights for estimating north, relative to one metre of travel measured in the picture. `compassWeight` is the
    /// weight of one second of compass readings. `courseWeight` is the weight of one metre of travel that is known only
    /// from the log.
    double compassWeight = 0.3, courseWeight = 0.1;

    // MARK: The picture's errors

    /// The drift of the picture's rotation while the camera travels and while it stands still. It is added to the
    /// variance that the odometry reports.
    double travellingTurnDrift = 0.02 * degree, standingTurnDrift = 0.003 * degree;
    /// Extra drift of the picture's rotation while turning, because no lens model is exact. It is multiplied by the
    /// square root of the number of degrees turned.
    double turningDrift = 0.03 * degree;
    /// The deviations of a link's travel along and across its direction, as shares of its length. `travelFloor`, in
    /// metres, is added to both.
    double lengthwiseError = 0.01, sidewaysError = 0.002, travelFloor = 0.003;
    /// These describe how the logarithm of the chain's unit of length may change. `scaleDrift` is its drift while
    /// travelling. `stopScaleError` is the deviation of its change over one link at a stop, and `gapScaleError` is the
    /// same in a gap.
    double scaleDrift = 0.01, stopScaleError = 0.1, gapScaleError = 3;
    /// The deviation of the scale's logarithm from its first guess. This weak prior only keeps the problem well posed.
    double scalePrior = 10;
    /// The deviation of the camera's movement over one link in which it appears to be stationary.
    double standingError = 0.01;

    // MARK: The logs' errors

    /// The drift of the logs' turns in a gap: with a gyroscope, and without.
    double gyroscopeDrift = 0.3 * degree, courseDrift = 1.5 * degree;
    /// The drift of the logged travel in a gap, with and without GPS fixes.
    double loggedTravelDrift = 0.3, unloggedTravelDrift = 30;
    /// The error of a receiver's altitude is this many times the error of its horizontal position.
    double altitudeFactor = 3;
    /// The deviations of pitch and roll from level when no sensor measures them. The roll's is smaller, because people
    /// keep the horizon level but often point the camera up or down.
    double unmeasuredPitch = 15 * degree, unmeasuredRoll = 3 * degree;
    /// This share of a two-wheeler's lean is added to the deviation of the roll.
    double leanError = 0.5;
    /// The deviations of a pitch and a roll that a sensor measures. Braking and speeding up disturb the pitch.
    double measuredPitch = 2 * degree, measuredRoll = 1 * degree;
    /// The deviations of the logged tilt, compass heading and course in a gap. They are small, because nothing else
    /// gives the attitude there.
    double gapTilt = 1 * degree, gapCompass = 0.5 * degree, gapCourse = 1 * degree;
    /// The deviations of a compass heading outside gaps. `compassWhileTravelling` applies while a mounted camera
    /// travels. It is larger because the direction of travel then determines north much more accurately than a compass.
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

    /// The prior on the road's slope has a mean of zero and a deviation of `roadSlope`. A slope is assumed to continue
    /// for about `roadSlopeLength` metres.
    double roadSlope = 3 * degree, roadSlopeLength = 200;
    /// These apply when `levels_to_road` makes the solved road flat. `flatSlope` is the deviation of the slope that
    /// remains in the solve, and `slopeChange` is the deviation of the change in the real road's slope. Both are
    /// measured over a distance of `flatLength`.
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
    /// The path's direction beside a point is measured over a window. The window's half-length is this share of the
    /// point's distance from the camera.
    double tangentReach = 0.2;
    /// The relative deviation of a road point's height has two parts. One is `roadRoughness`. The other is `camber`
    /// times the point's distance to the side of the path, measured in camera heights.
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

    /// The search multiplies or divides by these factors to step the receiver's wander, its jitter and the picture's
    /// noise.
    double wanderStep = 2, jitterStep = 3, pictureNoiseStep = 3;
    /// `attitudeStep` is the factor by which the search steps `Noise::attitude`. `leastAttitudeNoise` is the lower
    /// limit of that search, and matches the accuracy of an inertial navigation system.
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

    /// The iteration limits for a normal fit, for a long drive, and for a trial fit while choosing the noise. A long
    /// drive gets fewer iterations, because its first guess is good and it must be solved again while the user drags a
    /// slider.
    int iterations = 25, iterationsWhenLong = 8, trialIterations = 4;
    size_t longDriveLinks = 400;
};
