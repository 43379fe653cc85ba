// The odometry's tuning numbers. Pixels are those of the tracked picture, which is about 640×360.
#pragma once

#include "../Shared/Algebra.hpp"

struct OdometryOptions {
    // MARK: Corners that stay put

    /// Seconds. Motion is judged over spans this long, so that a slow pan stands out from the noise.
    double stillSpan = 0.25;
    /// Pixels in one span. A corner that moves less than the first stands still, and a scene that moves more than the
    /// second is moving.
    double stillFlow = 0.4, movingFlow = 1;
    /// The scene moves when all but this share of its corners do. Before a standing camera, a minority is traffic.
    double stillShareWhenStanding = 0.4;
    /// The same for a camera that mostly travels, where a cockpit may leave only a small part of the picture moving.
    double stillShareWhenTravelling = 0.85;
    /// Pixels that a corner may stray in its whole life and still be attached to the camera. A bonnet shakes a little.
    double attachedReach = 2.5;
    /// Such a corner is attached if the scene moved by this many pixels, plus `attachedRatio` times the corner's reach.
    double attachedSceneFlow = 4, attachedRatio = 20;
    /// It is also attached if most corners in its cell stood still. A cell has this side in pixels, and must have been
    /// judged so many times.
    int stillCellSide = 24, stillCellSamples = 4;

    // MARK: Keyframes

    /// Seconds between keyframes: the first while the picture moves, and the second while it stands.
    double shortestInterval = 0.18, longestInterval = 1;
    /// The picture has moved when the corner at this quantile has moved by `keyframeFlow` pixels.
    double keyframeQuantile = 0.7, keyframeFlow = 6;
    /// A keyframe comes early when fewer than this share of the last one's corners would reach the next frame.
    double keyframeSurvival = 0.5;
    /// Fewer corners than this cannot tie two frames together.
    int fewestCorners = 12;
    /// The keyframes in one bundle, and those that it shares with the next. They are fixed numbers, so that the result
    /// is the same on any number of cores.
    int bundleLength = 48, bundleOverlap = 8;
    /// A corner drifts over the surface that it lies on, so after this many keyframes it counts as a new landmark.
    int landmarkLife = 4;

    // MARK: The first guess, from pairs of keyframes

    int twoViewIterations = 7;
    /// The scale of the robust loss in those iterations, as a multiple of the median error.
    double twoViewRobustScale = 2;
    /// What was traffic in one pair of keyframes most likely still is in the next. These are the weights of such a
    /// corner and of a new one, where one that has kept still has 1.
    double outlierWeight = 0.1, newCornerWeight = 0.4;
    /// Pixels. Motions are compared by the Cauchy loss of this scale, and no corner counts as worse than the second.
    double twoViewScale = 0.4, twoViewWorstError = 1.5;
    /// A motion's loss is raised by this share for each factor of e in the pixels by which its turn was unexpected.
    /// Flat ground can be explained by two motions, and the one that turns less is nearly always the true one.
    double surprisePenalty = 0.08;
    /// RANSAC is tried as well when the best motion's mean loss is above this, as it is in heavy traffic.
    double ransacLoss = 0.6;
    /// Pixels of parallax that a landmark needs for its distance to carry the unit of length on.
    double usefulParallax = 1;
    /// The scene does not change its depth at a stroke. This is the largest factor from one keyframe to the next.
    double largestDepthChange = 1.5;
    /// RANSAC takes rays up to this angle from the axis. Wider ones have no useful point on the image plane.
    double widestRansacRay = 72 * degree;

    // MARK: Bundle adjustment

    /// The damping after a step that failed, and the factor by which it then rises or falls.
    double firstDamping = 1e-6, dampingFactor = 100;
    /// Pixels. No corner is followed better than this.
    double leastNoise = 0.05;
    /// The scale of the robust loss in the first iteration and in the last, as multiples of the median error.
    double firstRobustScale = 8, lastRobustScale = 3;
    /// The factor by which that scale shrinks in each iteration.
    double robustScaleDecay = 0.6;
    /// Landmarks with less weight than the first are left out of a bundle, and with less than the second, out of the
    /// fits that follow it.
    double leastWeight = 1e-3, leastInlierWeight = 0.05;
    /// The quantile of the inverse depths that counts as typical. It is above the median, because the sky has none.
    double usualDepthQuantile = 0.6;
    int adjustmentIterations = 6;
    /// The adjustment stops once an iteration lowers the loss by less than this share.
    double convergence = 0.01;
    /// A landmark's inverse depth is damped as if doubling it cost this many pixels. That holds the unit of length, and
    /// any distance that no parallax shows.
    double depthDamping = 0.01;
    /// Errors of one corner are correlated, and so are those of its neighbours. So every standard deviation that the
    /// adjustment gives is multiplied by this.
    double correlationFactor = 3;
    /// A gyroscope's turn between keyframes has this many times the deviation by which it usually differs from the
    /// picture's, and at least `leastGyroscopeError` radians.
    double gyroscopeFactor = 2, leastGyroscopeError = 0.02 * degree;

    // MARK: Calibration

    /// The intrinsics are found in the bundles that turn most. These have so many keyframes, and there are at most so
    /// many of them.
    int calibrationLength = 16, calibrationBundles = 12;
    int calibrationRounds = 10;
    /// The largest step of one round, in the logarithm of the focal length and in `Intrinsics::radial`.
    double largestFocalStep = 0.25, largestRadialStep = 0.4;
    /// The rounds stop when both steps are below this share of the largest.
    double calibrationConvergence = 0.02;
    /// The range of `Intrinsics::radial` that real lenses have.
    double leastRadial = -0.3, greatestRadial = 1.3;
    /// The picture has not shown the focal length if its deviation is a larger share than this, as on a straight road.
    double worstFocalDeviation = 0.12;
    /// A bundle needs this many inliers in a typical keyframe to say anything about the lens.
    double fewestCalibrationInliers = 40;
    /// The other intrinsics keep their usual values unless they are this many standard deviations away.
    double significance = 2.5;
    /// However many corners there are, their drift leaves these deviations.
    double leastFocalDeviation = 0.01, leastRadialDeviation = 0.015, leastCentreDeviation = 1,
           leastReadoutDeviation = 0.004;

    /// When the focal length is less sure than this share, the video is solved once more with its logarithm changed by
    /// `focalProbe`, to see how the steps depend on it.
    double openFocalDeviation = 0.03, focalProbe = -0.15;

    // MARK: Zooms and sliding crops

    /// A bundle gets a lens for each keyframe when that is predicted to remove this share of its loss.
    double zoomGain = 0.1, shiftGain = 0.15;
    /// A shift is then kept only if the bundle's mean noise falls to this share. A zoom is too brief to lower it much.
    double varyingLensNoise = 0.93;
    /// The deviation of the zoom's logarithm from one keyframe to the next while it rests, and while it is sought.
    double restingZoom = 0.0005, movingZoom = 0.05;
    /// The deviation of the zoom's logarithm from what was believed before.
    double zoomDeviation = 0.3;
    /// The zoom rests while its logarithm changes by less than this from one keyframe to the next.
    double restingChange = 0.002;
    /// A zoom may have begun this many keyframes before it was first noticed, and may go on for as many after.
    int zoomMargin = 5;
    /// A smaller change of the zoom's logarithm in one bundle is taken as noise.
    double leastZoom = 0.03;
    /// The deviation of a stabiliser's shift, in pixels.
    double shiftDeviation = 20;
    int varyingLensIterations = 20;
    /// A varying lens misleads the calibration, so both are repeated up to this many times in all.
    int mostPasses = 3;

    // MARK: Frames between keyframes

    int resectionIterations = 3;
    /// How far such a frame may lie from the line between its keyframes, as a share of their distance: across the line,
    /// and along it. A repeated frame lags behind by a whole step.
    double sidewaysFreedom = 0.02, lengthwiseFreedom = 0.3;
    /// Vibration is allowed for when it explains this share of the squared errors, and this many pixels.
    double wobbleGain = 0.35, leastWobble = 0.25;
    /// Seconds on either side over which wobble averages to nothing. Anything slower is the camera's motion.
    double wobbleWindow = 0.25;
    int wobbleRounds = 3;
    /// The deviation of the wobble at one knot, in radians.
    double wobbleDeviation = 0.3 * degree;

    // MARK: The verdict

    /// With fewer inliers than this, or a larger median error in pixels, the picture tells nothing.
    double fewestInliers = 10, worstError = 2;
    /// The geometry is degenerate when a turn is less sure than this many radians for each root of a second. A log's
    /// course is about as good.
    double worstTurnDeviation = 0.7 * degree;
    /// Between bundles, the variance of the logarithm of the unit of length: where both saw travel, and where not.
    double joinedScaleVariance = 1e-4, lostScaleVariance = 9;

    // MARK: Scene points

    /// A point is triangulated from its last sightings, until they span this angle. Older ones have drifted.
    double triangulationAngle = 6 * degree;
    /// The deviation of a corner's position is this many pixels, plus twice its reprojection error.
    double pointNoise = 0.3;
    /// A point's reprojection error may be this many pixels, plus this share of its parallax.
    double pointError = 0.2, pointErrorShare = 0.03;
    /// The least and the greatest deviation of a point's distance, as shares of it.
    double leastPointDeviation = 0.01, worstPointDeviation = 0.15;
};
