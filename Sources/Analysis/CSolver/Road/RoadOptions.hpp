// The road's tuning numbers. Lengths are in metres, and slopes in metres of rise for each metre.
#pragma once

#include <array>

#include "../Shared/Algebra.hpp"

struct RoadOptions {
    /// The distance between the knots at which the road's shape is unknown.
    double knotSpacing = 6;
    /// How far the road runs straight on past either end of the path, and how far it reaches to either side.
    double runOn = 48, halfWidth = 7;
    /// The reach on either side over which the camera's bouncing is averaged, and over which the path's direction is
    /// measured: along it, at its ends, and while a point's place beside it is sought.
    double smoothingReach = 2, endReach = 8, passingReach = 4;

    /// A point may be on the road if it is within this share of the camera's height of it, plus this slope to the side.
    double pointWindow = 0.3, pointWindowSlope = 0.2;
    /// A point's height is unsure by this much, plus this slope to the side.
    double roughness = 0.02, roughnessSlope = 0.01;
    /// Neighbouring points err together, so each one's deviation is multiplied by this.
    double correlationFactor = 2;
    /// The scale of the robust loss in each round, in standard deviations.
    std::array<double, 4> robustScales{8, 4, 2.5, 2};
    /// Kerbs, wheels and hedges stand on the road, and nothing lies under it. So that scale is multiplied by the first
    /// for a point above the surface, and by the second for one below.
    double aboveFactor = 0.6, belowFactor = 1.5;
    /// Points with less weight than this are left out.
    double leastWeight = 0.02;

    /// Under a filmed path, the road is where the wheels were, to within this share of the camera's height. Elsewhere
    /// it is within `unfilmedLift` of where the log puts it.
    double filmedLift = 0.015, unfilmedLift = 10;
    /// The deviation of the second difference of the road's height from knot to knot.
    double unevenness = 0.03;
    /// The deviation of the road's banking from the camera's roll, and of the change in that from knot to knot.
    double banking = 0.04, bankingChange = 0.006;
    /// A road is crowned so that rain runs off it: its usual slope outward, and the deviation of that.
    double crown = -0.005, crownDeviation = 0.015;
    /// A camera that rolls by more than this, on more than this share of the way, says nothing about the banking.
    double steepestRoll = 12 * degree, rollingShare = 0.05;
};
