// The fusion's tuning numbers. Lengths are in metres, times in seconds and angles in radians.
//
// A deviation is a standard deviation. One that belongs to a drift is given for one second, and grows with the root of
// the time. One that belongs to a reading is that of one second's average.
#pragma once

#include "../Shared/Algebra.hpp"

struct FusionOptions {
    // MARK: Links

    /// A link is short enough to be taken as rigid. The margin lets it end on a frame.
    double linkDuration = 0.55;
    /// Metres a second. Below this, a log's motion may be only its receiver's wander.
    double leastSpeed = 1;
    /// The picture's travel is not used when its direction is less sure than this.
    double worstDirectionDeviation = 10 * degree;
    /// Where that direction is this sure, the picture and the log tell the path within a link equally well.
    double shapeDeviation = 1.5 * degree;
    /// For up to this long, the turning before and after a gap tells more than a log's course does.
    double longestCoast = 1.5;

    // MARK: The mounting

    /// A standing receiver wanders this far, so a shorter drive shows no mounting.
    double leastMountingDistance = 8;
    /// A camera is mounted if its direction of travel is within this of the usual one for half of the way.
    double mountedSpread = 15 * degree;
    /// In a bend, a camera ahead of the rear axle also moves sideways. At this curvature, in radians for each metre, a
    /// link counts half as much towards the mounting's yaw.
    double bendCurvature = 0.01;
    /// People keep a camera's roll this many times nearer to level than its pitch.
    double rollStiffness = 5;
    /// The picture's turns are compared with the log's over this many links.
    size_t turnWindow = 4;
    /// The axis that the picture turns about is vertical, if the log turns by this much and the two correlate so well.
    double leastTurning = 20 * degree, leastTurnCorrelation = 0.7;
    /// That axis replaces the stated one when they differ by more than this. The fit finds smaller differences.
    double askewAngle = 15 * degree;
    /// Points count as above or below a vehicle's camera within this angle of the vertical, and this far from its path.
    double verticalCone = 55 * degree, groundReach = 3;
    /// Log odds for the way up: that of the stated one, and that of turns which agree perfectly with the log's.
    double uprightOdds = 2.3, turnOdds = 2.3;
    /// So many points are added to those above and to those below, so that a few decide nothing.
    double pointPseudoCount = 10;
    /// A logged attitude is taken as the camera's own, until the travel shows them to differ by more than this.
    double vehicleTiltAgreement = 5 * degree;
    /// The log's sideways acceleration is measured over this long on either side.
    double accelerationReach = 0.75;
    /// A vehicle leans if the picture rolls by at least this share of what that acceleration calls for, and by at least
    /// `leastRolling` in a typical link. No more than `greatestLeanShare` is believed.
    double leastLeanShare = 0.3, greatestLeanShare = 1.2, leastRolling = 1.5 * degree;

    // MARK: Checks

    /// A picture with no parallax while the rider covers this distance is frozen, or filled by a vehicle alongside.
    double frozenDistance = 10;
    /// Over this many links, the picture and the logs must turn alike.
    size_t comparisonWindow = 8;
    /// They may differ by this angle, plus this share of the turn for a wrong lens or clock, plus the angle that a
    /// sideways error of this many metres a second gives the log's course.
    double turnAllowance = 12 * degree, turnAllowanceShare = 0.5, sidewaysAllowance = 2.5;
    /// Above this speed the picture's path must be one that a vehicle can drive.
    double vehicleSpeed = 3;
    /// It may bend by this angle from one link to the next, plus what this acceleration allows, in metres a second
    /// squared. That is more than a racing car's.
    double kinkAllowance = 12 * degree, greatestAcceleration = 50;
    /// On a mounted camera, a link whose direction is less sure than the first of these must be within the second of
    /// the usual one. A turn may have passed for a step to the side.
    double unsureDirection = 1.5 * degree, unsureStray = 8 * degree;
    /// A vehicle's picture is not used at all unless its direction is this sure for this long, or for half of its time.
    double trustedDirection = 2.5 * degree, trustedTime = 2;
    /// Between gaps, the direction of travel must come within this of the camera's usual one, unless it swings about by
    /// more. The stated mounting gives the usual one, if that holds for at least this share of the way.
    double strayDirection = 25 * degree, statedShare = 0.15;
    /// A solved stretch between two gaps that is shorter than `longestCoast` must turn as the logs do to within this,
    /// and its own turns must drift by less than this.
    double islandAllowance = 6 * degree, islandDeviation = 0.35 * degree;

    // MARK: The first guess

    /// The times over which the way up, north and the scale are averaged.
    double upTime = 20, northTime = 15, scaleTime = 4;
    /// The share of such an average that is carried across a gap, where the chain's axes and unit may have jumped.
    double gapCarry = 0.02;
    /// For north, a second of a measured heading counts as much as this many metres of travel. A second of the course
    /// counts this share of its metres, where the picture shows no travel.
    double compassWeight = 0.3, courseWeight = 0.1;

    // MARK: The picture's errors

    /// The drift of its turns, while it travels and while it stands, beyond what the odometry reports.
    double travellingTurnDrift = 0.02 * degree, standingTurnDrift = 0.003 * degree;
    /// The same for each root of a degree that it turns, since no lens model is exact.
    double turningDrift = 0.03 * degree;
    /// The deviation of a link's travel, as shares of its length: along it and across it. `travelFloor` is in metres.
    double lengthwiseError = 0.01, sidewaysError = 0.002, travelFloor = 0.003;
    /// The drift of the logarithm of the unit of length. The others are for one link: at a stop, and in a gap.
    double scaleDrift = 0.01, stopScaleError = 0.1, gapScaleError = 3;
    /// How far that logarithm may be from its first guess. It only keeps the problem well posed.
    double scalePrior = 10;
    /// How far a camera that shows no travel may move in one link.
    double standingError = 0.01;

    // MARK: The logs' errors

    /// The drift of the logs' turns in a gap: with a gyroscope, and without.
    double gyroscopeDrift = 0.3 * degree, courseDrift = 1.5 * degree;
    /// The drift of the logged travel in a gap: where the log has fixes, and where it has none.
    double loggedTravelDrift = 0.3, unloggedTravelDrift = 30;
    /// A receiver's altitude is this many times worse than its position.
    double altitudeFactor = 3;
    /// With no sensor, people hold the horizon level far more surely than they aim at it.
    double unmeasuredPitch = 15 * degree, unmeasuredRoll = 3 * degree;
    /// The roll is also unsure by this share of a two-wheeler's lean.
    double leanError = 0.5;
    double measuredPitch = 2 * degree, measuredRoll = 1 * degree;
    /// In a gap, the logs' tilt and heading are all that there is.
    double gapTilt = 1 * degree, gapCompass = 0.5 * degree, gapCourse = 1 * degree;
    /// A compass beside the picture: where the travel of a mounted camera shows north far better, and elsewhere.
    double compassWhileTravelling = 10 * degree, compass = 3 * degree;
    /// The course as the heading of a camera that is not mounted.
    double looseCourse = 5 * degree;
    /// A fixed heading holds in the first frame. `unknownHeading` says next to nothing.
    double fixedHeading = 0.01 * degree, unknownHeading = 1000 * degree;
    /// The deviations of what a mounting adds to the logged attitude, and of the seconds by which a compass is late.
    double mountingTilt = 3 * degree, mountingYaw = 10 * degree, compassLag = 0.5;
    /// Where no fix tells, the first frame is at its logged place to within the first of these. The fixes' altitudes
    /// may count from a datum that is the second away.
    double anchorError = 1, datumError = 100;

    // MARK: The road's slope

    /// A road is level on the whole: its slope is about this angle, and lasts for about this distance.
    double roadSlope = 3 * degree, roadSlopeLength = 200;
    /// Where level follows the road: the slope that is left, and the change of the true slope, both over `flatLength`.
    double flatSlope = 0.4 * degree, slopeChange = 0.3 * degree, flatLength = 10;
    /// No link counts as shorter than this.
    double shortestLink = 0.1;

    // MARK: The camera's height

    /// Heights within this share of each other belong to one surface. It needs so many points, and this share of all.
    double surfaceThickness = 0.1, leastSurfaceShare = 0.3;
    size_t fewestSurfacePoints = 4;
    /// The links on either side whose points help to tell the road from what stands on it.
    size_t heightNeighbours = 3;
    /// Points count up to this many camera heights to either side.
    double roadReach = 1.5;
    /// The path's direction is measured over this share of a point's distance on either side.
    double tangentReach = 0.2;
    /// A point's height is unsure by this share, plus `camber` for each camera height that it lies to the side.
    double roadRoughness = 0.015, camber = 0.04;
    /// The least deviation of one link's height, as a share. A vehicle bounces.
    double bounce = 0.02;
    /// Neighbouring links err together, so the deviation of their mean height is multiplied by this.
    double heightCorrelation = 2;

    // MARK: The lens

    /// A stated focal length is taken as right to the share `tightFocal`, unless the logs insist on a change of more
    /// than `wrongFocal`. Insisting means that allowing `looseFocal` lowers the negative log evidence by `insistence`.
    double tightFocal = 0.007, looseFocal = 0.3, wrongFocal = 0.06, insistence = 12;
    /// A correction is applied to the steps and the fit is repeated, until it is below this share or has been made so
    /// many times.
    double focalConvergence = 0.01;
    int focalRounds = 4;

    // MARK: Choosing the noise

    /// The factors between the values that are tried for the receiver's wander and jitter, and for the picture's noise.
    double wanderStep = 2, jitterStep = 3, pictureNoiseStep = 3;
    /// The same for a vehicle's logged attitude, and its least value, which is that of an inertial navigation system.
    double attitudeStep = 3, leastAttitudeNoise = 0.02;
    /// The ranges of the first three.
    double leastWander = 0.02, greatestWander = 20, leastJitter = 0.005, greatestJitter = 15, greatestPictureNoise = 30;
    /// The deviation of the logarithms of the receiver's two, about a phone's.
    double receiverPrior = 1.5;
    /// What each step of the picture's noise adds to the negative log evidence. A poor log is far likelier.
    double pictureNoisePenalty = 8;
    /// A receiver that wanders by this much is an ordinary one, and also jumps. Against a better one, it is the picture
    /// that is more likely to be wrong for a moment.
    double jumpingWander = 1;
    /// The choice is made on at most this many links, so that a long drive stays quick.
    size_t noiseWindow = 240;

    // MARK: Iterations

    /// A long drive has a good first guess, and must be quick enough for a slider.
    int iterations = 25, iterationsWhenLong = 8, trialIterations = 4;
    size_t longDriveLinks = 400;
};
