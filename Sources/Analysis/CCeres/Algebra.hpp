// Eigen's types under short names, and their forms at the C border.
#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <vector>

#include "CCeres.h"

using Vector2 = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;
using Matrix3 = Eigen::Matrix3d;
using Rotation = Eigen::Quaterniond;

constexpr double degree = M_PI / 180;

constexpr double square(double value) { return value * value; }

inline Vector3 vector(Triple triple) { return {triple.x, triple.y, triple.z}; }
inline Triple triple(const Vector3 &vector) { return {vector.x(), vector.y(), vector.z()}; }

/// About the vector's direction, by its length.
inline Rotation rotation(const Vector3 &turn) {
    const double angle = turn.norm();
    return angle > 0 ? Rotation(Eigen::AngleAxisd(angle, turn / angle)) : Rotation::Identity();
}

/// The reverse of `rotation`, the short way round.
inline Vector3 rotationVector(const Rotation &rotation) {
    const Eigen::AngleAxisd turn(rotation);
    return turn.axis() * turn.angle();
}

/// The matrix that takes the cross product with `v` from the left.
inline Matrix3 crossing(const Vector3 &v) {
    return (Matrix3() << 0, -v.z(), v.y(), v.z(), 0, -v.x(), -v.y(), v.x(), 0).finished();
}

/// From 1 down to 0 as an error outgrows its tolerance: Geman and McClure's weight, under which wild errors count for
/// next to nothing.
constexpr double robustWeight(double error, double tolerance) { return 1 / square(1 + square(error / tolerance)); }

struct Weighted {
    double value, weight;
};

/// The value with half of the weight on either side, or zero when there is none.
inline double weightedMedian(std::vector<Weighted> values) {
    std::sort(values.begin(), values.end(), [](Weighted a, Weighted b) { return a.value < b.value; });
    double remaining = 0;
    for (const Weighted &each : values) remaining += each.weight / 2;
    for (const Weighted &each : values) {
        if ((remaining -= each.weight) <= 0) return each.value;
    }
    return 0;
}
