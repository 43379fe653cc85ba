// The odometry's tuning numbers. Pixels are those of the tracked picture, which is about 640×360.
#pragma once

#include "../Shared/Algebra.hpp"

struct OdometryOptions {
    // MARK: Corners that stay put

    /// Motion is measured over spans of this many seconds, so that a slow pan stands out from the noise.
    double stillSpan = 0.25;
    /// A corner is still if it moves less than `stillFlow` pixels in one span. The scene is moving if it moves more
    /// than `movingFlow` pixels.
    double stillFlow = 0.4, movingFlow = 1;
    /// The scene counts as moving when less than this share of its corners is still. A stationary camera may see a
    /// minority of corners move, because of traffic.
    double stillShareWhenStanding = 0.4;
    /// The share of still corners that is allowed when the camera mostly travels. A cockpit may fill most of the
    /// picture.
    double stillShareWhenTravelling = 0.85;
    /// Pixels that a corner may stray in its whole life and still be attached to the camera. A bonnet shakes a little.
    double attachedReach = 2.5;
    /// A corner within `attachedReach` is attached if the scene moved by `attachedSceneFlow` pixels, plus
    /// `attachedRatio` times the distance that the corner moved.
    double attachedSceneFlow = 4, attachedRatio = 20;
    /// A corner within `attachedReach` is also attached if most corners in its grid cell were still. A cell is
    /// `stillCellSide` pixels wide, and needs at least `stillCellSamples` samples.
    int stillCellSide = 24, stillCellSamples = 4;

    // MARK: Keyframes

    /// The seconds between keyframes while the picture moves, and while it is still.
    double shortestInterval = 0.18, longestInterval = 1;
    /// The picture has moved when the corner at this quantile has moved by `keyframeFlow` pixels.
    double keyframeQuantile = 0.7, keyframeFlow = 6;
    /// A keyframe is added early when less than this share of the previous keyframe's corners would reach the next
    /// frame.
    double keyframeSurvival = 0.5;
    /// Fewer corners than this cannot tie two frames together.
    int fewestCorners = 12;
    /// Fewer corners are enough to carry the scale across a keyframe or to place one frame, as there are fewer
    /// unknowns.
    int fewestLandmarks = 6;
    /// A keyframe is added before the corners that it shares with the previous one fall to this number.
    double fewestSharedCorners = 24;
    /// The number of keyframes in a bundle, and the number that it shares with the next bundle. Both are fixed, so that
    /// the result is the same on any number of cores.
    int bundleLength = 48, bundleOverlap = 8;
    /// A corner drifts over the surface that it lies on, so after this many keyframes it counts as a new landmark.
    int landmarkLife = 4;

    // MARK: The first guess, from pairs of keyframes

    /// The number of reweighted Gauss-Newton steps. Like the other iteration counts here, it bounds the time taken.
    int twoViewIterations = 7;
    /// A neighbouring interval's motion is extrapolated to at most this many times its own duration.
    double longestExtrapolation = 2;
    /// The scale of the robust loss in the two-view fit, as a multiple of the median error.
    double twoViewRobustScale = 2;
    /// The weights of a corner that was an outlier in the previous pair of keyframes, and of a new corner. An inlier
    /// has weight 1. An outlier is usually on a moving vehicle, so it is likely to remain an outlier.
    double outlierWeight = 0.1, newCornerWeight = 0.4;
    /// Candidate motions are compared by a Cauchy loss with a scale of `twoViewScale` pixels. Each corner's error is
    /// capped at `twoViewWorstError` pixels.
    double twoViewScale = 0.4, twoViewWorstError = 1.5;
    /// A motion's loss is multiplied by 1 + `surprisePenalty` × ln(1 + d), where d is the difference from the expected
    /// turn in pixels. Two motions can explain flat ground, and the one that turns less is nearly always right.
    double surprisePenalty = 0.08;
    /// RANSAC is tried as well when the best motion's mean loss is above this, as it is in heavy traffic.
    double ransacLoss = 0.6;
    /// A landmark needs this many pixels of parallax before its distance is used to pass the scale to the next
    /// keyframe.
    double usefulParallax = 1;
    /// The largest factor by which the scene's typical depth may change from one keyframe to the next.
    double largestDepthChange = 1.5;
    /// RANSAC takes rays up to this angle from the axis. Wider ones have no useful point on the image plane.
    double widestRansacRay = 72 * degree;

    // MARK: Bundle adjustment

    /// The damping after a step that failed, and the factor by which it then rises or falls.
    double firstDamping = 1e-6, dampingFactor = 100;
    /// The lower limit on the tracking noise, in pixels.
    double leastNoise = 0.05;
    /// The scale of the robust loss in the first iteration and in the last, as multiples of the median error.
    double firstRobustScale = 8, lastRobustScale = 3;
    /// The factor by which the scale of the robust loss shrinks in each iteration.
    double robustScaleDecay = 0.6;
    /// Landmarks with a weight below `leastWeight` are left out of the bundle adjustment. Those below
    /// `leastInlierWeight` are left out of the later fits.
    double leastWeight = 1e-3, leastInlierWeight = 0.05;
    /// The quantile of the inverse depths that counts as typical. It is above the median, because points in the sky
    /// have an inverse depth of zero.
    double usualDepthQuantile = 0.6;
    /// The most Levenberg-Marquardt steps in one adjustment. They start from a good first guess, so few are needed.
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
    /// The most Gauss-Newton steps on the intrinsics. This is enough to go from a pinhole to a fisheye.
    int calibrationRounds = 10;
    /// The largest step of one round, in the logarithm of the focal length and in `Intrinsics::radial`.
    double largestFocalStep = 0.25, largestRadialStep = 0.4;
    /// The calibration stops when both steps are below this share of their limits.
    double calibrationConvergence = 0.02;
    /// The range of `Intrinsics::radial` that real lenses have.
    double leastRadial = -0.3, greatestRadial = 1.3;
    /// The longest readout time, in seconds, of a video camera's sensor, unless its frames are even farther apart.
    double longestReadout = 0.04;
    /// The focal length counts as unmeasured if its relative standard deviation exceeds this, as on a straight road.
    double worstFocalDeviation = 0.12;
    /// A bundle is used to estimate the lens only if it has this many inliers in an average keyframe.
    double fewestCalibrationInliers = 40;
    /// The intrinsics other than the focal length keep their prior values, unless the estimate differs by this many
    /// standard deviations.
    double significance = 2.5;
    /// Lower limits on the standard deviations of the intrinsics. Corners drift, and more corners do not average that
    /// out.
    double leastFocalDeviation = 0.01, leastRadialDeviation = 0.015, leastCentreDeviation = 1,
           leastReadoutDeviation = 0.004;

    /// When the focal length's relative deviation exceeds `openFocalDeviation`, the video is solved again with
    /// `focalProbe` added to its logarithm. That measures how the steps depend on the focal length.
    double openFocalDeviation = 0.03, focalProbe = -0.15;

    // MARK: Zooms and sliding crops

    /// A bundle gets a separate zoom or shift for each keyframe when that is predicted to remove this share of its
    /// loss.
    double zoomGain = 0.1, shiftGain = 0.15;
    /// A varying shift is kept only if it lowers the bundle's mean noise to this share. A zoom is exempt, because it is
    /// too brief to lower the mean much.
    double varyingLensNoise = 0.93;
    /// The standard deviation of the change in the zoom's logarithm between keyframes: while the zoom is constant, and
    /// while a change is being searched for.
    double restingZoom = 0.0005, movingZoom = 0.05;
    /// The standard deviation of the zoom's logarithm from its previous estimate.
    double zoomDeviation = 0.3;
    /// The zoom counts as constant while its logarithm changes by less than this from one keyframe to the next.
    double restingChange = 0.002;
    /// A zoom may have begun this many keyframes before it was first noticed, and may go on for as many after.
    int zoomMargin = 5;
    /// A smaller change of the zoom's logarithm in one bundle is taken as noise.
    double leastZoom = 0.03;
    /// The deviation of a stabiliser's shift, in pixels.
    double shiftDeviation = 20;
    /// The most steps in an adjustment with a lens for each keyframe, which converges more slowly than an ordinary one.
    int varyingLensIterations = 20;
    /// A varying lens biases the calibration, so calibrating and solving are repeated for at most this many passes.
    int mostPasses = 3;

    // MARK: Frames between keyframes

    /// The Gauss-Newton steps for a frame between keyframes. Its pose starts from an interpolation, which is close.
    int resectionIterations = 3;
    /// How far a frame may be from its interpolated position, across and along the line between its keyframes, as
    /// shares of that line's length. The second is larger, because a repeated frame lags by a whole step.
    double sidewaysFreedom = 0.02, lengthwiseFreedom = 0.3;
    /// Vibration is corrected only if it explains `wobbleGain` of the squared error, and at least `leastWobble` pixels.
    double wobbleGain = 0.35, leastWobble = 0.25;
    /// Wobble is assumed to average to zero over this many seconds on either side. Slower changes are camera motion.
    double wobbleWindow = 0.25;
    /// How many times the wobble and the bundle are fitted in turn. Each fit improves the other's starting point.
    int wobbleRounds = 3;
    /// The Gauss-Newton steps for one frame's wobble, which is nearly linear.
    int wobbleIterations = 2;
    /// The deviation of the wobble at one knot, in radians.
    double wobbleDeviation = 0.3 * degree;

    // MARK: The verdict

    /// A step is unsolved if it has fewer than `fewestInliers` inliers, or a median error above `worstError` pixels.
    double fewestInliers = 10, worstError = 2;
    /// The geometry counts as degenerate when a turn's standard deviation exceeds this, in radians per square root of a
    /// second. At that level the logged course is about as accurate.
    double worstTurnDeviation = 0.7 * degree;
    /// The variance that a join between two bundles adds to the logarithm of the scale: when both bundles saw travel in
    /// their overlap, and when they did not.
    double joinedScaleVariance = 1e-4, lostScaleVariance = 9;

    // MARK: Scene points

    /// A point is triangulated from its last sightings, until they span this angle. Older ones have drifted.
    double triangulationAngle = 6 * degree;
    /// The deviation of a corner's position is this many pixels, plus twice its reprojection error.
    double pointNoise = 0.3;
    /// A point's reprojection error may be at most `pointError` pixels, plus `pointErrorShare` of its parallax.
    double pointError = 0.2, pointErrorShare = 0.03;
    /// The least and the greatest deviation of a point's distance, as shares of it.
    double leastPointDeviation = 0.01, worstPointDeviation = 0.15;
};
