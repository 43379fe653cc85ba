// The odometry's tuning numbers. Pixel values refer to the tracked picture, which is about 640×360.
#pragma once

#include "../Shared/Algebra.hpp"

struct OdometryOptions {
    // MARK: Corners that stay put

    /// Motion is measured over spans of this many seconds, so that a slow pan stands out from the noise.
    double stillSpan = 0.25;
    /// A corner is still if it moves less than `stillFlow` pixels in one span. The scene is moving if it moves more
    /// than `movingFlow` pixels.
    double stillFlow = 0.4, movingFlow = 1;
    /// The scene is treated as moving when less than this share of its corners is still. The share is well below 1,
    /// because passing traffic moves some corners even when the camera is stationary.
    double stillShareWhenStanding = 0.4;
    /// Replaces `stillShareWhenStanding` for a camera that is moving most of the time. It is higher because a cockpit,
    /// whose corners are still, may fill most of the picture.
    double stillShareWhenTravelling = 0.85;
    /// A corner can be classed as attached to the camera only if it stays within this many pixels of where it started.
    /// The limit is above zero because a bonnet shakes a little.
    double attachedReach = 2.5;
    /// A corner that stays within `attachedReach` is classed as attached if the scene moved much farther than it did.
    /// The threshold in pixels is `attachedSceneFlow` + `attachedRatio` × the corner's own movement.
    double attachedSceneFlow = 4, attachedRatio = 20;
    /// A corner within `attachedReach` is also attached if most corners in its grid cell were still. A cell is
    /// `stillCellSide` pixels wide, and needs at least `stillCellSamples` samples.
    int stillCellSide = 24, stillCellSamples = 4;

    // MARK: Keyframes

    /// Keyframes are `shortestInterval` seconds apart while the picture moves, and `longestInterval` while it is still.
    double shortestInterval = 0.18, longestInterval = 1;
    /// The picture is treated as moving when the `keyframeQuantile` quantile of the corners' displacements since the
    /// last keyframe exceeds `keyframeFlow` pixels.
    double keyframeQuantile = 0.7, keyframeFlow = 6;
    /// A keyframe is added early when less than this share of the previous keyframe's corners would reach the next
    /// frame.
    double keyframeSurvival = 0.5;
    /// Two frames must share at least this many corners for the motion between them to be solved.
    int fewestCorners = 12;
    /// The fewest landmarks needed to pass the scale on to the next keyframe, or to fit the pose of one frame. It is
    /// less than `fewestCorners` because these fits have fewer unknowns.
    int fewestLandmarks = 6;
    /// A keyframe is added early when fewer than this many of the previous keyframe's corners would reach the next
    /// frame.
    double fewestSharedCorners = 24;
    /// The number of keyframes in a bundle, and the number that it shares with the next bundle. Both are fixed, so that
    /// the result is the same on any number of cores.
    int bundleLength = 48, bundleOverlap = 8;
    /// After this many keyframes a corner becomes a new landmark, because a tracked corner slowly drifts over its
    /// surface.
    int landmarkLife = 4;

    // MARK: The first guess, from pairs of keyframes

    /// The number of reweighted Gauss-Newton steps. Like the other iteration counts here, it bounds the time taken.
    int twoViewIterations = 7;
    /// The motion between two keyframes is predicted from the neighbouring interval. That interval's turn is scaled by
    /// the ratio of the two durations, and this is the largest ratio allowed.
    double longestExtrapolation = 2;
    /// The scale of the robust loss in the two-view fit, as a multiple of the median error.
    double twoViewRobustScale = 2;
    /// The weights of a corner that was an outlier in the previous pair of keyframes, and of a new corner. An inlier
    /// has weight 1. An outlier is usually on a moving vehicle, so it is likely to remain an outlier.
    double outlierWeight = 0.1, newCornerWeight = 0.4;
    /// Candidate motions are compared by a Cauchy loss with a scale of `twoViewScale` pixels. Each corner's error is
    /// capped at `twoViewWorstError` pixels.
    double twoViewScale = 0.4, twoViewWorstError = 1.5;
    /// Penalises a candidate motion that turns unexpectedly. Its loss is multiplied by 1 + `surprisePenalty` × ln(1 +
    /// d), where d is its difference from the expected turn, in pixels. The penalty is needed because two different
    /// motions can fit flat ground, and the motion that turns less is nearly always right.
    double surprisePenalty = 0.08;
    /// RANSAC is tried as well when the best motion's mean loss is above this, as it is in heavy traffic.
    double ransacLoss = 0.6;
    /// A landmark needs this many pixels of parallax before its distance is used to pass the scale to the next
    /// keyframe.
    double usefulParallax = 1;
    /// The largest factor by which the scene's typical depth may change from one keyframe to the next.
    double largestDepthChange = 1.5;
    /// RANSAC uses only rays within this angle of the optical axis. Wider rays meet the image plane too far out to be
    /// useful.
    double widestRansacRay = 72 * degree;

    // MARK: Bundle adjustment

    /// `firstDamping` is the Levenberg-Marquardt damping after the first failed step. The damping is multiplied by
    /// `dampingFactor` after each further failure, and divided by it after each success.
    double firstDamping = 1e-6, dampingFactor = 100;
    /// The lower limit on the tracking noise, in pixels.
    double leastNoise = 0.05;
    /// The scale of the robust loss in the first iteration and in the last, as multiples of the median error.
    double firstRobustScale = 8, lastRobustScale = 3;
    /// The factor by which the scale of the robust loss shrinks in each iteration.
    double robustScaleDecay = 0.6;
    /// Landmarks with a weight below `leastWeight` are left out of the bundle adjustment. Landmarks with a weight below
    /// `leastInlierWeight` are left out of the later fits of single frames and of wobble.
    double leastWeight = 1e-3, leastInlierWeight = 0.05;
    /// The typical inverse depth is this quantile of all the inverse depths. A quantile above the median is used
    /// because points in the sky have an inverse depth of zero.
    double usualDepthQuantile = 0.6;
    /// The limit on Levenberg-Marquardt steps in one adjustment. The first guess is good, so few steps are needed.
    int adjustmentIterations = 6;
    /// The adjustment stops once an iteration lowers the loss by less than this share.
    double convergence = 0.01;
    /// A landmark's inverse depth is damped as if doubling it caused an error of this many pixels. This keeps the
    /// overall scale stable, as well as the depth of landmarks without parallax.
    double depthDamping = 0.01;
    /// A corner's errors are correlated over time and with those of its neighbours. To allow for that, every standard
    /// deviation from the adjustment is multiplied by this.
    double correlationFactor = 3;
    /// The standard deviation of the gyroscope's turn between keyframes is `gyroscopeFactor` times its median
    /// difference from the picture's turn, and at least `leastGyroscopeError` radians.
    double gyroscopeFactor = 2, leastGyroscopeError = 0.02 * degree;

    // MARK: Calibration

    /// The intrinsics are estimated from the bundles that turn most. At most `calibrationBundles` bundles are used,
    /// each of `calibrationLength` keyframes.
    int calibrationLength = 16, calibrationBundles = 12;
    /// The limit on Gauss-Newton steps for the intrinsics. It is enough to get from a pinhole lens to a fisheye.
    int calibrationRounds = 10;
    /// The largest step of one round, in the logarithm of the focal length and in `Intrinsics::radial`.
    double largestFocalStep = 0.25, largestRadialStep = 0.4;
    /// The calibration stops when its steps are below this share of `largestFocalStep` and `largestRadialStep`.
    double calibrationConvergence = 0.02;
    /// The range of `Intrinsics::radial` that real lenses have.
    double leastRadial = -0.3, greatestRadial = 1.3;
    /// The longest plausible readout time of a sensor, in seconds. If the frame interval is longer, that is the limit.
    double longestReadout = 0.04;
    /// The estimated focal length is discarded if its relative standard deviation exceeds this, as on a straight road.
    double worstFocalDeviation = 0.12;
    /// A bundle is used to estimate the lens only if it has this many inliers in an average keyframe.
    double fewestCalibrationInliers = 40;
    /// The intrinsics other than the focal length keep their prior values, unless the estimate differs by this many
    /// standard deviations.
    double significance = 2.5;
    /// Lower limits on the standard deviations of the intrinsics. They allow for the drift of tracked corners, which is
    /// an error that does not shrink when more corners are used.
    double leastFocalDeviation = 0.01, leastRadialDeviation = 0.015, leastCentreDeviation = 1,
           leastReadoutDeviation = 0.004;

    /// When the focal length's relative deviation exceeds `openFocalDeviation`, the video is solved again with
    /// `focalProbe` added to its logarithm. That measures how the steps depend on the focal length.
    double openFocalDeviation = 0.03, focalProbe = -0.15;

    // MARK: Zooms and sliding crops

    /// Each keyframe of a bundle gets its own zoom if that is predicted to cut the bundle's loss by at least the fraction
    /// `zoomGain`. `shiftGain` is the same threshold for a shift of the principal point.
    double zoomGain = 0.1, shiftGain = 0.15;
    /// A separate shift for each keyframe is kept only if the bundle's mean noise falls below this share of its earlier
    /// value. A zoom need not pass this test, because it is too brief to lower the mean much.
    double varyingLensNoise = 0.93;
    /// Standard deviations of the change in the zoom's logarithm between keyframes. `restingZoom` applies where the
    /// zoom is believed to be constant, and `movingZoom` applies while searching for a change of zoom.
    double restingZoom = 0.0005, movingZoom = 0.05;
    /// The standard deviation of the zoom's logarithm from its previous estimate.
    double zoomDeviation = 0.3;
    /// The zoom counts as constant while its logarithm changes by less than this from one keyframe to the next.
    double restingChange = 0.002;
    /// A zoom may have begun this many keyframes before it was first noticed, and may go on for as many after.
    int zoomMargin = 5;
    /// If the zoom's logarithm varies by less than this within one bundle, the variation is treated as noise.
    double leastZoom = 0.03;
    /// The deviation of a stabiliser's shift, in pixels.
    double shiftDeviation = 20;
    /// The limit on steps when each keyframe has its own lens. Such an adjustment converges more slowly than usual.
    int varyingLensIterations = 20;
    /// A varying lens biases the calibration, so calibrating and solving are repeated for at most this many passes.
    int mostPasses = 3;

    // MARK: Frames between keyframes

    /// The Gauss-Newton steps for a frame between keyframes. Its pose starts from an interpolation, which is close.
    int resectionIterations = 3;
    /// The standard deviations of a frame's position from the position interpolated between its two keyframes, sideways
    /// and lengthwise. Both are shares of the distance between those keyframes. The lengthwise value is larger, because
    /// a duplicated video frame lags by a whole frame's travel.
    double sidewaysFreedom = 0.02, lengthwiseFreedom = 0.3;
    /// Vibration is corrected only if it explains `wobbleGain` of the squared error, and at least `leastWobble` pixels.
    double wobbleGain = 0.35, leastWobble = 0.25;
    /// Wobble is assumed to average to zero over this many seconds on either side. Slower changes are camera motion.
    double wobbleWindow = 0.25;
    /// The number of rounds that alternately fit the wobble and the bundle. Each fit gives the other a better start.
    int wobbleRounds = 3;
    /// The Gauss-Newton steps for one frame's wobble, which is nearly linear.
    int wobbleIterations = 2;
    /// The deviation of the wobble at one knot, in radians.
    double wobbleDeviation = 0.3 * degree;

    // MARK: The verdict

    /// A step is unsolved if it has fewer than `fewestInliers` inliers, or a median error above `worstError` pixels.
    double fewestInliers = 10, worstError = 2;
    /// A step gets `VerdictDegenerate` when its turn's standard deviation exceeds this, in radians per square root of a
    /// second. Beyond that limit, the picture is no more accurate than the logged course.
    double worstTurnDeviation = 0.7 * degree;
    /// The variance that joining two bundles adds to the logarithm of the scale. `joinedScaleVariance` applies if both
    /// bundles measured travel in their overlap, and `lostScaleVariance` applies otherwise.
    double joinedScaleVariance = 1e-4, lostScaleVariance = 9;

    // MARK: Scene points

    /// A point is triangulated from its most recent sightings, going back until their rays span this angle. Older
    /// sightings are left out because the tracked corner drifts.
    double triangulationAngle = 6 * degree;
    /// The deviation of a corner's position is this many pixels, plus twice its reprojection error.
    double pointNoise = 0.3;
    /// A point's reprojection error may be at most `pointError` pixels, plus `pointErrorShare` of its parallax.
    double pointError = 0.2, pointErrorShare = 0.03;
    /// Both are relative deviations of a point's distance. `leastPointDeviation` is added to every point's deviation,
    /// and a point is dropped if the total reaches `worstPointDeviation`.
    double leastPointDeviation = 0.01, worstPointDeviation = 0.15;
};
