// The road's tuning numbers. Lengths are in metres, and slopes in metres of rise for each metre.
#pragma once

#include <array>

#include "../Shared/Algebra.hpp"

struct RoadOptions {
    /// The distance between the knots at which the road's shape is estimated.
    double knotSpacing = 6;
    /// The road is extended straight for `runOn` past each end of the path. It reaches `halfWidth` to each side.
    double runOn = 48, halfWidth = 7;
    /// Half-lengths of the windows over which the path is measured. `smoothingReach` is for averaging out the camera's
    /// bouncing, and for the path's direction. `endReach` is for the direction at the path's ends. `passingReach` is
    /// for the direction that is used to project a point onto the path.
    double smoothingReach = 2, endReach = 8, passingReach = 4;

    /// A point is used only if its height is close to that of the ground below the camera's path. The largest
    /// difference is `pointWindow` × the camera's height + `pointWindowSlope` × the point's distance to the side.
    double pointWindow = 0.3, pointWindowSlope = 0.2;
    /// The standard deviation of a point's height is `roughness`, plus `roughnessSlope` times its distance to the side.
    double roughness = 0.02, roughnessSlope = 0.01;
    /// The errors of neighbouring points are correlated, so each point's standard deviation is multiplied by this.
    double correlationFactor = 2;
    /// The scale of the robust loss in each round, in standard deviations.
    std::array<double, 4> robustScales{8, 4, 2.5, 2};
    /// Factors on the scale of the robust loss, for points above and below the surface. Points above are trusted less,
    /// because kerbs, wheels and hedges stand on the road and nothing lies under it.
    double aboveFactor = 0.6, belowFactor = 1.5;
    /// Points with less weight than this are left out.
    double leastWeight = 0.02;

    /// The standard deviation of the road's height from its first guess, which is the camera's path lowered by the
    /// camera's height. Where the path was filmed, the deviation is `filmedLift` times the camera's height. Elsewhere
    /// it is `unfilmedLift` metres.
    double filmedLift = 0.015, unfilmedLift = 10;
    /// The deviation of the second difference of the road's height from knot to knot.
    double unevenness = 0.03;
    /// `banking` is the standard deviation of the difference between the road's banking and the camera's roll.
    /// `bankingChange` is the standard deviation of the change in that difference from knot to knot.
    double banking = 0.04, bankingChange = 0.006;
    /// The mean and standard deviation of the road's outward slope. Roads are crowned so that rain runs off.
    double crown = -0.005, crownDeviation = 0.015;
    /// The camera's roll is not used to guess the banking if it exceeds `steepestRoll` on more than `rollingShare` of
    /// the path.
    double steepestRoll = 12 * degree, rollingShare = 0.05;
};
