// The road's tuning numbers. Lengths are in metres, and slopes in metres of rise for each metre.
#pragma once

#include <array>

#include "../Shared/Algebra.hpp"

struct RoadOptions {
    /// The distance between the knots at which the road's shape is estimated.
    double knotSpacing = 6;
    /// How far the road runs straight on past either end of the path, and how far it reaches to either side.
    double runOn = 48, halfWidth = 7;
    /// Distances on either side of a place on the path. `smoothingReach` averages out the camera's bouncing and gives
    /// the path's direction. `endReach` gives the direction at the path's ends, and `passingReach` gives it while a
    /// point is projected onto the path.
    double smoothingReach = 2, endReach = 8, passingReach = 4;

    /// A point may be on the road if its height above or below the path's foot is within `pointWindow` of the camera's
    /// height, plus `pointWindowSlope` times its distance to the side.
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

    /// The standard deviation of the road's height from the foot of the camera's path. Where the path was filmed, it is
    /// `filmedLift` times the camera's height. Elsewhere it is `unfilmedLift` metres.
    double filmedLift = 0.015, unfilmedLift = 10;
    /// The deviation of the second difference of the road's height from knot to knot.
    double unevenness = 0.03;
    /// The deviation of the road's banking from the camera's roll, and of the change in that from knot to knot.
    double banking = 0.04, bankingChange = 0.006;
    /// The mean and standard deviation of the road's outward slope. Roads are crowned so that rain runs off.
    double crown = -0.005, crownDeviation = 0.015;
    /// The camera's roll is not used to guess the banking if it exceeds `steepestRoll` on more than `rollingShare` of
    /// the path.
    double steepestRoll = 12 * degree, rollingShare = 0.05;
};
